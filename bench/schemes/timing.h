/* "while (repeat(&timing)) kernel();" runs a warm-up and then timed
   repetitions: fewer once they have taken 50 ms. WARM_UP in the environment
   adds so many milliseconds to the warm-up, in which Heddle can tune. */
#ifndef HEDDLE_BENCH_TIMING_H
#define HEDDLE_BENCH_TIMING_H

#include <omp.h>
#include <stdlib.h>

enum { REPETITIONS = 15 };

/* Starts as zeros. */
struct timing {
  int runs;
  double start, spent;
  double sorted[REPETITIONS];
};

static inline int repeat(struct timing *timing) {
  const char *warm_up = timing->runs == 1 ? getenv("WARM_UP") : NULL;
  if (warm_up && omp_get_wtime() - timing->start < strtod(warm_up, NULL) / 1000)
    return 1;
  if (timing->runs > 1) {
    double seconds = omp_get_wtime() - timing->start;
    int i = timing->runs - 2;
    for (; i > 0 && timing->sorted[i - 1] > seconds; i--)
      timing->sorted[i] = timing->sorted[i - 1];
    timing->sorted[i] = seconds;
    timing->spent += seconds;
    if (timing->runs > REPETITIONS || timing->spent > 0.05)
      return 0;
  }
  timing->runs++;
  timing->start = omp_get_wtime();
  return 1;
}

/* In microseconds. */
static inline double median(const struct timing *timing) {
  return 1e6 * timing->sorted[(timing->runs - 1) / 2];
}

#endif
