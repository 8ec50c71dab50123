// ENV: OMP_CANCELLATION=true OMP_MAX_TASK_PRIORITY=7
// LEVELS: -O2
// SCHEMES: auto busy-wait
#include <stdbool.h>

#include "check.h"

enum { THREADS = 40, ENDLESS = 1 << 30 };

/* Only a cancellation ends these loops in time. */
static void cancel_worksharing(void) {
  int found = -1;
  int after = 0;
  int sum = 0;
#pragma omp target parallel num_threads(THREADS) map(found, after, sum)
  for (int round = 0; round < 2; round++) {
#pragma omp for schedule(dynamic, 3)
    for (int i = 0; i < ENDLESS; i++) {
      if (i == 77 + round) {
        found = i;
#pragma omp cancel for
      }
#pragma omp cancellation point for
    }
#pragma omp sections
    {
#pragma omp section
      for (;;) {
#pragma omp cancellation point sections
      }
#pragma omp section
      {
#pragma omp cancel sections
      }
    }
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < 100; i++) {
#pragma omp cancel for if (i < 0)
      sum += i;
    }
#pragma omp atomic
    after++;
  }
  CHECK_EQ(found, 78);
  CHECK_EQ(sum, 2 * 4950);
  CHECK_EQ(after, 2 * THREADS);
}

/* Thread 5 cancels at stage LAST, while the others are at any point. */
static void cancel_parallel(int last) {
  int stages[3] = {0};
  int sum = 0;
  int finished = 0;
#pragma omp target teams num_teams(1) map(stages, sum, finished)
#pragma omp parallel num_threads(THREADS) reduction(+ : finished)
  {
    bool cancels = omp_get_thread_num() == 5;
#pragma omp cancel parallel if (cancels && last == 0)
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < 100; i++)
      sum += i;
#pragma omp atomic
    stages[0]++;
#pragma omp barrier
#pragma omp cancel parallel if (cancels && last == 1)
    int value = 0;
#pragma omp single copyprivate(value)
    value = 1;
#pragma omp atomic
    stages[1] += value;
#pragma omp barrier
#pragma omp cancel parallel if (cancels && last == 2)
    while (last == 2) {
#pragma omp cancellation point parallel
    }
#pragma omp atomic
    stages[2]++;
    finished++;
#pragma omp barrier
#pragma omp cancel parallel if (cancels && last == 3)
  }
  for (int stage = 0; stage < 3; stage++)
    CHECK_EQ(stages[stage], stage < last ? THREADS : 0);
  CHECK(last == 0 || sum == 4950);
  CHECK(last < 4 || finished == THREADS);
}

static void wait_in_callee(int way, int *sum) {
  int value = 0;
  if (way == 0) {
#pragma omp barrier
  } else if (way == 1) {
#pragma omp for reduction(+ : sum[0 : 1])
    for (int i = 0; i < 100; i++)
      sum[0] += i;
  } else {
#pragma omp single copyprivate(value)
    value = 1;
  }
}

static void cancel_around_callee(int way, bool cancels) {
  int sum = 0;
  int after = 0;
#pragma omp target parallel num_threads(THREADS) map(sum, after)
  {
#pragma omp cancel parallel if (cancels && omp_get_thread_num() == 0)
    wait_in_callee(way, &sum);
#pragma omp atomic
    after++;
  }
  CHECK_EQ(after, cancels ? 0 : THREADS);
  CHECK_EQ(sum, way == 1 && !cancels ? 4950 : 0);
}

static void cancel_tasks(void) {
  int ran = 0;
#pragma omp target map(ran)
  {
    CHECK(omp_get_cancellation());
    CHECK_EQ(omp_get_max_task_priority(), 7);
#pragma omp taskgroup
    for (int i = 0; i < 10; i++)
#pragma omp task shared(ran)
    {
#pragma omp cancel taskgroup if (i == 3)
      ran++;
    }
#pragma omp taskloop grainsize(1) shared(ran)
    for (int i = 0; i < 10; i++) {
#pragma omp cancel taskgroup if (i == 2)
      ran += 100;
    }
  }
  CHECK_EQ(ran, 203);
}

int main(void) {
  cancel_worksharing();
  for (int last = 0; last <= 4; last++)
    cancel_parallel(last);
  for (int round = 0; round < 6; round++)
    cancel_around_callee(round / 2, round % 2);
  cancel_tasks();
}
