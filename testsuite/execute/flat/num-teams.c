// num_teams sizes the grid only where a result could show it.
// TRACE: num-teams.c:10: .* grid=([4-9]|[0-9]{2,})x
// TRACE: num-teams.c:10: .* grid=1x
#include "check.h"

enum { COUNT = 20000 };

static long unseen(int teams, int threads) {
  long sum = 3;
#pragma omp target teams distribute parallel for num_teams(teams)              \
    thread_limit(threads) reduction(+ : sum)
  for (int i = 0; i < COUNT; i++)
    sum += i;
  return sum;
}

static long counted_by_a_reduction(int teams) {
  long sum = 0;
#pragma omp target teams num_teams(teams) reduction(+ : sum)
  {
    sum = 1;
#pragma omp distribute parallel for reduction(+ : sum)
    for (int i = 0; i < COUNT; i++)
      sum += 100;
  }
  return sum;
}

static int counted_by_an_effect(int teams) {
  int count = 0;
  static char marks[COUNT];
#pragma omp target teams num_teams(teams) map(count)
  {
    __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
#pragma omp distribute parallel for
    for (int i = 0; i < COUNT; i++)
      marks[i] = 1;
  }
  return count + marks[COUNT - 1];
}

int main(void) {
  CHECK_EQ(unseen(5000, 3), 3 + COUNT * (COUNT - 1L) / 2);
  CHECK_EQ(unseen(2, 64), 3 + COUNT * (COUNT - 1L) / 2);
  CHECK_EQ(unseen(1, 1), 3 + COUNT * (COUNT - 1L) / 2);
  for (int teams = 1; teams < 90; teams *= 3) {
    CHECK_EQ(counted_by_a_reduction(teams), teams + 100 * COUNT);
    CHECK_EQ(counted_by_an_effect(teams), teams + 1);
  }
}
