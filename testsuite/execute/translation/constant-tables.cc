// A constant that a region names is never copied back to read-only memory.
#include "check.h"

struct pair {
  int first, second;
};
struct counter {
  mutable int count;
};
struct holder {
  static constexpr int steps[] = {1, 2, 3};
};

static const float halves[] = {0.5f, 1.5f, 2.5f};
extern const pair pairs[] = {{1, 2}, {3, 4}, {5, 6}};
static const int large[20000] = {7, 8, 9};
static const int sectioned[] = {10, 20, 30};
static const int held[] = {100, 200, 300};
static const counter calls = {0};

static int last_of(const int *values) { return values[2]; }

int main() {
  static const int own[] = {1000, 2000, 3000};
  const int automatic[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  float found[3];
#pragma omp target data map(held)
#pragma omp target teams distribute parallel for map(sectioned[1 : 2])
  for (int i = 0; i < 3; i++) {
    CHECK_ON_DEVICE();
    found[i] = halves[i] + pairs[i].second + large[i] + last_of(sectioned) +
               held[i] + own[i] + automatic[i] + holder::steps[i];
#pragma omp atomic
    calls.count++;
  }
  CHECK_NEAR(found[0], 1141.5f, 0);
  CHECK_NEAR(found[2], 3353.5f, 0);
  CHECK_EQ(calls.count, 3);
}
