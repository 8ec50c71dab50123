// LEVELS: -O0
#include "nests.h"

NEST(last_values) {
  long last = -1, pair[2] = {0, 0};
  int i = 0, j = 0;
#pragma omp target teams distribute parallel for collapse(2)                   \
    lastprivate(last, pair, i, j)
  for (i = 0; i < rows; i++)
    for (j = 0; j < length; j++) {
      last = in[i * length + j];
      pair[0] = i;
      pair[1] = last + j;
      out[i * length + j] = last;
    }
  return rows && length ? last + 3 * pair[0] + 5 * pair[1] + 7 * i + 11 * j : 0;
}

NEST(first_values) {
  struct {
    char tag;
    long scale[5];
  } table = {3, {2, 3, 5, 7, 11}};
  long scratch[4];
  double half = 0.5;
#pragma omp target teams distribute parallel for firstprivate(table, half)     \
    private(scratch)
  for (int i = 0; i < rows * length; i++) {
    for (int k = 0; k < 4; k++)
      scratch[k] = in[i] * table.scale[(i + k) % 5];
    out[i] = scratch[i % 4] + table.tag + (long)(half * i);
  }
  return 0;
}

NEST(without_teams) {
  long last = -1, sum = 7;
#pragma omp target parallel for lastprivate(last) reduction(+ : sum)
  for (int i = rows * length - 1; i >= 0; i -= 2) {
    last = in[i] + i;
    sum += last;
    out[i] = last;
  }
  return rows && length ? last + sum : sum;
}

int main(void) {
  COMPARE(last_values);
  COMPARE_AT(last_values, 127, 61);
  COMPARE(first_values);
  COMPARE(without_teams);
}
