// Reductions within a team and across teams.
// SCHEMES: serial if-master busy-wait split dynamic
#include "nests.h"

NEST(both_levels) {
  long total = 9, highest = -5000;
#pragma omp target teams distribute reduction(+ : total)                       \
    reduction(max : highest)
  for (int i = 0; i < rows; i++) {
    long sum = i;
    int bins[3] = {1, 2, 3};
#pragma omp parallel for reduction(+ : sum, bins) reduction(max : highest)
    for (int j = start[i]; j < start[i + 1]; j++) {
      sum += in[j];
      bins[j % 3] += j;
      highest = in[j] + i > highest ? in[j] + i : highest;
    }
    ROW(i) = sum + bins[0] - bins[2];
    total += sum * (i % 3);
  }
  return total * 10000 + highest;
}

NEST(into_memory) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
#pragma omp parallel for reduction(+ : out[i : 1])
    for (int j = 0; j < length; j++)
      out[i] += in[i + j];
    ROW(i) = out[i];
  }
  return 0;
}

NEST(rounding) {
  double total = 0;
#pragma omp target teams distribute reduction(+ : total)
  for (int i = 0; i < rows; i++) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = start[i]; j < start[i + 1]; j++)
      sum += (in[j] + 1001) / 3.0F;
    ROW(i) = bits_of(sum);
    total += sum / 7.0;
  }
  double exact = 0;
  for (int j = 0; j < start[rows]; j++)
    exact += in[j] + 1001;
  CHECK_NEAR(total, exact / 21, 1e-3);
  return bits_of(total);
}

int main(void) {
  COMPARE(both_levels);
  COMPARE(into_memory);
  REPEAT(rounding);
}
