/* The routines that describe threads, teams and the device. */
// FLAGS: -Wno-deprecated-declarations
#include "check.h"

static void sequential(void) {
  int device = omp_get_default_device();
  int devices = omp_get_num_devices();
#pragma omp target
  {
    CHECK_ON_DEVICE();
    CHECK_EQ(omp_get_device_num(), device);
    CHECK_EQ(omp_get_num_devices(), devices);
    CHECK_EQ(omp_get_initial_device(), devices);
    CHECK_EQ(omp_get_num_teams(), 1);
    CHECK_EQ(omp_get_team_num(), 0);
    CHECK_EQ(omp_get_num_threads(), 1);
    CHECK_EQ(omp_get_thread_num(), 0);
    CHECK_EQ(omp_get_level(), 0);
    CHECK_EQ(omp_get_team_size(0), 1);
    CHECK_EQ(omp_get_team_size(1), -1);
    CHECK_EQ(omp_get_ancestor_thread_num(-1), -1);
    CHECK_EQ(omp_get_place_num(), -1);
    CHECK_EQ(omp_get_proc_bind(), omp_proc_bind_false);
    CHECK(!omp_in_parallel() && !omp_in_final() && !omp_get_cancellation());
    CHECK(omp_get_num_procs() >= 1);
  }
}

static void nested(void) {
  int seen[3][5] = {0};
#pragma omp target teams num_teams(3) thread_limit(7)
#pragma omp parallel num_threads(5)
  {
    int thread = omp_get_thread_num();
    CHECK_EQ(omp_get_num_teams(), 3);
    CHECK_EQ(omp_get_thread_limit(), 7);
    CHECK_EQ(omp_get_num_threads(), 5);
#pragma omp parallel num_threads(2)
    {
      CHECK_EQ(omp_get_num_threads(), 1);
      CHECK_EQ(omp_get_level(), 2);
      CHECK_EQ(omp_get_active_level(), 1);
      CHECK(omp_in_parallel());
      CHECK_EQ(omp_get_ancestor_thread_num(1), thread);
      CHECK_EQ(omp_get_ancestor_thread_num(2), 0);
      CHECK_EQ(omp_get_team_size(1), 5);
      CHECK_EQ(omp_get_team_size(2), 1);
      seen[omp_get_team_num()][thread]++;
    }
  }
  for (int i = 0; i < 15; i++)
    CHECK_EQ(seen[i / 5][i % 5], 1);
}

static void controls(void) {
#pragma omp target
  {
    int most = omp_get_max_threads();
#pragma omp parallel
    CHECK_EQ(omp_get_num_threads(), most);

    omp_set_num_threads(6);
    omp_set_dynamic(1);
    omp_set_schedule(omp_sched_guided, 3);
    CHECK_EQ(omp_get_max_threads(), 6);
#pragma omp parallel
    {
      omp_sched_t kind;
      int chunk;
      omp_get_schedule(&kind, &chunk);
      CHECK(kind == omp_sched_guided && chunk == 3 && omp_get_dynamic());
      CHECK_EQ(omp_get_num_threads(), 6);
      omp_set_num_threads(2);
    }
    CHECK_EQ(omp_get_max_threads(), 6);

    omp_set_max_active_levels(0);
#pragma omp parallel num_threads(4)
    CHECK(omp_get_num_threads() == 1 && !omp_in_parallel());
    omp_set_max_active_levels(9);
    CHECK_EQ(omp_get_max_active_levels(), omp_get_supported_active_levels());
  }
}

/* A region with no parallel construct speaks for those that have one. */
static void limits(int limit) {
  int most = 0;
  int threads = 0;
#pragma omp target map(from : most)
  most = omp_get_max_threads();
#pragma omp target parallel map(threads) reduction(max : threads)
  threads = omp_get_num_threads();
  CHECK(threads <= most);
#pragma omp target thread_limit(limit)
#pragma omp parallel
  CHECK(omp_get_num_threads() <= limit && omp_get_thread_limit() == limit);
#pragma omp target thread_limit(limit)
#pragma omp teams num_teams(2)
#pragma omp parallel
  CHECK(omp_get_num_threads() <= limit && omp_get_thread_limit() == limit);
}

static void clock_advances(void) {
#pragma omp target
  {
    double start = omp_get_wtime();
    while (omp_get_wtime() - start < 1e-3)
      continue;
    CHECK(omp_get_wtick() > 0 && omp_get_wtime() - start < 30);
  }
}

int main(void) {
  sequential();
  nested();
  controls();
  limits(5);
  clock_advances();
}
