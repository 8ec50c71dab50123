/* The generators and the newer maths give the host's numbers. */
// LEVELS: -O2
// FLAGS: -D_GNU_SOURCE
#include <math.h>
#include <stdlib.h>

#include "check.h"

enum { SEEDS = 50, RESULTS = 10 };

static void sample(int n, double *results) {
  unsigned seed = n * 2654435761U;
  unsigned short state[] = {n, 7 * n, 40000 + n};
  double x = n - 20;
  const double values[RESULTS] = {
      rand_r(&seed), erand48(state), nrand48(state), jrand48(state),
      nextup(x),     nextdownf(x),   fmaxmag(x, -9), fminmagf(x, 9),
      llogb(x),      issignaling(x)};
  for (int i = 0; i < RESULTS; i++)
    results[i] = values[i];
}

int main(void) {
  double got[SEEDS][RESULTS];
#pragma omp target teams distribute parallel for map(from : got)
  for (int n = 0; n < SEEDS; n++) {
    CHECK_ON_DEVICE();
    sample(n, got[n]);
  }
  for (int n = 0; n < SEEDS; n++) {
    double want[RESULTS];
    sample(n, want);
    for (int i = 0; i < RESULTS; i++)
      CHECK_EQ(got[n][i], want[i]);
  }
}
