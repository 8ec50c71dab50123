// Members, references, templates and lambdas in regions.
#include "check.h"

#include <algorithm>
#include <vector>

template <typename T> class field {
public:
  explicit field(int n) : n(n), values(new T[n]) {
#pragma acc enter data copyin(this[0 : 1])
#pragma acc enter data create(values[0 : n])
  }
  field(const field &) = delete;
  field &operator=(const field &) = delete;
  ~field() {
#pragma acc exit data delete (values[0 : n])
#pragma acc exit data delete (this[0 : 1])
    delete[] values;
  }

  T &operator[](int i) { return values[i]; }

  void fill(const T &first) {
#pragma acc parallel loop present(values)
    for (int i = 0; i < n; i++)
      values[i] = first + i;
  }

  void measure(T &largest, T &sum) {
#pragma acc kernels
    for (int i = 0; i < n; i++) {
      largest = std::max(largest, values[i]);
      sum += values[i];
    }
  }

  void fetch() {
#pragma acc update self(values[0 : n])
  }

private:
  int n;
  T *values;
};

struct mesh {
  int n, *cells;
};

struct solver {
  mesh *grid;

  void number() {
#pragma acc enter data copyin(grid->cells[0 : 8])
    int *cells = grid->cells;
#pragma acc parallel loop present(cells[0 : 8])
    for (int i = 0; i < 8; i++)
      cells[i] += i;
#pragma acc parallel loop present(grid->cells[0 : 8]) copyin(grid -> n)
    for (int i = 0; i < 8; i++)
      grid->cells[i] += grid->n;
#pragma acc exit data copyout(grid->cells[0 : 8])
  }
};

template <typename Body> static void for_each(int n, Body body) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    body(i);
}

int main() {
  const int n = 300;
  field<long> f(n);
  long largest = 0, sum = 0;
  f.fill(10);
  f.measure(largest, sum);
  CHECK(largest == n + 9 && sum == 10 * n + n * (n - 1) / 2);
#pragma acc parallel loop present(f)
  for (int i = 0; i < n; i++)
    f[i] *= 2;
  f.fetch();
  CHECK_EQ(f[5], 30);

  int cells[8] = {0, 0, 0, 4};
  mesh grid = {8, cells};
  solver{&grid}.number();
  CHECK_EQ(cells[3], 15);

  std::vector<int> squares(n);
  int *data = squares.data(), offset = 3;
#pragma acc data copyout(data[0 : n])
  for_each(n, [=](int i) { data[i] = i * i + offset; });
  CHECK_EQ(squares[n - 1], (n - 1) * (n - 1) + 3);
  [&] {
#pragma acc parallel loop copy(data[0 : n])
    for (int i = 0; i < n; i++)
      data[i] -= offset;
  }();
  CHECK_EQ(squares[7], 49);
}
