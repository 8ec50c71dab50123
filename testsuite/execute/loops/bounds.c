// Iteration values are right for every type, test and step, up to the ends of
// the type's range.
#include "check.h"

#include <limits.h>
#include <stdint.h>

/* The host runs the same header in order. */
#define TEST(type, first, test, bound, increment)                              \
  do {                                                                         \
    volatile type opaque[] = {first, bound};                                   \
    type from = opaque[0], to = opaque[1], i, last = 0;                        \
    uint64_t count = 0, sum = 0;                                               \
    _Pragma("omp target teams distribute parallel for lastprivate(i) \
             reduction(+ : count, sum)") for (i = from; i test to;             \
                                              increment) {                     \
      count++;                                                                 \
      sum += mix((uint64_t)i);                                                 \
    }                                                                          \
    last = i;                                                                  \
    for (i = from; i test to; increment) {                                     \
      count--;                                                                 \
      sum -= mix((uint64_t)i);                                                 \
    }                                                                          \
    CHECK_EQ(count, 0);                                                        \
    CHECK_EQ(sum, 0);                                                          \
    CHECK(i == from || last == i);                                             \
  } while (0)

static uint64_t mix(uint64_t value) {
  return (value ^ value >> 29) * 0x9e3779b97f4a7c15u + 1;
}

int main(int argc, char **argv) {
  (void)argv;
  int three = argc + 2;
  TEST(int, -50, <, 50, i += three);
  TEST(int, 50, >=, -50, i -= three);
  TEST(int, 50, >, -50, i += -three);
  TEST(int, 50, !=, -50, i--);
  TEST(unsigned, 50, !=, 0, i--);
  TEST(int, 7, <=, 7, i++);
  TEST(int, 7, <, 7, i++);
  TEST(int, 7, >, 9, i -= 2);
  TEST(int, INT_MIN, <, INT_MAX - (1 << 26), i += 1 << 26);
  TEST(unsigned, UINT_MAX, >, 1U << 26, i -= 1U << 26);
  TEST(unsigned, UINT_MAX - 100, <, UINT_MAX, i++);
  TEST(signed char, -120, <, 120, i += 7);
  TEST(unsigned char, 250, >=, 3, i -= 3);
  TEST(short, SHRT_MIN, <=, 30000, i += 1000);
  TEST(int64_t, INT64_MIN, <, INT64_MAX - (1LL << 58), i += 1LL << 58);
  TEST(int64_t, INT64_MAX, >, INT64_MIN + (1LL << 58), i -= 1LL << 58);
  TEST(uint64_t, 0, <, UINT64_MAX - (1ULL << 58), i += 1ULL << 58);
  TEST(uint64_t, UINT64_MAX, >=, UINT64_MAX - 99, i -= three);
  TEST(uint64_t, UINT64_MAX, <, 5, i++);
}
