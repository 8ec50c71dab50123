// Exact teams and threads, a team-local array and barriers.
// TRACE: width=1024
#include "check.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define TREE_SUM(league, threads)                                              \
  PRAGMA(omp target teams num_teams(league) thread_limit(threads) map(sums)) { \
    int tile[1024];                                                            \
    PRAGMA(omp parallel) {                                                     \
      int me = omp_get_thread_num(), team = omp_get_team_num();                \
      CHECK_EQ(omp_get_num_threads(), threads);                                \
      CHECK_EQ(omp_get_num_teams(), league);                                   \
      tile[me] = me + team;                                                    \
      for (int step = 1; step < (threads); step *= 2) {                        \
        PRAGMA(omp barrier)                                                    \
        if (me % (2 * step) == 0 && me + step < (threads))                     \
          tile[me] += tile[me + step];                                         \
      }                                                                        \
      if (me == 0)                                                             \
        sums[team] += tile[0];                                                 \
    }                                                                          \
  }                                                                            \
  check_sums(league, threads)

enum { MOST_TEAMS = 50 };
static int sums[MOST_TEAMS];

static void check_sums(int teams, int threads) {
  for (int team = 0; team < MOST_TEAMS; team++) {
    CHECK_EQ(sums[team],
             team < teams ? threads * (threads - 1) / 2 + threads * team : 0);
    sums[team] = 0;
  }
}

int main(void) {
  TREE_SUM(41, 6);
  TREE_SUM(9, 100);
  TREE_SUM(3, 1024);
  static const int counts[] = {1, 2, 31, 32, 33, 256, 257, 1000, 1024};
  for (int i = 0; i < 9; i++) {
    int threads = counts[i];
    TREE_SUM(i + 1, threads);
  }
}
