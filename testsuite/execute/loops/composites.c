// Every loop construct runs each iteration once, under every schedule.
#include "check.h"

enum { N = 777 };

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP                                                                   \
  for (int i = 0; i < n; i++)                                                  \
    runs[i]++;
#define TEST(...)                                                              \
  do {                                                                         \
    int runs[N + 1] = {0};                                                     \
    __VA_ARGS__                                                                \
    for (int i = 0; i <= N; i++)                                               \
      CHECK_EQ(runs[i], i < n);                                                \
  } while (0)
#define COMBINED(...) TEST(PRAGMA(omp target __VA_ARGS__) LOOP)

static void orphaned_for(int *runs, int n) {
#pragma omp for schedule(static, n / 100 + 1)
  LOOP
}

static void orphaned_distribute(int *runs, int n) {
#pragma omp distribute parallel for simd
  LOOP
}

static void test(int n, int chunk) {
  COMBINED(simd);
  COMBINED(simd safelen(4) if (n > 5));
  COMBINED(parallel for);
  COMBINED(parallel for simd schedule(simd : static, chunk));
  COMBINED(parallel for schedule(dynamic, chunk));
  COMBINED(parallel for schedule(guided));
  COMBINED(parallel for schedule(runtime));
  COMBINED(parallel loop);
  COMBINED(teams distribute);
  COMBINED(teams distribute simd dist_schedule(static, chunk));
  COMBINED(teams distribute parallel for schedule(auto));
  COMBINED(teams distribute parallel for simd num_teams(3) thread_limit(40)
               dist_schedule(static, 9 * chunk) schedule(static, chunk));
  COMBINED(teams loop);
  TEST(PRAGMA(omp target parallel) orphaned_for(runs, n););
  TEST(PRAGMA(omp target teams) orphaned_distribute(runs, n););
}

int main(void) {
  test(N, 5);
  test(1, 1);
  test(0, 3);
  test(-4, 3);
}
