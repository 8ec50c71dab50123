// A lone parallel loop is spread over many blocks.
// TRACE-NOT: grid=1x1x1
#include "nests.h"

NEST(reductions) {
  long sum = 7;
  int bins[50] = {1};
#pragma omp target parallel for reduction(+ : sum, bins)
  for (int i = length - 1; i >= 0; i -= 2) {
    sum += out[i] = in[i] + i;
    bins[i % 50] += in[i];
  }
  return sum + 3 * bins[0] + 5 * bins[48];
}

NEST(collapsed) {
#pragma omp target parallel for collapse(2)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < length; j++) {
      out[i * length + j] += in[j];
#pragma omp atomic
      ROW(i)++;
    }
  return 0;
}

NEST(lanes) {
#pragma omp target parallel for
  for (int i = 0; i < rows; i++) {
    long sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int j = start[i]; j < start[i + 1]; j++)
      sum += in[j];
    ROW(i) += sum;
  }
  return 0;
}

int main(void) {
  COMPARE_AT(reductions, 1, 20011);
  COMPARE_AT(collapsed, 127, 61);
  COMPARE_AT(lanes, 700, 40);
}
