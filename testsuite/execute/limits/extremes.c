/* Sizes that docs/limits.md promises, far above the usual ones. */
// LEVELS: -O2
// SCHEMES: auto serial
#include "check.h"

#define FOUR(f, x) f(x##0) f(x##1) f(x##2) f(x##3)
#define TIMES_16(f, x) FOUR(f, x##0) FOUR(f, x##1) FOUR(f, x##2) FOUR(f, x##3)
#define TIMES_64(f, x)                                                         \
  TIMES_16(f, x##0) TIMES_16(f, x##1) TIMES_16(f, x##2) TIMES_16(f, x##3)
#define TIMES_192(f, x) TIMES_64(f, x##0) TIMES_64(f, x##1) TIMES_64(f, x##2)
#define TIMES_576(f) TIMES_192(f, a) TIMES_192(f, b) TIMES_192(f, c)

#define DECLARE(name) int name = first++;
#define MIX(name) ^name
#define LOOP(name) for (int name = 0; name < 2; name++)

/* More than a kernel has parameters for. */
static void many_variables(int first) {
  TIMES_576(DECLARE)
  int mixed = 0;
#pragma omp target map(from : mixed)
  mixed = 1 TIMES_576(MIX);
  CHECK_EQ(mixed, 1 TIMES_576(MIX));
}

static void many_loops(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for collapse(16) reduction(+ : sum)
  TIMES_16(LOOP, i) sum += i00 + 2 * i33;
  CHECK_EQ(sum, 3 << 15);
}

static void count_threads(int teams, int threads, int threads_given) {
  int seen[2] = {0};
#pragma omp target teams num_teams(teams) thread_limit(threads) map(seen)
#pragma omp parallel num_threads(threads)
  if (omp_get_team_num() == teams - 1 && omp_get_thread_num() == 0) {
    seen[0] = omp_get_num_teams();
    seen[1] = omp_get_num_threads();
  }
  CHECK_EQ(seen[0], teams);
  CHECK_EQ(seen[1], threads_given);
}

static void large_team_variable(int step) {
  enum { BYTES = 4 << 20, TEAMS = 3 };
  int sum = 0;
#pragma omp target teams num_teams(TEAMS) reduction(+ : sum)
  {
    char own[BYTES];
#pragma omp parallel for
    for (int i = step - 1; i < BYTES; i += step)
      own[i] = (char)omp_get_team_num();
    for (int i = step - 1; i < BYTES; i += step)
      sum += own[i];
  }
  CHECK_EQ(sum, (0 + 1 + 2) * BYTES / step);
}

int main(int count, char **arguments) {
  many_variables(count * 1001);
  many_loops();
  count_threads(70000, 1, 1);
  count_threads(2, 5000, 1024);
  large_team_variable(count << 14);
}
