/* Tasks, their dependences and data, and taskloop. */
#include "check.h"

#include <limits.h>

#pragma omp declare target
static int fibonacci(int n) {
  if (n < 2)
    return n;
  int left, right;
#pragma omp task shared(left) final(n < 5)
  {
    CHECK(n >= 5 || omp_in_final());
    left = fibonacci(n - 1);
  }
#pragma omp task shared(right)
  right = fibonacci(n - 2);
#pragma omp taskwait
  return left + right;
}
#pragma omp end declare target

static void recursion(void) {
  int result = 0;
#pragma omp target parallel num_threads(4) map(result)
#pragma omp single
  {
    CHECK_ON_DEVICE();
    result = fibonacci(10);
    CHECK(!omp_in_final());
  }
  CHECK_EQ(result, 55);
}

static void dependences(void) {
  int value = 1;
#pragma omp target parallel num_threads(3) map(value)
#pragma omp single
  {
#pragma omp task depend(inout : value)
    value += 2;
#pragma omp task depend(inout : value)
    value *= 5;
#pragma omp taskwait depend(in : value)
    CHECK_EQ(value, 15);
  }
}

/* A task has its own copy of an array, and of the control variables. */
static void own_data(int n) {
  int sum = 0;
#pragma omp target map(sum)
  {
    int values[n];
    for (int i = 0; i < n; i++)
      values[i] = i;
    omp_set_num_threads(3);
#pragma omp task firstprivate(values) shared(sum)
    {
      omp_set_num_threads(n);
#pragma omp parallel reduction(+ : sum)
      sum += values[omp_get_thread_num()]++;
    }
#pragma omp taskwait
    CHECK_EQ(values[n - 1], n - 1);
    CHECK_EQ(omp_get_max_threads(), 3);
  }
  CHECK_EQ(sum, n * (n - 1) / 2);
}

enum { N = 23 };

/* Notes each iteration's place in its task, and checks the tasks' lengths. */
#define PRAGMA(text) _Pragma(#text)
#define TASKLOOP(clause, want_tasks, shortest, longest)                        \
  do {                                                                         \
    int places[N], count[1] = {0}, tasks = 0;                                  \
    PRAGMA(omp taskloop clause firstprivate(count) shared(places))             \
    for (int i = 2 * N; i > 0; i -= 2)                                         \
      places[N - i / 2] = ++count[0];                                          \
    for (int i = 0; i < N; i++)                                                \
      if (i == N - 1 || places[i + 1] == 1) {                                  \
        tasks++;                                                               \
        CHECK(places[i] >= (shortest) && places[i] <= (longest));              \
      }                                                                        \
    CHECK_EQ(tasks, want_tasks);                                               \
  } while (0)

static void taskloops(int none) {
  unsigned long long high = ULLONG_MAX - 50, last = 0;
#pragma omp target map(last)
  {
    TASKLOOP(grainsize(5), 4, 5, 9);
    TASKLOOP(grainsize(strict : 5), 5, 3, 5);
    TASKLOOP(grainsize(99), 1, N, N);
    TASKLOOP(num_tasks(4), 4, 5, 6);
    TASKLOOP(num_tasks(99), N, 1, 1);
#pragma omp taskloop
    for (int i = 0; i < none; i++)
      CHECK(0);
#pragma omp taskloop lastprivate(last) num_tasks(3)
    for (unsigned long long i = high; i < high + 20; i += 3)
      last = i;
  }
  CHECK(last == high + 18);
}

int main(void) {
  recursion();
  dependences();
  own_data(9);
  taskloops(0);
}
