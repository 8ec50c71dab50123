// Loops over class iterators and ranges.
#include "check.h"

#include <array>
#include <iterator>

int main() {
  std::array<int, 200> values{};
  long stop = 0;
#pragma omp target map(tofrom : values, stop)
  {
    std::reverse_iterator<int *> first(values.end());
    std::reverse_iterator<int *> it;
#pragma omp parallel for lastprivate(it) schedule(static, 3)
    for (it = first; it < first + 150; it += 2)
      *it = static_cast<int>(it - first);
    stop = it - first;
  }
  CHECK_EQ(stop, 150);

#pragma omp target teams distribute parallel for map(tofrom : values)
  for (int &value : values)
    value += 1000;

#pragma omp target teams map(tofrom : values)
  {
    const std::reverse_iterator<int *> first(values.end());
#pragma omp loop
    for (auto it = first; it < first + 200; ++it)
      *it += 1000;
  }

  for (int i = 0; i < 200; i++)
    CHECK_EQ(values[199 - i], 2000 + (i < 150 && i % 2 == 0 ? i : 0));
}
