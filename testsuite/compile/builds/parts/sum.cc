#include "check.h"

#include <array>
#include <numeric>
#include <vector>

#pragma omp declare target
extern "C" int cxx_twice(int value) {
  std::array<int, 2> factors{1, 2};
  return factors[value >= 0] * value;
}
#pragma omp end declare target

extern "C" int cxx_sum(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  const int *data = values.data();
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    map(to : data[ : count])
  for (int i = 0; i < count; i++) {
    CHECK_ON_DEVICE();
    sum += data[i];
  }
  return sum;
}
