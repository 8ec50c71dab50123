// A region calls through pointers that the host has set: in a variable, in a
// mapped table, and in a declare target variable.
// SOURCES: parts/operations.c
#include "check.h"

#include <math.h>

typedef double operation(double);

operation halve;

#pragma omp declare target
static double square(double x) {
  CHECK_ON_DEVICE();
  return x * x;
}
static operation *current;
#pragma omp end declare target

static double undeclared(double x) { return x + !omp_is_initial_device(); }

// It could never run on the device, and is not asked to.
static double for_the_host(double x) { return getenv("HOME") ? x : -x; }

static int descending(const void *a, const void *b) {
  return *(const int *)b - *(const int *)a;
}

#pragma omp declare target to(descending)

static double sum_of(operation *f) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 4; i++)
    sum += f(i * i);
  return sum;
}

int main(void) {
  CHECK_NEAR(sum_of(square), 98, 0);
  CHECK_NEAR(sum_of(halve), 7, 0);
  CHECK_NEAR(sum_of(undeclared), 18, 0);
  CHECK_NEAR(sum_of(sqrt), 6, 0);

  operation *steps[] = {square, halve, NULL, for_the_host};
  current = undeclared;
#pragma omp target update to(current)
  double x = 4;
#pragma omp target map(x)
  {
    for (int i = 0; steps[i]; i++)
      x = steps[i](x);
    x = current(x);
    current = square;
    x = current(x);
  }
  CHECK_NEAR(x, 81, 0);
  CHECK_NEAR(fabs(steps[3](2)), 2, 0);

  int (*volatile order)(const void *, const void *) = descending;
  int numbers[] = {2, 3, 1};
#pragma omp target
  qsort(numbers, 3, sizeof *numbers, order);
  CHECK(numbers[0] == 3 && numbers[2] == 1);
}
