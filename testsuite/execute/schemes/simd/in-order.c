// Clauses and constructs that keep a simd loop's iterations in order.
// FLAGS: -fheddle-width=8
#include "nests.h"

NEST(false_condition) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long *row = out + i * length;
    int gap = 1 + i % 2 * (length / 2);
#pragma omp simd if (simd : gap > 1)
    for (int j = gap; j < length; j++)
      row[j] += row[j - gap];
  }
  return 0;
}

NEST(ordered) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rows; i++) {
    long *row = out + i * length;
#pragma omp simd
    for (int j = 1; j < length; j++) {
#pragma omp ordered simd
      row[j] += row[j - 1];
    }
  }
  return 0;
}

NEST(scanned) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long sum = i;
#pragma omp simd reduction(inscan, + : sum)
    for (int j = 0; j < length; j++) {
      sum += in[j];
#pragma omp scan inclusive(sum)
      out[i * length + j] = sum;
    }
    ROW(i) = sum;
  }
  return 0;
}

NEST(last_that_qualifies) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long found = -1;
#pragma omp simd lastprivate(conditional : found)
    for (int j = 0; j < length; j++)
      if (in[i + j] % 5 == 0)
        found = j;
    ROW(i) = found;
  }
  return 0;
}

int main(void) {
  COMPARE_AT(false_condition, 5, 71);
  COMPARE_AT(ordered, 5, 71);
  COMPARE_AT(scanned, 5, 71);
  COMPARE_AT(last_that_qualifies, 5, 71);
}
