// Windows share a block's memory with reductions and with a team's variables.
// SCHEMES: auto serial if-master busy-wait split dynamic
// TRACE: windows=
// TRACE: windows=
#include "check.h"

enum { ROWS = 40, LENGTH = 5000, BINS = 50 };

#pragma omp declare target
static const short squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};
#pragma omp end declare target

int main(void) {
  long *sums = calloc(ROWS, sizeof *sums), total = 0;
  int *count = calloc(BINS, sizeof *count);
#pragma omp target enter data map(to : count[0 : BINS])
#pragma omp target teams distribute map(from : sums[0 : ROWS])                 \
    reduction(+ : total)
  for (int i = 0; i < ROWS; i++) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < LENGTH; j++) {
      sum += squares[(i + j) % 8] + i;
#pragma omp atomic
      count[j % BINS]++;
    }
    sums[i] = sum;
    total += sum;
  }
  for (int i = 0; i < ROWS; i++) {
    CHECK_EQ(sums[i], LENGTH / 8 * 140 + LENGTH * i);
    total -= sums[i];
  }
  CHECK_EQ(total, 0);

  /* One team, which may span the grid. */
#pragma omp target
  for (int step = 0; step < 3; step++) {
#pragma omp parallel for
    for (int j = 0; j < ROWS * LENGTH; j++) {
#pragma omp atomic
      count[j % BINS] += step;
    }
  }
#pragma omp target exit data map(from : count[0 : BINS])
  for (int b = 0; b < BINS; b++)
    CHECK_EQ(count[b], 4 * ROWS * LENGTH / BINS);
}
