// Several regions in a row, in loops and under conditions.
// SCHEMES: serial if-master busy-wait split
#include "nests.h"

NEST(in_a_row) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long *row = out + i * length, sum = 0;
#pragma omp parallel for
    for (int j = 0; j < length; j++)
      row[j] = in[j] + i;
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < length; j++)
      sum += row[length - 1 - j] * (j % 3);
#pragma omp parallel for
    for (int j = 0; j < length; j++)
      row[j] -= sum;
  }
  return 0;
}

NEST(divergent) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    if (i % 5 == 3)
      continue;
    for (int round = 0; round <= i % 3; round++) {
      long odd = 0;
#pragma omp parallel for reduction(+ : odd)
      for (int j = start[i]; j < start[i + 1]; j++)
        odd += (out[j] += in[j + round]) & 1;
      if (odd % 4 == 1)
        break;
      if (odd % 2 == 0) {
#pragma omp parallel for if (i % 4)
        for (int j = start[i + 1] - 1; j >= start[i]; j--)
          out[j] += odd;
      }
      ROW(i) += odd;
    }
  }
  return 0;
}

int main(void) {
  COMPARE(in_a_row);
  COMPARE(divergent);
}
