/* Loops from which a thread may take several iterations at once. */
#include "nests.h"

NEST(stream) {
  long sum = 0, last = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    lastprivate(last)
  for (int i = 0; i < rows * length; i++) {
    last = out[i] = 3 * in[i] + out[i];
    sum += last;
  }
  return rows && length ? sum + last : sum;
}

NEST(reads_its_own_store) {
  long *same = out + (rows < 0);
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < length; j++) {
      out[i * length + j] = in[j] + i;
      if (in[i] & 1)
        same[i * length + j] *= 3;
    }
  return 0;
}

NEST(inner_loop) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = start[i]; j < start[i + 1]; j++)
      sum += out[j] += in[(in[j] + 1000) * 3];
    ROW(i) = sum;
  }
  return 0;
}

int main(void) {
  COMPARE(stream);
  COMPARE(reads_its_own_store);
  COMPARE_AT(reads_its_own_store, 191, 61);
  COMPARE(inner_loop);
}
