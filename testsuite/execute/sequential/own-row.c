// With one column, an iteration owns its row, and must see what it stored
// there. A tile would let other threads fetch the row too soon.
// FLAGS: -fheddle-coarsen=2
// ENV: HEDDLE_EMULATOR_SEED=1
#include "nests.h"

NEST(store_then_sum) {
  int columns = 1 + (rows < 0);
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      long sum = 0;
      out[i * length + j + 3] = in[i];
      for (int k = 0; k < length; k++)
        sum += out[i * length + k] * in[k * columns + j];
      out[i * length + j] = sum;
    }
  return 0;
}

int main(void) { COMPARE_AT(store_then_sum, 70, 20); }
