// Two static loops give a thread the same iterations, wherever they are.
// SCHEMES: if-master
#include "nests.h"

static long add_up(long *row, int length, int again) {
  long sum = again ? add_up(row, length, again - 1) % 1000 * 3 : 0;
#pragma omp for schedule(static) nowait
  for (int j = 0; j < length; j++)
    row[j] *= 3;
  return sum + (again ? add_up(row, 0, again - 1) : 0);
}

static void fill(const long *in, long *row, int length, int again) {
#pragma omp parallel
  {
#pragma omp for schedule(static) nowait
    for (int j = 0; j < length; j++)
      row[j] = in[j];
    add_up(row, length, again);
  }
}

NEST(without_waiting) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++)
    fill(in, out + i * length, length, i % 2);
  return 0;
}

int main(void) { COMPARE_AT(without_waiting, 3, 1000); }
