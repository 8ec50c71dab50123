// Regions that lack depend, and pass data on, still run in order.
// LEVELS: -O2
#include "check.h"

enum { CELLS = 3000, STEPS = 60 };

/* Each write must also wait for the read before it. */
static void overwrite_what_is_read(void) {
  static unsigned source[1], totals[CELLS];
#pragma omp target data map(source, totals)
  {
    for (unsigned step = 1; step <= STEPS; step++) {
#pragma omp target nowait
      source[0] = step;
#pragma omp target teams distribute parallel for nowait
      for (int i = 0; i < CELLS; i++)
        totals[i] += source[0];
    }
#pragma omp taskwait
  }
  for (int i = 0; i < CELLS; i++)
    CHECK_EQ(totals[i], STEPS * (STEPS + 1) / 2);
}

int main(void) {
  overwrite_what_is_read();
  static unsigned cells[CELLS];
#pragma omp target data map(cells)
  {
    for (unsigned step = 0; step < STEPS; step++) {
#pragma omp target teams distribute parallel for nowait
      for (int i = 0; i < CELLS; i++)
        cells[i] = cells[i] * 3 + step;
    }
#pragma omp taskwait
  }
  unsigned want = 0;
  for (unsigned step = 0; step < STEPS; step++)
    want = want * 3 + step;
  for (int i = 0; i < CELLS; i++)
    CHECK_EQ(cells[i], want);
}
