// Under -ffast-math, the headers of glibc before 2.31 rename libm's functions.
// LEVELS: -O2
// SOURCES: parts/finite-host.c
#include "check.h"

double renamed_log(double x) __asm__("__log_finite");
float renamed_powf(float x, float y) __asm__("__powf_finite");

int main(void) {
  double logarithm = 8;
  float power = 3;
#pragma omp target map(logarithm, power)
  {
    CHECK_ON_DEVICE();
    logarithm = renamed_log(logarithm);
    power = renamed_powf(2, power);
  }
  CHECK_NEAR(logarithm, 2.0794415416798357, 1e-14);
  CHECK_NEAR(power, 8, 1e-5);
}
