/* Loops that need memory which their threads share, and triangular loops. */
#include "check.h"

enum { N = 301 };

static void scans(int threads) {
  int inclusive[N], exclusive[N], sum = 0, other = 0;
#pragma omp target parallel num_threads(threads) map(sum, other)
  {
    CHECK_ON_DEVICE();
#pragma omp for reduction(inscan, + : sum) nowait
    for (int i = 0; i < N; i++) {
      sum += i;
#pragma omp scan inclusive(sum)
      inclusive[i] = sum;
    }
#pragma omp for simd reduction(inscan, + : other)
    for (int i = 0; i < N; i++) {
      exclusive[i] = other;
#pragma omp scan exclusive(other)
      other += i;
    }
  }
  for (int i = 0; i < N; i++) {
    CHECK_EQ(inclusive[i], i * (i + 1) / 2);
    CHECK_EQ(exclusive[i], i * (i - 1) / 2);
  }
  CHECK(sum == N * (N - 1) / 2 && other == sum);
}

static void conditional_lastprivate(int threads) {
  int first = -1, second = -1;
#pragma omp target parallel num_threads(threads) map(first, second)
  {
#pragma omp for lastprivate(conditional : first) nowait
    for (int i = 0; i < N; i++)
      if (i % 70 == 3)
        first = i;
#pragma omp for lastprivate(conditional : second) schedule(dynamic, 4)
    for (int i = N; i > 0; i--)
      if (i % 70 == 33)
        second = i;
  }
  CHECK_EQ(first, 283);
  CHECK_EQ(second, 33);
}

static void triangle(int threads) {
  int visits[20][20] = {0};
#pragma omp target parallel for num_threads(threads) collapse(2)
  for (int i = 0; i < 20; i++)
    for (int j = 0; j <= i; j++)
      visits[i][j]++;
  for (int i = 0; i < 20; i++)
    for (int j = 0; j < 20; j++)
      CHECK_EQ(visits[i][j], j <= i);
}

int main(void) {
  static const int counts[] = {1, 6, 70};
  for (int i = 0; i < 3; i++) {
    scans(counts[i]);
    conditional_lastprivate(counts[i]);
    triangle(counts[i]);
  }
}
