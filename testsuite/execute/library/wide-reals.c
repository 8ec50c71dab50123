// long double and __float128 give the host's bits.
// LEVELS: -O2
#include <string.h>

#include "check.h"

enum { VALUES = 96, RESULTS = 12 };

#define DEFINE_TEST(T, name, LEAST, MOST)                                      \
  static void name##_compute(T a, T b, T *results) {                           \
    T computed[RESULTS] = {a + b,                                              \
                           a - b,                                              \
                           a * b,                                              \
                           a / b,                                              \
                           -a,                                                 \
                           (double)a,                                          \
                           (float)a,                                           \
                           (long double)a,                                     \
                           (a < b) + 2 * (a == b) + 4 * (a >= b) +             \
                               8 * (a != b),                                   \
                           a > -1e18 && a < 1e18 ? (long)a : 0,                \
                           a >= 0 && a < 1e38 ? (unsigned __int128)a * 3 : 0,  \
                           a * b + a};                                         \
    memcpy(results, computed, sizeof computed);                                \
  }                                                                            \
                                                                               \
  static void name(void) {                                                     \
    static T got[VALUES * VALUES][RESULTS];                                    \
    T values[VALUES] = {0,     -0.0,         1,          -1,       3,          \
                        LEAST, LEAST * 1001, MOST,       -MOST,    1e-320,     \
                        1e-42, 1.0 / 0.0,    -1.0 / 0.0, 0.0 / 0.0};           \
    for (int i = 14; i < VALUES; i++)                                          \
      values[i] = i % 3 ? (T)(rand() - RAND_MAX / 2) / (rand() % 999 + 1) *    \
                              (i % 5 ? (T)1 : (T)0x1p60)                       \
                        : 1 + (T)(i % 7 - 3) / ((__int128)1 << (i + 20));      \
    _Pragma("omp target teams distribute parallel for") for (int i = 0;        \
                                                             i <               \
                                                             VALUES * VALUES;  \
                                                             i++)              \
        name##_compute(values[i / VALUES], values[i % VALUES], got[i]);        \
    for (int i = 0; i < VALUES * VALUES; i++) {                                \
      T want[RESULTS];                                                         \
      name##_compute(values[i / VALUES], values[i % VALUES], want);            \
      for (int j = 0; j < RESULTS; j++)                                        \
        if (want[j] == want[j]                                                 \
                ? got[i][j] != want[j] || 1 / got[i][j] != 1 / want[j]         \
                : got[i][j] == got[i][j])                                      \
          CHECK_FAIL("result %d of pair %d in %s", j, i, #T);                  \
    }                                                                          \
  }

DEFINE_TEST(long double, extended, __LDBL_DENORM_MIN__, __LDBL_MAX__)
DEFINE_TEST(__float128, quadruple, __FLT128_DENORM_MIN__, __FLT128_MAX__)

int main(void) {
  extended();
  quadruple();
  long double sum = 0x1p60L;
  long double most = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    reduction(max : most)
  for (int i = 0; i < 100; i++) {
    sum += 0.25L;
    most = __builtin_fabsl(-i) > most ? i : most;
  }
  CHECK(sum == 0x1p60L + 25 && most == 99);
}
