// lastprivate and firstprivate, on teams and on threads.
#include "nests.h"

NEST(both_levels) {
  long outer = 0;
  int i = 0;
#pragma omp target teams distribute lastprivate(outer, i)
  for (i = 0; i < rows; i++) {
    long inner = -1, first[2] = {i, in[i]};
    int j = 0;
#pragma omp parallel for lastprivate(inner, j) firstprivate(first)
    for (j = 0; j < length; j++)
      out[i * length + j] = inner = in[j] + first[j % 2];
    ROW(i) = outer = length ? inner + j : i;
  }
  return rows ? outer * 10000 + i : 0;
}

int main(void) { COMPARE(both_levels); }
