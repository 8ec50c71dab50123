/* COMPARE computes an expression of i on the device and on the host. */
#ifndef HEDDLE_TEST_COMPARE_H
#define HEDDLE_TEST_COMPARE_H

#include "check.h"

enum { COUNT = 100 };
static long long results[COUNT];

#define PRAGMA(words) _Pragma(#words)

#define COMPARE_UNDER(directive, expression)                                   \
  do {                                                                         \
    PRAGMA(omp target teams distribute directive map(from : results))          \
    for (int i = 0; i < COUNT; i++)                                            \
      results[i] = (long long)(expression);                                    \
    for (int i = 0; i < COUNT; i++)                                            \
      if (results[i] != (long long)(expression))                               \
        CHECK_FAIL("%s is %lld for %d", #expression, results[i], i);           \
  } while (0)

#define COMPARE(expression) COMPARE_UNDER(parallel for, expression)

#pragma omp declare target
static inline unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  return (x ^ x >> 15) * 0x846ca68bu;
}
#pragma omp end declare target

#endif
