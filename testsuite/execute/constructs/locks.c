/* Mutual exclusion among lanes of a warp, warps and teams. Each holder yields
   in the middle of its update, so a broken lock loses counts. */
#include "check.h"

enum { TEAMS = 3, THREADS = 40 };

#pragma omp declare target
static void slow_increment(volatile int *counter) {
  int old = *counter;
#pragma omp taskyield
  *counter = old + 1;
}
#pragma omp end declare target

static void exclusion(void) {
  int counts[5] = {0};
  omp_lock_t locks[2];
  omp_nest_lock_t nest;
#pragma omp target data map(alloc : locks, nest)
  {
#pragma omp target
    {
      omp_init_lock(&locks[0]);
      omp_init_lock(&locks[1]);
      omp_init_nest_lock(&nest);
    }
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS)
#pragma omp parallel num_threads(THREADS)
    {
      CHECK_ON_DEVICE();
#pragma omp critical
      {
        slow_increment(&counts[0]);
#pragma omp critical(inner)
        slow_increment(&counts[1]);
      }
      omp_set_lock(&locks[0]);
      slow_increment(&counts[2]);
      omp_unset_lock(&locks[0]);

      while (!omp_test_lock(&locks[1]))
        continue;
      slow_increment(&counts[3]);
      omp_unset_lock(&locks[1]);

      omp_set_nest_lock(&nest);
      CHECK_EQ(omp_test_nest_lock(&nest), 2);
      omp_unset_nest_lock(&nest);
      slow_increment(&counts[4]);
      omp_unset_nest_lock(&nest);
    }
  }
  for (int i = 0; i < 5; i++)
    CHECK_EQ(counts[i], TEAMS * THREADS);
}

static void tasks_own_locks(void) {
#pragma omp target
  {
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
    omp_set_nest_lock(&lock);
#pragma omp task shared(lock) if (0)
    CHECK_EQ(omp_test_nest_lock(&lock), 0);
#pragma omp parallel num_threads(2)
    CHECK_EQ(omp_test_nest_lock(&lock), 0);
    CHECK_EQ(omp_test_nest_lock(&lock), 2);
    omp_unset_nest_lock(&lock);
    omp_unset_nest_lock(&lock);
    omp_destroy_nest_lock(&lock);
  }
}

int main(void) {
  exclusion();
  tasks_own_locks();
}
