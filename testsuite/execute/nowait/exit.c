/* A program that ends with work in flight completes it first. */
// LEVELS: -O2
// OUTPUT: step 0
// OUTPUT: step 19
// OUTPUT: 20 steps
#include "check.h"

static int steps;

static void report(void) { printf("%d steps\n", steps); }

int main(void) {
  atexit(report);
  for (int i = 0; i < 20; i++)
#pragma omp target nowait depend(inout : steps) map(steps)
    printf("step %d\n", steps++);
}
