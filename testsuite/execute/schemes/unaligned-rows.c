// Threads rotate so that warps store whole cache lines. Wherever a row starts,
// each iteration runs once.
#include "nests.h"

NEST(ragged) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    int last = -1;
#pragma omp parallel for lastprivate(last)
    for (int j = start[i]; j < start[i + 1]; j++) {
      out[j] += in[j] + i;
      last = j;
    }
    ROW(i) = start[i] < start[i + 1] ? last : -1;
  }
  return 0;
}

NEST(bytes) {
  unsigned char *text = (unsigned char *)out;
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++)
#pragma omp parallel for
    for (int j = 0; j < length; j++)
      text[i * length + j + 101] += j + 1;
  return 0;
}

int main(void) {
  COMPARE(ragged);
  COMPARE(bytes);
  COMPARE_AT(bytes, 2, 100003);
}
