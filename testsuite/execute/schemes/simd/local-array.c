// Iterations pass values through an array that nothing else uses.
// FLAGS: -fheddle-width=8
#include "nests.h"

NEST(through_local) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long earlier[65];
#pragma omp simd
    for (int j = 0; j < length; j++) {
      earlier[j + 1] = in[i + j];
      long before = earlier[j];
      out[i * length + j] = j ? before : 0;
    }
  }
  return 0;
}

int main(void) { COMPARE_AT(through_local, 5, 64); }
