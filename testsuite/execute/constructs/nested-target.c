/* A target construct in a device function is an error only if it is reached. */
// STATUS: 1
// OUTPUT: ^doubled to 6$
// OUTPUT: a target construct was reached inside a target region
#include "check.h"

#pragma omp declare target
static int twice(int value, int offload) {
  if (!offload)
    return 2 * value;
#pragma omp target map(value)
  value *= 2;
  return value;
}
#pragma omp end declare target

int main(void) {
  for (int offload = 0; offload < 2; offload++) {
    int value = 3;
#pragma omp target map(value)
    value = twice(value, offload);
    printf("doubled to %d\n", value);
  }
}
