/* MEASURE times a loop that computes an expression of i for each thread. */
#ifndef HEDDLE_BENCH_MEASURE_H
#define HEDDLE_BENCH_MEASURE_H

#include "../schemes/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma omp declare target
static unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  return (x ^ x >> 15) * 0x846ca68bu >> 8;
}
#pragma omp end declare target

enum { SIDE = 512, SAMPLES = 64 };
static int count = SIDE * SIDE, results[SIDE * SIDE];

static void read_size(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "small") == 0)
    count = 40;
}

#define MEASURE(name, expression)                                              \
  do {                                                                         \
    struct timing timing = {0};                                                \
    _Pragma("omp target data map(from : results)") while (repeat(&timing)) {   \
      _Pragma("omp target teams distribute parallel for") for (int i = 0;      \
                                                               i < count; i++) \
          results[i] = (int)(expression);                                      \
    }                                                                          \
    for (int i = 0; i < count; i += count / SAMPLES + 1)                       \
      if (results[i] != (int)(expression)) {                                   \
        fprintf(stderr, "%s is wrong at %d\n", name, i);                       \
        return 1;                                                              \
      }                                                                        \
    printf("%s %.0f\n", name, median(&timing));                                \
  } while (0)

#endif
