// A pointer that is either null, or to a team's or a thread's own memory.
// LEVELS: -O2
#include "check.h"

#pragma omp declare target
__attribute__((noinline)) static int value_or(const int *pointer, int other) {
  return pointer ? *pointer : other;
}
#pragma omp end declare target

int main(void) {
  enum { THREADS = 64 };
  int found[THREADS];
#pragma omp target teams num_teams(1) thread_limit(THREADS) map(from : found)
  {
    int shared[THREADS];
#pragma omp parallel
    {
      int me = omp_get_thread_num(), own;
      int *in_team = NULL, *in_thread = NULL;
      if (me % 2) {
        in_team = &shared[me];
        *in_team = value_or(NULL, me);
      }
      if (me % 3) {
        in_thread = &own;
        *in_thread = value_or(NULL, 100 * me);
      }
      found[me] = value_or(in_team, -1) + value_or(in_thread, -1000);
      if (me % 6 == 1)
        found[me] += *in_team - *in_thread;
    }
  }
  for (int i = 0; i < THREADS; i++)
    CHECK_EQ(found[i], (i % 2 ? i : -1) + (i % 3 ? 100 * i : -1000) -
                           (i % 6 == 1 ? 99 * i : 0));
}
