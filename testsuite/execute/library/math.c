// Every real function of libm agrees with the host's, in both precisions.
// FLAGS: -D_GNU_SOURCE -lm
#include <math.h>

#include "check.h"

// clang-format off
#define UNARY(X)                                                               \
  X(acos)                                                                      \
  X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh)    \
      X(erf) X(erfc) X(exp) X(exp10) X(exp2) X(expm1) X(fabs) X(floor)         \
          X(ilogb) X(j0) X(j1) X(lgamma) X(log) X(log10) X(log1p) X(log2)      \
              X(logb) X(nearbyint) X(rint) X(round) X(roundeven)               \
                  X(significand) X(sin) X(sinh) X(sqrt) X(tan) X(tanh)         \
                      X(tgamma) X(trunc) X(y0) X(y1) X(lrint) X(llrint)        \
                          X(lround) X(llround)
#define BINARY(X)                                                              \
  X(atan2)                                                                     \
  X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(nextafter) X(pow)     \
      X(remainder)
// clang-format on

enum { MOST_RESULTS = 160 };

struct results {
  int count;
  double values[MOST_RESULTS];
};

#define KEEP(value) results->values[results->count++] = (value);
#define APPLY_UNARY(name) KEEP(name(x)) KEEP(name##f(x))
#define APPLY_BINARY(name) KEEP(name(x, y)) KEEP(name##f(x, y))

#pragma omp declare target
/* Results come in pairs: double, then float. */
static void evaluate(struct results *results, double x, double y) {
  double first, second;
  float first_f, second_f;
  int number, number_f;
  results->count = 0;
  // clang-format off
  UNARY(APPLY_UNARY)
  BINARY(APPLY_BINARY)
  KEEP(fma(x, y, x))
  KEEP(fmaf(x, y, x))
  KEEP(ldexp(x, 5))
  KEEP(scalblnf(x, -3))
  KEEP(jn(-3, x))
  KEEP(ynf(2, x))
  KEEP(frexp(x, &number))
  KEEP(frexpf(x, &number_f))
  KEEP(number)
  KEEP(number_f)
  KEEP(remquo(x, y, &number))
  KEEP(remquof(x, y, &number_f))
  KEEP(number % 8)
  KEEP(number_f % 8)
  KEEP(lgamma_r(x, &number))
  KEEP(lgammaf_r(x, &number_f))
  KEEP(number)
  KEEP(number_f)
  KEEP(modf(x, &first))
  KEEP(modff(x, &first_f))
  KEEP(first)
  KEEP(first_f)
  sincos(x, &first, &second);
  sincosf(x, &first_f, &second_f);
  KEEP(first)
  KEEP(first_f)
  KEEP(second)
  KEEP(second_f)
  KEEP(fpclassify(x * 1e-310))
  KEEP(isinf((float)x * 1e38f))
  KEEP(__builtin_powi(x, (int)y))
  KEEP(__builtin_powif(x, (int)y))
  // clang-format on
}
#pragma omp end declare target

int main(void) {
  static const double points[] = {-7.25, -2.5, -0.625, 0.125,
                                  0.5,   1.5,  3,      20.75};
  enum { POINTS = sizeof points / sizeof *points };
  static struct results device[POINTS * POINTS];
#pragma omp target teams distribute parallel for map(from : device)            \
    map(to : points)
  for (int i = 0; i < POINTS * POINTS; i++) {
    CHECK_ON_DEVICE();
    evaluate(&device[i], points[i / POINTS], points[i % POINTS]);
  }
  for (int i = 0; i < POINTS * POINTS; i++) {
    struct results host;
    evaluate(&host, points[i / POINTS], points[i % POINTS]);
    CHECK_EQ(device[i].count, host.count);
    for (int k = 0; k < host.count; k++) {
      double got = device[i].values[k], want = host.values[k];
      if (got != want && !(isnan(got) && isnan(want)) &&
          !(fabs(got - want) <= (k % 2 ? 1e-5 : 1e-12) * (1 + fabs(want))))
        CHECK_FAIL("result %d at point %d is %.17g, not %.17g", k, i, got,
                   want);
    }
  }
}
