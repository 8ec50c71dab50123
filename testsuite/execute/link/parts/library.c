#include "library.h"

#include "check.h"

#pragma omp declare target
int factor = 3;
int table[4] = {1, 2, 3, 4};

/* The other file has a variable and two functions of these names too. */
static int counter = 100;
static int count(void) { return ++counter; }

int scale(int x) { return factor * x; }
int count_in_library(void) { return count(); }
#pragma omp end declare target

static int sum(int n) {
  int total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < n; i++) {
    CHECK_ON_DEVICE();
    total += scale(i);
  }
  return total;
}

int sum_in_library(int n) { return sum(n); }
