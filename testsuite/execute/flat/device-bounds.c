// The host's idea of a bound may be missing or stale.
// TRACE-NOT: scheme=[^f]|grid=[0-9]{5}
#include "check.h"

enum { MOST = 9000 };
static int visits[MOST];

int declared = 3;
#pragma omp declare target(declared)

static void check_visits(int count) {
  for (int i = 0; i < MOST; i++) {
    CHECK_EQ(visits[i], i < count);
    visits[i] = 0;
  }
}

static void try_bounds(int stale, int true_count) {
  int bounds[2] = {true_count, 2};
  declared = true_count;
#pragma omp target update to(declared)
#pragma omp target data map(to : bounds)
  {
    bounds[0] = bounds[1] = declared = stale;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < bounds[0]; i++)
      visits[i]++;
    check_visits(true_count);
#pragma omp target teams distribute parallel for collapse(2)
    for (int i = 0; i < bounds[1]; i++)
      for (int j = 0; j < bounds[0]; j++)
        visits[i * bounds[0] + j]++;
    check_visits(2 * true_count);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < declared; i++)
      visits[i]++;
    check_visits(true_count);
  }
}

/* The host must not take an empty loop for an enormous one. */
static void try_empty(int end) {
#pragma omp target teams distribute parallel for
  for (int i = 17; i < end; i += 3)
    visits[i]++;
  check_visits(0);
}

int main(void) {
  try_empty(17);
  try_bounds(0, 4001);
  try_bounds(1, 4500);
  try_bounds(128, 4500);
  try_bounds(512, 1);
  try_bounds(128, 0);
}
