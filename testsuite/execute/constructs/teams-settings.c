// A device's number of teams is a bound, and a region can set it for later
// ones.
// ENV: OMP_NUM_TEAMS_DEV=5
// SCHEMES: auto
#include "check.h"

static int teams(void) {
  int count = 0;
#pragma omp target teams reduction(+ : count)
  count += omp_get_team_num() < omp_get_num_teams();
  return count;
}

int main(void) {
  CHECK_EQ(teams(), 5);
#pragma omp target
  omp_set_num_teams(3);
  CHECK_EQ(teams(), 3);
}
