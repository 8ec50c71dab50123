/* Defines the function NAME, which adds to a variable on the device. */
#include "check.h"

static int total = 10;
#pragma omp declare target to(total)

__attribute__((visibility("default"))) int NAME(int step) {
  int result = 0;
#pragma omp target map(from : result)
  {
    CHECK_ON_DEVICE();
    result = total += step;
  }
  return result;
}
