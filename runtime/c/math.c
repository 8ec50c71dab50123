/* The parts of libm that need no library, or follow from the rest. */
#include "runtime/c/math.h"

#include <limits.h>

/* glibc's values. */
enum { FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL, FP_NORMAL };

#define DEFINE_EXACT(result, name, parameters, arguments)                      \
  result name parameters { return __builtin_##name arguments; }

#define DEFINE_ROUNDING(T, F)                                                  \
  long lrint##F(T x) { return (long)__builtin_rint##F(x); }                    \
  long long llrint##F(T x) { return lrint##F(x); }                             \
  long lround##F(T x) { return (long)__builtin_round##F(x); }                  \
  long long llround##F(T x) { return lround##F(x); }

#define DEFINE_DERIVED(T, F)                                                   \
  T fdim##F(T x, T y) { return x <= y ? 0 : x - y; }                           \
  T nan##F(const char *payload) {                                              \
    (void)payload;                                                             \
    return __builtin_nan##F("");                                               \
  }                                                                            \
  T scalbn##F(T x, int exponent) { return ldexp##F(x, exponent); }             \
  T scalbln##F(T x, long exponent) {                                           \
    return ldexp##F(x, exponent > INT_MAX   ? INT_MAX                          \
                       : exponent < INT_MIN ? INT_MIN                          \
                                            : (int)exponent);                  \
  }                                                                            \
  T significand##F(T x) {                                                      \
    int exponent;                                                              \
    return 2 * frexp##F(x, &exponent);                                         \
  }                                                                            \
  T drem##F(T x, T y) { return remainder##F(x, y); }                           \
  T pow10##F(T x) { return exp10##F(x); }                                      \
  T gamma##F(T x) { return lgamma##F(x); }                                     \
  T lgamma##F##_r(T x, int *sign) {                                            \
    T whole = floor##F(x);                                                     \
    int is_negative = x == 0 ? __builtin_signbit(x)                            \
                             : x < 0 && x != whole && fmod##F(whole, 2) != 0;  \
    *sign = is_negative ? -1 : 1;                                              \
    return lgamma##F(x);                                                       \
  }

/* From C23. */
#define DEFINE_RECENT(T, F)                                                    \
  T nextup##F(T x) { return nextafter##F(x, __builtin_inf##F()); }             \
  T nextdown##F(T x) { return -nextup##F(-x); }                                \
  T fmaxmag##F(T x, T y) {                                                     \
    return fabs##F(x) > fabs##F(y)   ? x                                       \
           : fabs##F(x) < fabs##F(y) ? y                                       \
                                     : fmax##F(x, y);                          \
  }                                                                            \
  T fminmag##F(T x, T y) {                                                     \
    return fabs##F(x) < fabs##F(y)   ? x                                       \
           : fabs##F(x) > fabs##F(y) ? y                                       \
                                     : fmin##F(x, y);                          \
  }                                                                            \
  long llogb##F(T x) {                                                         \
    int exponent = ilogb##F(x);                                                \
    return exponent == INT_MAX   ? LONG_MAX                                    \
           : exponent == INT_MIN ? LONG_MIN                                    \
                                 : exponent;                                   \
  }                                                                            \
  int __issignaling##F(T x) { return __builtin_issignaling(x); }

#define DEFINE_TEST(T, name, test)                                             \
  int name(T x) { return test(x); }                                            \
  int __##name(T x) { return test(x); }

#define DEFINE_CLASSES(T, F)                                                   \
  DEFINE_TEST(T, isnan##F, __builtin_isnan)                                    \
  DEFINE_TEST(T, isinf##F, __builtin_isinf_sign)                               \
  DEFINE_TEST(T, finite##F, __builtin_isfinite)                                \
  DEFINE_TEST(T, signbit##F, __builtin_signbit)                                \
  int __fpclassify##F(T x) {                                                   \
    return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL,  \
                                FP_ZERO, x);                                   \
  }

/* What glibc's headers before 2.31 call under -ffinite-math-only. */
#define DEFINE_FINITE(result, name, parameters, arguments)                     \
  result __##name##_finite parameters { return name arguments; }

#define DEFINE_ALL(T, F)                                                       \
  MATH_EXACT(DEFINE_EXACT, T, F)                                               \
  DEFINE_ROUNDING(T, F)                                                        \
  DEFINE_DERIVED(T, F)                                                         \
  DEFINE_RECENT(T, F)                                                          \
  DEFINE_CLASSES(T, F)                                                         \
  MATH_PURE(DEFINE_FINITE, T, F)                                               \
  DEFINE_FINITE(T, sqrt##F, (T x), (x))

FOR_EACH_REAL(DEFINE_ALL)
