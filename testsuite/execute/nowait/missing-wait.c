/* Constructs that run at once follow those with nowait that use their data,
   although this program does not ask for that. */
// LEVELS: -O2
#include "check.h"

enum { COUNT = 3000, ROUNDS = 20 };

static void add(int *cells, int amount) {
#pragma omp target teams distribute parallel for nowait
  for (int i = 0; i < COUNT; i++)
    cells[i] += amount;
}

static void rounds(void) {
  int *cells = calloc(COUNT, sizeof *cells), wanted = 0;
  for (int round = 0; round < ROUNDS; round++) {
#pragma omp target data map(cells[ : COUNT])
    {
      add(cells, 1);
#pragma omp target teams distribute parallel for
      for (int i = 0; i < COUNT; i++)
        cells[i] ^= 5;
      add(cells, 2);
#pragma omp target update from(cells[ : COUNT])
      wanted = ((wanted + 1) ^ 5) + 2;
      CHECK_EQ(cells[COUNT - 1], wanted);
      add(cells, 3);
    }
    CHECK_EQ(cells[COUNT - 1], wanted += 3);
#pragma omp target enter data map(to : cells[ : COUNT])
    add(cells, 4);
#pragma omp target exit data map(from : cells[ : COUNT])
    CHECK_EQ(cells[COUNT - 1], wanted += 4);
  }
  free(cells);
}

int main(void) {
  rounds();
#pragma omp parallel num_threads(2)
  rounds();
}
