// Collapsed loops whose memory runs along an outer dimension.
#include "nests.h"

NEST(by_columns) {
  long last = 0, sum = 0, position = 5;
#pragma omp target teams distribute parallel for simd collapse(2)              \
    lastprivate(last) reduction(+ : sum)
  for (int i = 0; i < rows; i++)
    for (int j = length - 1; j >= 0; j--) {
      last = out[j * rows + i] += in[j * rows + i] * i + j;
      sum += last;
    }
#pragma omp target parallel for collapse(2) linear(position : 2) map(position)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < length; j++) {
      out[j * rows + i] += position;
      position += 2;
    }
  return rows && length ? sum + 7 * last + 11 * position : 0;
}

NEST(along_the_middle) {
  int planes = length / 4;
#pragma omp target teams distribute parallel for collapse(3)
  for (int k = 0; k < planes; k++)
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < 4; j++)
        out[(k * 4 + j) * rows + i] += in[i] + 5 * j + k;
  return 0;
}

/* One thread must keep the order as written. */
NEST(in_order) {
  int one = rows >= 0;
#pragma omp target teams distribute parallel for collapse(2) num_teams(one)    \
    thread_limit(one)
  for (int i = 1; i < rows; i++)
    for (int j = 0; j < length - 1; j++)
      out[j * rows + i] += out[(j + 1) * rows + i - 1] / 2;
  return 0;
}

int main(void) {
  COMPARE(by_columns);
  COMPARE(along_the_middle);
  COMPARE(in_order);
  COMPARE_AT(in_order, 127, 61);
}
