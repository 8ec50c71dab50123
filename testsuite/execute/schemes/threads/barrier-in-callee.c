// Part of a warp meets at barriers in a function that cannot be inlined, while
// the rest of it sits the region out.
#include "check.h"

#pragma omp declare target
static int tree_sum(int *tile, int step, int threads) {
  if (step >= threads)
    return omp_get_thread_num() ? 0 : tile[0];
#pragma omp barrier
  int me = omp_get_thread_num();
  if (me % (2 * step) == 0 && me + step < threads)
    tile[me] += tile[me + step];
  int sum = tree_sum(tile, step * 2, threads);
  CHECK(sum >= 0);
  return sum;
}
#pragma omp end declare target

int main(void) {
  static const int counts[] = {2, 5, 31, 33, 70, 128};
  for (int i = 0; i < 6; i++) {
    int threads = counts[i], sums[2];
#pragma omp target teams num_teams(2) thread_limit(128) map(from : sums)
    {
      int tile[128];
#pragma omp parallel
      tile[omp_get_thread_num()] = omp_get_thread_num();
#pragma omp parallel num_threads(threads)
      {
        int sum = tree_sum(tile, 1, threads);
#pragma omp master
        sums[omp_get_team_num()] = sum;
      }
    }
    CHECK_EQ(sums[0], threads * (threads - 1) / 2);
    CHECK_EQ(sums[1], sums[0]);
  }
}
