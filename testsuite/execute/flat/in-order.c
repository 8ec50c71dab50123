// A loop whose clauses leave it one thread may depend on its own order.
#include "nests.h"

NEST(one_team_of_one) {
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(1)
  for (int i = 1; i < rows * length; i++)
    out[i] = out[i - 1] / 2 + in[i];
  return 0;
}

NEST(one_thread) {
#pragma omp target parallel for num_threads(1)
  for (int i = 1; i < rows * length; i++)
    out[i] = out[i - 1] / 2 + in[i];
  return 0;
}

NEST(within_chunks) {
#pragma omp target parallel for schedule(static, 7)
  for (int i = 0; i < rows * length; i++)
    out[i] += i % 7 ? out[i - 1] : in[i];
  return 0;
}

NEST(false_condition) {
#pragma omp target parallel for if (parallel : rows < 0) collapse(2)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < length; j++)
      out[i * length + j + 1] = out[i * length + j] / 2 + in[j];
  return 0;
}

NEST(one_at_launch) {
  int one = rows >= 0;
#pragma omp target teams distribute parallel for num_teams(one) num_threads(one)
  for (int i = 1; i < rows * length; i++)
    out[i] = out[i - 1] / 2 + in[i];
  return 0;
}

NEST(one_team) {
#pragma omp target teams distribute num_teams(1)
  for (int i = 1; i < rows * length; i++)
    out[i] = out[i - 1] / 2 + in[i];
  return 0;
}

int main(void) {
  COMPARE(one_team_of_one);
  COMPARE(one_thread);
  COMPARE(within_chunks);
  COMPARE(false_condition);
  COMPARE_AT(false_condition, 127, 61);
  COMPARE(one_at_launch);
  COMPARE(one_team);
}
