/* Task reductions on each construct that can have them. */
#include "check.h"

enum { THREADS = 5, N = 20, SUM = N * (N - 1) / 2 };

#pragma omp declare target
static void add_in_task(int *total, int value) {
#pragma omp task in_reduction(+ : total[ : 1])
  {
    total[0] += value;
#pragma omp task in_reduction(+ : total[ : 1])
    total[0] += 1000;
  }
}
#pragma omp end declare target

static void groups(int none) {
  int sum = 0, product = 1, looped = 0;
#pragma omp target parallel num_threads(THREADS) map(sum, product, looped)
#pragma omp masked filter(2)
  {
    CHECK_ON_DEVICE();
#pragma omp taskgroup task_reduction(+ : sum)
    {
#pragma omp taskgroup task_reduction(* : product)
      for (int i = 1; i <= 5; i++)
#pragma omp task in_reduction(+ : sum) in_reduction(* : product)
        sum += i, product *= i;
      add_in_task(&sum, 7);
    }
#pragma omp taskloop reduction(+ : looped) grainsize(3)
    for (int i = 0; i < N; i++)
      looped += i;
#pragma omp taskloop reduction(+ : looped)
    for (int i = 0; i < none; i++)
      looped++;
  }
  CHECK_EQ(sum, 1022);
  CHECK_EQ(product, 120);
  CHECK_EQ(looped, SUM);
}

static void worksharing(void) {
  int looped = 0, sectioned = 0, scoped = 0;
#pragma omp target parallel num_threads(THREADS) map(looped, sectioned, scoped)
#pragma omp scope reduction(task, + : scoped)
  {
#pragma omp for reduction(task, + : looped)
    for (int i = 0; i < N; i++)
      add_in_task(&looped, i);
    CHECK_EQ(looped, SUM + 1000 * N);
#pragma omp sections reduction(task, + : sectioned)
    {
      add_in_task(&sectioned, 1);
#pragma omp section
      sectioned += 2;
    }
    add_in_task(&scoped, 1);
  }
  CHECK_EQ(sectioned, 1003);
  CHECK_EQ(scoped, 1001 * THREADS);
}

static void parallel(void) {
  int sum = 0;
#pragma omp target map(sum)
#pragma omp parallel num_threads(THREADS) reduction(task, + : sum)
  {
    sum++;
    add_in_task(&sum, 10);
  }
  CHECK_EQ(sum, 1011 * THREADS);
}

int main(void) {
  groups(0);
  worksharing();
  parallel();
}
