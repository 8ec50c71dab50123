// A declare target constructor or destructor function runs on each device too.
// OUTPUT: ^ends with 12 on the device$
// OUTPUT: ^ends with 2 on the host$
#include "check.h"

#pragma omp declare target
static int value;
__attribute__((constructor(102))) static void second(void) { value *= 2; }
__attribute__((constructor(101))) static void first(void) { value = 1; }
__attribute__((destructor)) static void last(void) {
  printf("ends with %d on the %s\n", value,
         omp_is_initial_device() ? "host" : "device");
}
#pragma omp end declare target

int main(void) {
#pragma omp target
  value += 10;
}
