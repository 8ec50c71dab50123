// Header-only parts of the C++ library, with the C library's headers fortified.
// FLAGS: -std=c++17 -ffp-contract=off
// FLAGS[-O2]: -D_FORTIFY_SOURCE=2
#include "parts/same.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <complex>
#include <cstring>
#include <numeric>
#include <optional>
#include <tuple>
#include <variant>

static void containers(records *out, int one) {
  std::array<int, 40> numbers{};
  std::iota(numbers.begin(), numbers.end(), one);
  for (int &number : numbers)
    number = number * 17 % 23;
  std::sort(numbers.begin(), numbers.end(),
            [one](int a, int b) { return a * one > b; });
  for (int number : numbers)
    RECORD(number);
  auto [low, high] = std::minmax({3 * one, 9, -4});
  RECORD(std::get<1>(std::make_tuple(low, high + 0.5, 'c')));
  std::optional<double> maybe;
  RECORD_REAL(maybe.value_or(one));
  std::variant<int, double> either = 2.5 * one;
  RECORD_REAL(std::visit([](auto x) { return x * 2.0; }, either));
  char text[8];
  std::memcpy(text, "abcdefg", 4 * static_cast<size_t>(one));
  RECORD(text[3]);
}

static void numbers(records *out, int one) {
  std::complex<double> z(3 * one, 4);
  RECORD_REAL(std::norm(z * z + std::conj(z)));
  RECORD_REAL(std::sqrt(2.0F * static_cast<float>(one)));
  RECORD(std::isnan(std::numeric_limits<double>::quiet_NaN() * one));
  std::atomic<int> counter{one};
  counter += 4;
  int expected = 5;
  RECORD(counter.compare_exchange_strong(expected, 6));
  RECORD(counter.load(std::memory_order_acquire));
}

int main() {
  CHECK_SAME(containers);
  CHECK_SAME(numbers);
}
