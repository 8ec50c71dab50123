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

static void sample_hidden_state(double results[4]) {
  results[0] = drand48();
  srand48(-12345);
  results[1] = drand48();
  results[2] = (double)lrand48();
  results[3] = (double)mrand48();
}

/* Threads share out the host's sequence: none is lost or drawn twice. */
static void check_hidden_state(void) {
  enum { DRAWS = 3000 };
  double got[4], want[4];
#pragma omp target map(from : got)
  sample_hidden_state(got);
  sample_hidden_state(want);
  for (int i = 0; i < 4; i++)
    CHECK(got[i] == want[i]);
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < DRAWS; i++)
    sum += lrand48();
  for (int i = 0; i < DRAWS; i++)
    sum -= lrand48();
  CHECK_EQ(sum, 0);
}

/* As C requires, it starts as if its seed were 1. */
static void check_rand(void) {
#pragma omp target
  {
    int first = rand(), second = rand();
    CHECK(first >= 0 && second >= 0 && first != second);
    srand(1);
    CHECK_EQ(rand(), first);
    CHECK_EQ(random(), second);
    srandom(2);
    CHECK(rand() != first);
  }
}

int main(void) {
  check_hidden_state();
  check_rand();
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
