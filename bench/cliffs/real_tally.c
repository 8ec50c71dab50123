/* Takings are summed for each of 200 tills, with atomic additions of floats.
   The amounts are -1, 0 or 1, so that every order gives the same sums. */
#include "yardstick.h"

enum { TILLS = 200 };
static int n, *till;
static float *paid, *total;

static void setup(void) {
  n = small ? 5000 : 1 << 24;
  till = NEW(int, n), paid = NEW(float, n), total = NEW(float, TILLS);
  for (int i = 0; i < n; i++)
    till[i] = random_below(TILLS), paid[i] = (float)random_below(3) - 1;
}

static int check(void) {
  long want[TILLS] = {0};
  for (int i = 0; i < n; i++)
    want[till[i]] += (long)paid[i];
  for (int t = 0; t < TILLS; t++)
    if (total[t] != (float)(want[t] * runs))
      return 0;
  return 1;
}

#ifndef __CUDACC__
static void real_tally(int n, const int *till, const float *paid,
                       float *total) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
#pragma omp atomic update
    total[till[i]] += paid[i];
}

int main(int argc, char **argv) {
  parse_arguments(argc, argv);
  setup();
#pragma omp target data map(to : till[0 : n], paid[0 : n]) map(total[0 : TILLS])
  while (repeat())
    real_tally(n, till, paid, total);
  return report("real_tally", median_ms(), check());
}
#endif
