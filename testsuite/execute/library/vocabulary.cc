// Header-only parts of libstdc++, whose classes have static members.
// FLAGS: -std=c++20
// LEVELS: -O2
#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <variant>

#include "check.h"

static double weigh(std::span<int> items) {
  std::iota(items.begin(), items.end(), 3);
  std::ranges::reverse(items);
  const std::variant<int, double> weight = 2.5;
  auto offset = std::make_shared<std::optional<int>>(items.front());
  return std::get<double>(weight) * items.back() + offset->value_or(0);
}

int main() {
  int items[8];
  double result = 0;
#pragma omp target map(from : items, result)
  {
    CHECK_ON_DEVICE();
    const std::span<int> all(items);
    result = weigh(all);
  }
  CHECK_EQ(result, 17.5);
  CHECK_EQ(items[1], 9);
}
