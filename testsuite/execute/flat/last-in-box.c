// On tiles, only the thread at the far corner has the last values.
// ENV: HEDDLE_EMULATOR_SEED=1
// TRACE[emulator]: block=[0-9]+x([2-9]|[0-9]{2,})x
#include "nests.h"

NEST(corner) {
  long last = -1;
#pragma omp target teams distribute parallel for collapse(3) lastprivate(last)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < length; j++)
      for (int k = 0; k < 32; k++) {
        int at = (i * length + j) * 32 + k;
        last = in[at] * ELEMENTS + at;
        out[at] = last;
      }
  return last;
}

int main(void) {
  COMPARE_AT(corner, 8, 31);
  COMPARE_AT(corner, 15, 64);
  COMPARE_AT(corner, 31, 16);
}
