/* Real and complex arithmetic that is exact, so that the device must agree with
 * the host in every bit. */
// FLAGS: -ffp-contract=off -lm
#define _GNU_SOURCE
#include "parts/same.h"

#include <complex.h>
#include <math.h>

#define ROUNDINGS(x, f)                                                        \
  do {                                                                         \
    RECORD_REAL(floor##f(x));                                                  \
    RECORD_REAL(ceil##f(x));                                                   \
    RECORD_REAL(trunc##f(x));                                                  \
    RECORD_REAL(round##f(x));                                                  \
    RECORD_REAL(rint##f(x));                                                   \
    RECORD_REAL(fabs##f(x));                                                   \
    RECORD_REAL(sqrt##f(x));                                                   \
    RECORD_REAL(copysign##f(3, x));                                            \
    RECORD_REAL(fmin##f(x, 1));                                                \
    RECORD_REAL(fmax##f(x, 1));                                                \
    RECORD_REAL(fma##f(x, x, -1));                                             \
    RECORD(!!isnan(x));                                                        \
    RECORD(isinf(x));                                                          \
    RECORD(!!isfinite(x));                                                     \
    RECORD(!!isnormal(x));                                                     \
    RECORD(fpclassify(x));                                                     \
    RECORD(isnan(x) || signbit(x));                                            \
    RECORD((x) < 1);                                                           \
    RECORD(!((x) >= 1));                                                       \
    RECORD((x) != 0);                                                          \
    RECORD(islessgreater(x, 2.5));                                             \
  } while (0)

static void reals(struct records *out, int one) {
  const double samples[] = {
      0,     -0.0,     0.49999999999999994, 2.5, -2.5, -3.7, 1e-310,
      1e300, INFINITY, -INFINITY,           NAN};
  for (unsigned i = 0; i < sizeof samples / sizeof *samples; i++) {
    double x = samples[i] * one;
    float y = (float)x;
    ROUNDINGS(x, );
    ROUNDINGS(y, f);
    RECORD_REAL(x / 3 + x * 0.1 - -x);
    RECORD_REAL(y / 3 + y * 0.1F);
    RECORD_REAL(pow(x, 2));
    if (fabs(x) < 10) {
      RECORD(lround(x));
      RECORD(lrintf(y));
      RECORD((int)x);
      RECORD(llrint(x));
    }
  }
  RECORD((unsigned)(4e9 * one));
  RECORD((unsigned long)(1e19F * (float)one));
  RECORD_REAL(__builtin_powi(1.5 * one, 5));
  RECORD_REAL(__builtin_powi(2, -3 * one));
  double sine, cosine;
  sincos(0.5 * one, &sine, &cosine);
  CHECK_NEAR(sine, 0.479425538604203, 1e-14);
  CHECK_NEAR(cosine, 0.877582561890373, 1e-14);
}

static void halves(struct records *out, int one) {
  _Float16 a = (_Float16)(0.1 * one), b = (_Float16)(3 * one);
  _Float16 sum = a + b;
  RECORD_REAL(sum);
  RECORD(a < b);
  RECORD((int)b);
}

#define RECORD_COMPLEX(z)                                                      \
  do {                                                                         \
    RECORD_REAL(creal(z));                                                     \
    RECORD_REAL(cimag(z));                                                     \
  } while (0)

static double complex square(double complex z) { return z * z; }

static void complexes(struct records *out, int one) {
  double complex a = 3 * one - 4 * I, b = 2 + 2 * one * I;
  float complex narrow = (float complex)a;
  RECORD_COMPLEX(a + b);
  RECORD_COMPLEX(a - b);
  RECORD_COMPLEX(square(a) * b);
  RECORD_COMPLEX(a / b);
  RECORD_COMPLEX(-conj(a));
  RECORD_COMPLEX(narrow * narrow);
  RECORD(a == b);
  RECORD(a != narrow);
  RECORD(isinf(creal(__builtin_complex((double)INFINITY * one, (double)NAN) *
                     b)) != 0);
  __imag__ a = 9;
  RECORD_COMPLEX(a);
  _Complex int whole = 70 * one + 30i, other = 2 - 5i * one;
  RECORD_COMPLEX(whole * other);
  RECORD_COMPLEX(whole / other);
}

static long double pass_on(long double x) { return x; }

int main(void) {
  CHECK_SAME(reals);
  CHECK_SAME(halves);
  CHECK_SAME(complexes);

  long double original = 1.0L / 3, copy = 0;
#pragma omp target map(to : original) map(from : copy)
  copy = pass_on(original);
  CHECK(copy == original);
}
