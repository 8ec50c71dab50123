// A member function's regions map *this afresh, and attach its pointers.
#include "check.h"

class Series {
  int size;
  int passes = 0;
  double *items;
  int bins[4] = {};

public:
  explicit Series(int count) : size(count), items(new double[count]) {
    double *data = items;
#pragma omp target enter data map(alloc : data[ : count])
  }

  ~Series() {
    double *data = items;
#pragma omp target exit data map(delete : data[ : size])
    delete[] data;
  }

  void fill() {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < size; i++) {
      CHECK_ON_DEVICE();
      items[i] = i;
    }
  }

  double sum() {
    double total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
    for (int i = 0; i < size; i++)
      total += items[i];
    return total;
  }

  int count_in_last_bin() {
#pragma omp target teams distribute parallel for reduction(+ : bins)
    for (int i = 0; i < size; i++)
      bins[i % 4]++;
    return bins[3];
  }

  int count_pass() {
#pragma omp target
    passes++;
    return passes;
  }
};

int main() {
  Series series(1000);
  series.fill();
  CHECK_EQ(series.sum(), 499500);
  CHECK_EQ(series.count_in_last_bin(), 250);
  CHECK_EQ(series.count_pass(), 1);
  CHECK_EQ(series.count_pass(), 2);
}
