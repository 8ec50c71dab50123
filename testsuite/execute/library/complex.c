// complex.h agrees with the host's, on the branch cuts and at infinity too.
// FLAGS: -D_GNU_SOURCE -lm
#include <complex.h>
#include <math.h>

#include "check.h"

// clang-format off
#define FUNCTIONS(X)                                                           \
  X(cabs)                                                                      \
  X(carg) X(cproj) X(cexp) X(clog) X(clog10) X(csqrt) X(csin) X(ccos) X(ctan)  \
      X(csinh) X(ccosh) X(ctanh) X(casin) X(cacos) X(catan) X(casinh)          \
          X(cacosh) X(catanh)
// clang-format on
#define NAME(name) #name,
#define APPLY(name) *results++ = name(z), *results++ = name##f(z);

static const char *const names[] = {FUNCTIONS(NAME) "product", "quotient",
                                    "inverse", "cpow"};
enum { RESULTS = 2 * sizeof names / sizeof *names };

#pragma omp declare target
/* Results come in pairs: double, then float. */
static void evaluate(double complex *results, double complex z,
                     double complex w) {
  FUNCTIONS(APPLY)
  *results++ = z * w;
  *results++ = (float complex)z * (float complex)w;
  *results++ = z / w;
  *results++ = (float complex)z / (float complex)w;
  *results++ = w / z;
  *results++ = (float complex)w / (float complex)z;
  *results++ = cabs(z) < 50 ? cpow(z, w) : 0;
  *results++ = cabs(z) < 50 ? cpowf(z, w) : 0;
}
#pragma omp end declare target

/* Beside a NaN, C leaves the sign of a zero or an infinity open. */
static int agrees(double got, double want, double other, double tolerance) {
  if (isnan(other))
    got = fabs(got), want = fabs(want);
  if (!isfinite(want))
    return isnan(want) ? isnan(got) : got == want;
  return fabs(got - want) <=
         tolerance * (fabs(want) + (isfinite(other) ? fabs(other) : 0) + 1e-30);
}

/* The imaginary part is a product that passes below the normal numbers. */
static void divide_tiny_part(void) {
  double complex z = CMPLX(0, 0x1.234p-1060), w = CMPLX(0x3p-42, 0x1p-40);
#pragma omp target map(z)
  z /= w;
  CHECK_NEAR(cimag(z) * 0x1p1020, 0x1.234p0 * 12 / 25, 1e-15);
  CHECK_NEAR(creal(z) * 0x1p1020, 0x1.234p0 * 16 / 25, 1e-15);
}

int main(void) {
  static const double parts[] = {0.0,     -0.0,     0x1p-40,   0.5, -0.75, 1,
                                 -1,      2.5,      -3,        40,  89,    710,
                                 0x1p100, INFINITY, -INFINITY, NAN};
  enum { PARTS = sizeof parts / sizeof *parts, POINTS = PARTS * PARTS };
  static double complex points[POINTS], device[POINTS][RESULTS];
  double complex w = CMPLX(1.25, -0.5);
  int failures = 0;
  for (int i = 0; i < POINTS; i++)
    points[i] = CMPLX(parts[i / PARTS], parts[i % PARTS]);
#pragma omp target teams distribute parallel for map(from : device)            \
    map(to : points)
  for (int i = 0; i < POINTS; i++) {
    CHECK_ON_DEVICE();
    evaluate(device[i], points[i], w);
  }
  for (int i = 0; i < POINTS; i++) {
    double complex host[RESULTS];
    evaluate(host, points[i], w);
    for (int k = 0; k < RESULTS; k++) {
      double complex got = device[i][k], want = host[k];
      double tolerance = k % 2 ? 2e-5 : 1e-13;
      if (agrees(creal(got), creal(want), cimag(want), tolerance) &&
          agrees(cimag(got), cimag(want), creal(want), tolerance))
        continue;
      printf("%s%s(%g, %g) is (%g, %g), not (%g, %g)\n", names[k / 2],
             k % 2 ? "f" : "", creal(points[i]), cimag(points[i]), creal(got),
             cimag(got), creal(want), cimag(want));
      failures++;
    }
  }
  CHECK_EQ(failures, 0);
  divide_tiny_part();
}
