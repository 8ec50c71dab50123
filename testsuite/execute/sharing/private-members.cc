// A region uses the copy of a member that it, or a host construct around it,
// makes private, whether or not it maps *this.
#include "check.h"

struct Base {
  int inherited = 3;
};

struct Model : Base {
  int steps = 1, other = 2;
  double weights[3] = {1, 2, 3};
  int &counter;

  explicit Model(int &outside) : counter(outside) {}

  int alone() {
    int result;
#pragma omp target firstprivate(steps) map(from : result)
    result = steps += 5;
    return result;
  }

  template <typename Number> Number beside_a_mapped_member() {
    Number result;
#pragma omp target firstprivate(steps) map(from : result)
    result = (steps += 5) + other++;
    return result;
  }

  int uninitialised() {
    int result;
#pragma omp target private(steps) map(from : result)
    result = (steps = 7) + other;
    return result;
  }

  int of_each_kind() {
    int result;
#pragma omp target firstprivate(weights, counter, inherited) map(from : result)
    result = (int)++weights[2] + ++counter + ++inherited + other;
    return result;
  }

  int shared_by_threads() {
    int result;
#pragma omp target firstprivate(steps) map(from : result)
    {
#pragma omp parallel for reduction(+ : steps)
      for (int i = 0; i < 100; i++)
        steps += other;
      result = steps;
    }
    return result;
  }

  int combined() {
    int sum = 0;
#pragma omp target teams distribute parallel for firstprivate(steps)           \
    reduction(+ : sum)
    for (int i = 0; i < 100; i++)
      sum += steps * other;
    return sum;
  }

  void within_parallel() {
#pragma omp parallel num_threads(2) firstprivate(steps, weights)
    {
      int result;
      steps = 40;
      weights[2] = 500;
#pragma omp target map(from : result)
      result = steps * steps + (int)(weights[0] + weights[2]);
      CHECK_EQ(result, 2101);
    }
  }
};

static void use_bindings() {
  auto [bound] = Base();
  int result;
#pragma omp target firstprivate(bound) map(from : result)
  result = bound += 5;
  CHECK_EQ(result, 8);
  CHECK_EQ(bound, 3);

  // Those that are not private all reach the one object.
  struct {
    int left[4], right[2];
  } sides = {};
  auto &[left, right] = sides;
#pragma omp target
  {
    left[0] = 1;
    right[1] = 2;
  }
  CHECK(sides.left[0] == 1 && sides.right[1] == 2);
}

int main() {
  use_bindings();
  int counter = 10;
  Model model(counter);
  CHECK_EQ(model.alone(), 6);
  CHECK_EQ(model.beside_a_mapped_member<long>(), 8);
  CHECK_EQ(model.other, 3);
  CHECK_EQ(model.uninitialised(), 10);
  CHECK_EQ(model.of_each_kind(), 4 + 11 + 4 + 3);
  CHECK_EQ(model.shared_by_threads(), 301);
  CHECK_EQ(model.combined(), 300);
  model.within_parallel();
  CHECK_EQ(model.steps, 1);
  CHECK_EQ(model.inherited, 3);
  CHECK_EQ(counter, 10);
  CHECK_NEAR(model.weights[2], 3, 0);
}
