#include "check.h"

inline int square(int x) { return x * x; }

template <class T> T sum_of_squares(int n) {
  T total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < n; i++) {
    CHECK_ON_DEVICE();
    total += square(i);
  }
  return total;
}

long sum_in_other_file(int n);
