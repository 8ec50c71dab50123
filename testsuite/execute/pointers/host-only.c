// A function that needs the host stops the program when the device calls it.
// STATUS: nonzero
// OUTPUT: host passed cannot run on the device: at .*host-only.c:8, 'getenv'
#include "check.h"

static int has_home(void) {
  // The device has no environment.
  return getenv("HOME") != NULL;
}

int main(void) {
  int (*volatile ask)(void) = has_home;
  int answer = 0;
#pragma omp target map(from : answer)
  answer = ask();
  printf("%d\n", answer);
}
