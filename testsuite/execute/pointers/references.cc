// A function reaches a region through a template's argument, a reference, a
// capture, a global and a member.
#include "check.h"

using operation = int(int);

#pragma omp declare target
static int twice(int x) { return 2 * x; }
#pragma omp end declare target

template <typename Function> int by_value(Function f) {
  int result = 0;
#pragma omp target map(from : result)
  result = f(1);
  return result;
}

template <typename Function> int forwarded(Function &&f) {
  int result = 0;
#pragma omp target teams distribute parallel for reduction(+ : result)
  for (int i = 0; i < 2; i++)
    result += f(i);
  return result;
}

struct Solver {
  operation *pointer;
  operation &reference;

  int solve() {
    int result = 0;
#pragma omp target map(from : result)
    result = pointer(1) + reference(2);
    return result;
  }
};

operation *volatile hidden = twice;
operation *global;

int main() {
  operation *pointer = global = hidden;
  operation &reference = *pointer;
  CHECK_EQ(by_value(pointer), 2);
  CHECK_EQ(by_value([=](int x) { return pointer(x); }), 2);
  CHECK_EQ(by_value([&](int x) { return pointer(x) + reference(x); }), 4);
  CHECK_EQ(forwarded(pointer), 2);
  CHECK_EQ(forwarded(reference), 2);
  Solver solver = {pointer, reference};
  CHECK_EQ(solver.solve(), 6);
  [=] {
#pragma omp target
    CHECK_EQ(pointer(1) + global(2), 6);
  }();
  [&] {
#pragma omp target
    CHECK_EQ(pointer(1) + reference(2), 6);
  }();
}
