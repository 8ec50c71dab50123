// A batch issues a guarded load early only where its iteration would make it.
#include "nests.h"

static const long far_away = 1L << 40;

NEST(at_the_edges) {
  int count = rows * length;
  long jump = far_away;
#pragma omp target teams distribute parallel for
  for (int i = -3; i < count + 3; i++)
    if (i >= 0 && i < count)
      out[i] = i % 5 ? in[i] - in[i - 1 + jump * (i % 5 == 0)] : in[i] * 3;
  return 0;
}

NEST(by_loaded_values) {
  long jump = far_away, sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < rows * length; i++) {
    long divisor = in[i] % 3;
    if (divisor > 0)
      sum += in[i / divisor + jump * (divisor < 0)];
    else if (out[i] > 4)
      out[i] = in[out[i] + jump * (out[i] <= 4)];
  }
  return sum;
}

NEST(optional_array) {
  const long *extra = rows % 2 ? in : NULL;
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < length; j++) {
      if (i == j)
        continue;
      out[i * length + j] += extra ? extra[j] : in[i];
    }
  return 0;
}

NEST(after_a_store) {
  long *same = out;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rows * length; i++) {
    if (i % 3)
      out[i] = in[i];
    if (i % 2)
      same[i] *= 2;
  }
  return 0;
}

NEST(in_a_team) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
#pragma omp parallel for
    for (int j = start[i]; j < start[i + 1]; j++)
      out[j] = j + 1 < start[i + 1] ? in[j + 1] - in[j] : in[j] + out[j];
  }
  return 0;
}

int main(void) {
  COMPARE(at_the_edges);
  COMPARE(by_loaded_values);
  COMPARE(optional_array);
  COMPARE(after_a_store);
  COMPARE(in_a_team);
}
