// Metadirectives and dispatch in templates, which GCC settles as it
// instantiates them.
// GCC: 15
// FLAGS: -std=c++20
#include "check.h"

static int on_device(const int *pointer) {
  int value = 0;
#pragma omp target is_device_ptr(pointer) map(from : value)
  value = *pointer + 100;
  return value;
}
#pragma omp declare variant(on_device)                                         \
    match(construct = {dispatch}, target_device = {kind(nohost)})              \
    adjust_args(need_device_ptr : pointer)
static int fetch(const int *pointer) { return *pointer; }

template <typename T> T sum_to(T count) {
  T sum = 0;
#pragma omp metadirective when(                                                \
        target_device = {kind(gpu)} : target teams distribute                  \
            parallel for reduction(+ : sum))                                   \
        otherwise(parallel for reduction(+ : sum))
  for (T i = 0; i < count; i++)
    sum += i * !omp_is_initial_device();
  return sum;
}

template <typename T> T teams_with(bool offload) {
  T teams = 0;
#pragma omp target if (offload) map(tofrom : teams)
#pragma omp metadirective when(device = {kind(nohost)} : teams num_teams(3)    \
                                   reduction(+ : teams))
  teams += 1;
  return teams;
}

int main() {
  CHECK_EQ(sum_to(10L), 45);
  CHECK_EQ(teams_with<int>(true), 3);
  CHECK_EQ(teams_with<int>(false), 1);

  int value = 5, fetched = 0;
#pragma omp target data map(to : value)
  {
#pragma omp dispatch
    fetched = fetch(&value);
  }
  CHECK_EQ(fetched, 105);

  omp_set_default_device(omp_initial_device);
  CHECK_EQ(sum_to(10L), 0);
}
