/* Complex arithmetic and the maths library keep their values under -ffast-math.
 */
// LEVELS: -O3
// FLAGS: -ffast-math
#include "check.h"

#include <complex.h>
#include <math.h>

enum { N = 64 };

int main(void) {
  double complex sum = 0, product = 1;
  float complex quotients = 0;
  double logarithms = 0;
#pragma omp target teams distribute parallel for reduction(* : product)        \
    reduction(+ : sum, quotients, logarithms)
  for (int i = 1; i <= N; i++) {
    CHECK_ON_DEVICE();
    sum += (i + I) * (i - 2 * I);
    product *= cexp(I * M_PI / 2 / N);
    quotients += (2.0f * i * I) / (i + i * I);
    logarithms += log(pow(2, i)) / log(2);
  }
  CHECK_NEAR(creal(sum), 89440 + 2 * N, 1e-12);
  CHECK_NEAR(cimag(sum), -2080, 1e-12);
  CHECK_NEAR(creal(product), 0, 1e-12);
  CHECK_NEAR(cimag(product), 1, 1e-12);
  CHECK_NEAR(crealf(quotients), N, 1e-5);
  CHECK_NEAR(cimagf(quotients), N, 1e-5);
  CHECK_NEAR(logarithms, 2080, 1e-12);
}
