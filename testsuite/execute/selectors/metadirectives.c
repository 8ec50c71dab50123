// A metadirective picks for the device in device code, and for the host in the
// same code run on the host.
// GCC: 15
#include "check.h"

enum { N = 64 };

static int threads_with(int offload, int is_wide) {
  int threads = 0;
#pragma omp target if (offload) map(tofrom : threads)
#pragma omp metadirective when(                                                \
        device = {kind(nohost)},                                               \
            user = {condition(is_wide)} : parallel num_threads(8))             \
    when(device = {kind(nohost)} : parallel num_threads(4))                    \
    when(device = {kind(host)} : parallel num_threads(2)) otherwise(nothing)
  {
#pragma omp atomic
    threads++;
  }
  return threads;
}

// A teams construct must be all that its region holds.
static int teams_with(int device, int *seen, int count) {
#pragma omp target device(device) map(from : seen[ : count - 1])
#pragma omp metadirective when(                                                \
        device = {arch("nvptx")} : teams distribute num_teams(4))              \
    otherwise(parallel for)
  for (int i = 0; i < count - 1; i++)
    seen[i] = omp_get_num_teams();
  return seen[count - 2];
}

#pragma omp declare target
static void fill(int *seen) {
#pragma omp metadirective when(device = {kind(gpu)} : distribute parallel for) \
                                   otherwise(simd)
  for (int i = 0; i < N; i++)
    seen[i] += 1 + omp_get_level();
}
#pragma omp end declare target

static int kind_of(int device) {
  int kind = 0;
#pragma omp metadirective when(                                                \
        target_device = {device_num(device), arch(nvptx)} : target device(     \
                device) map(tofrom : kind))                                    \
    when(target_device = {device_num(device),                                  \
                              kind(host)} : parallel num_threads(1))
  kind = 1 + omp_get_level() + 10 * !omp_is_initial_device();
  return kind;
}

int main(void) {
  CHECK_EQ(threads_with(1, 1), 8);
  CHECK_EQ(threads_with(1, 0), 4);
  CHECK_EQ(threads_with(0, 1), 2);

  int seen[N] = {0}, filled[N] = {0};
  CHECK_EQ(teams_with(0, seen, N), 4);
  CHECK_EQ(teams_with(omp_initial_device, seen, N), 1);

#pragma omp target teams
  fill(filled);
  fill(filled);
  for (int i = 0; i < N; i++)
    CHECK_EQ(filled[i], 3);

  CHECK_EQ(kind_of(0), 11);
  CHECK_EQ(kind_of(omp_initial_device), 2);
  CHECK_EQ(kind_of(omp_get_num_devices()), 2);
  CHECK_EQ(kind_of(omp_get_num_devices() + 1), 1);
}
