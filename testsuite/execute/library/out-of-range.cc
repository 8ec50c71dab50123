// STATUS: 1
// OUTPUT: out-of-range\.cc:11 throws std::out_of_range: array::at: __n \(which is 4\) >= _Nm \(which is 4\)$
#include <array>

#include "check.h"

int main() {
  std::array<int, 4> items{};
#pragma omp target map(items)
  for (int i = 0; i < 5 && !omp_is_initial_device(); i++)
    items.at(i) = i;
}
