/* Assertions for tests in C and C++. Each works on the host and on a device. */
#ifndef HEDDLE_TEST_CHECK_H
#define HEDDLE_TEST_CHECK_H

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK_FAIL(pattern, ...)                                               \
  (printf("%s:%d: check failed: " pattern "\n", __FILE__, __LINE__,            \
          __VA_ARGS__),                                                        \
   exit(1))

#define CHECK(condition)                                                       \
  do {                                                                         \
    if (!(condition))                                                          \
      CHECK_FAIL("%s", #condition);                                            \
  } while (0)

/* For integers. */
#define CHECK_EQ(got, want)                                                    \
  do {                                                                         \
    long long check_got = (long long)(got), check_want = (long long)(want);    \
    if (check_got != check_want)                                               \
      CHECK_FAIL("%s is %lld, not %lld", #got, check_got, check_want);         \
  } while (0)

/* TOLERANCE is relative to 1 + |WANT|. A NaN fails. */
#define CHECK_NEAR(got, want, tolerance)                                       \
  do {                                                                         \
    double check_got = (got), check_want = (want);                             \
    if (!(__builtin_fabs(check_got - check_want) <=                            \
          (tolerance) * (1 + __builtin_fabs(check_want))))                     \
      CHECK_FAIL("%s is %.17g, not %.17g", #got, check_got, check_want);       \
  } while (0)

/* For use inside a target region. */
#define CHECK_ON_DEVICE() CHECK(!omp_is_initial_device())

#endif
