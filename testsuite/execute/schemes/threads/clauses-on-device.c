// A kernel counts on its launch for the teams and threads only if the host is
// sure of them.
// TRACE: clauses-on-device.c:8: .* grid=70x1x1 block=33x
#include "check.h"

static int count_members(int teams, int limit, int wanted) {
  int members = 0;
#pragma omp target teams num_teams(teams) thread_limit(limit) map(members)
#pragma omp parallel num_threads(wanted)
  {
#pragma omp barrier
#pragma omp atomic
    members += omp_get_num_teams() == teams;
  }
  return members;
}

static int count_with_stale_clauses(void) {
  int members = 0, shape[2] = {2, 96};
#pragma omp target data map(to : shape)
  {
    int real[2] = {5, 40}, device = omp_get_default_device();
    int *there = shape;
#pragma omp target data use_device_ptr(there)
    omp_target_memcpy(there, real, sizeof real, 0, 0, device,
                      omp_get_initial_device());
#pragma omp target map(members)
#pragma omp teams num_teams(shape[0]) thread_limit(shape[1])
#pragma omp parallel
    {
#pragma omp barrier
#pragma omp atomic
      members++;
    }
  }
  return members;
}

int main(void) {
  CHECK_EQ(count_members(3, 100, 7), 3 * 7);
  CHECK_EQ(count_members(70, 33, 300), 70 * 33);
  CHECK_EQ(count_members(2, 2000, 300), 2 * 300);
  CHECK_EQ(count_with_stale_clauses(), 5 * 40);
}
