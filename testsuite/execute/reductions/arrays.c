// Whole arrays and sections; elements outside a section keep their values.
#include "check.h"

static void whole(int offload) {
  int bins[3][4] = {{100}};
#pragma omp target teams distribute parallel for if (target : offload)         \
    reduction(+ : bins)
  for (int i = 0; i < 240; i++)
    bins[i % 3][i % 4]++;
  for (int i = 0; i < 12; i++)
    CHECK_EQ(bins[i / 4][i % 4], i ? 20 : 120);
}

static void section(double *values, int first, int length) {
  int count = 0;
#pragma omp target teams distribute parallel for num_teams(2)                  \
    reduction(max : values[first : length]) reduction(+ : count)
  for (int i = 0; i < 100; i++) {
    double *value = &values[first + i % length];
    *value = i > *value ? i : *value;
    count++;
  }
  CHECK_EQ(count, 100);
}

static void in_lanes(int first) {
#pragma omp target
  {
    int bins[6] = {1, 1, 1, 1, 1, 1};
#pragma omp simd reduction(+ : bins[first : 2])
    for (int i = 0; i < 50; i++)
      bins[first + i % 2]++;
    for (int i = 0; i < 6; i++)
      CHECK_EQ(bins[i], i == first || i == first + 1 ? 26 : 1);
  }
}

static void variable_length(int n) {
  long bins[n];
  for (int i = 0; i < n; i++)
    bins[i] = i;
#pragma omp target parallel for reduction(+ : bins)
  for (int i = 0; i < 10 * n; i++)
    bins[i % n] += 2;
  for (int i = 0; i < n; i++)
    CHECK_EQ(bins[i], i + 20);
}

int main(void) {
  whole(1);
  whole(0);
  double values[8] = {0, 0, 0, 500};
  section(values, 2, 4);
  const double want[8] = {0, 0, 96, 500, 98, 99};
  for (int i = 0; i < 8; i++)
    CHECK(values[i] == want[i]);
  in_lanes(3);
  variable_length(7);
}
