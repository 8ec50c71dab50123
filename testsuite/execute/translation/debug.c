// Line tables survive every scheme.
// FLAGS: -g
// SCHEMES: auto busy-wait if-master serial split
#include "check.h"

static __attribute__((noinline)) int row_sum(int row) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int column = 0; column < 40; column++)
    sum += row * column;
  return sum;
}

int main(void) {
  int rows[8], total = 0;
#pragma omp target teams distribute
  for (int row = 0; row < 8; row++) {
    int sum = row;
#pragma omp parallel for simd reduction(+ : sum)
    for (int column = 0; column < 40; column++)
      sum += column;
    rows[row] = sum;
  }
#pragma omp target teams distribute reduction(+ : total)
  for (int row = 0; row < 8; row++) {
    CHECK_ON_DEVICE();
    total += row_sum(row);
  }
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int row = 0; row < 8; row++)
    total += rows[row];
  CHECK_EQ(total, 28 * 780 + 8 * 780 + 28);
}
