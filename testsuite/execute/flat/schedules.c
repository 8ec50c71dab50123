// TRACE-NOT: scheme=[^f]
#include "nests.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define SCHEDULED(name, ...)                                                   \
  NEST(name) {                                                                 \
    long last = 0, sum = 0;                                                    \
    PRAGMA(omp target teams distribute parallel for lastprivate(last)          \
           reduction(+ : sum) __VA_ARGS__)                                     \
    for (int i = 0; i < rows * length; i++) {                                  \
      last = out[i] += in[i];                                                  \
      sum += last;                                                             \
    }                                                                          \
    return rows && length ? last + sum : sum;                                  \
  }

SCHEDULED(blocks, schedule(static) dist_schedule(static) num_teams(5))
SCHEDULED(chunks, schedule(static, 3) dist_schedule(static, 100))
SCHEDULED(on_demand, schedule(dynamic, rows + 1))
SCHEDULED(shrinking, schedule(guided) num_threads(48))
SCHEDULED(from_settings, schedule(runtime) thread_limit(7))

static void owners_follow_the_clauses(void) {
  enum { COUNT = 1000 };
  int team[COUNT], thread[COUNT];
#pragma omp target teams distribute parallel for num_teams(3) num_threads(5)   \
    dist_schedule(static, 70) schedule(static, 4) map(from : team, thread)
  for (int i = 0; i < COUNT; i++) {
    team[i] = omp_get_team_num();
    thread[i] = omp_get_thread_num();
  }
  for (int i = 0; i < COUNT; i++) {
    CHECK_EQ(team[i], i / 70 % 3);
    CHECK_EQ(thread[i], i % 70 / 4 % 5);
  }
}

int main(void) {
  COMPARE(blocks);
  COMPARE(chunks);
  COMPARE(on_demand);
  COMPARE(shrinking);
  COMPARE(from_settings);
  owners_follow_the_clauses();
}
