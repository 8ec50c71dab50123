// Regions in lambdas and member functions, and lambdas that regions call. GCC's
// own clauses for each of these crash it, or leave a host address behind.
// LEVELS: -O2
#include "check.h"

enum { N = 50 };

static void in_lambdas() {
  int array[N];
  int *pointer = new int[N];
  int count = N;
  int step = 2;
  double sum = 0;
  [&] {
#pragma omp target teams distribute parallel for map(                          \
        from : pointer[0 : count]) reduction(+ : sum)
    for (int i = 0; i < count; i++) {
      array[i] = pointer[i] = step * i;
      sum += 1;
    }
  }();
  CHECK(array[4] == 8 && pointer[4] == 8 && sum == N);
#pragma omp target data map(pointer[0 : N])
  [&, step] {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < count; i++)
      pointer[i] += step;
  }();
  CHECK_EQ(pointer[4], 10);
  delete[] pointer;
}

template <typename Body> static void by_reference(const Body &body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    body(i);
}

template <typename Body> static void by_value(Body body) {
#pragma omp target teams distribute parallel for map(to : body)
  for (int i = 0; i < N; i++)
    body(i);
}

static void called_lambdas() {
  int array[N] = {};
  int *pointer = array;
  int step = 3;
#pragma omp target data map(array)
  {
    auto add = [=](int i) { pointer[i] += step; };
    by_reference(add);
    by_value(add);
    by_value([&](int i) { pointer[i] += step; });
    by_reference([=](int i) { add(i); });
  }
  by_reference([&](int i) { array[i] += step; });
  CHECK(array[7] == 15 && pointer == array);

  int device = omp_get_default_device();
  int *memory = static_cast<int *>(omp_target_alloc(sizeof array, device));
  by_value([=](int i) { memory[i] = i; });
  by_reference([&](int i) { array[i] = memory[i]; });
  CHECK_EQ(array[7], 7);
  omp_target_free(memory, device);
}

class field {
public:
  field(int *values, int &offset) : values(values), offset(offset) {}

  int fill_and_sum() {
#pragma omp target data map(values[0 : N])
    {
      by_reference([this](int i) { values[i] = total; });
#pragma omp target teams distribute parallel for
      for (int i = 0; i < N; i++)
        values[i] += offset;
    }
#pragma omp target teams distribute parallel for reduction(+ : total)
    for (int i = 0; i < N; i++)
      total++;
#pragma omp target teams distribute parallel for reduction(+ : total) map(total)
    for (int i = 0; i < N; i++)
      total++;
    return total;
  }

private:
  int *values;
  int &offset;
  int total = 5;
};

int main() {
  in_lambdas();
  called_lambdas();
  int values[N];
  int offset = 2;
  CHECK_EQ(field(values, offset).fill_and_sum(), 5 + 2 * N);
  CHECK_EQ(values[9], 7);
}
