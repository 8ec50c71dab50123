/* Wavefronts: each cell needs the one above it and the one to its left. */
#include "check.h"

enum { ROWS = 23, COLUMNS = 9, LOOPS = 5 };

#define PRAGMA(text) _Pragma(#text)
#define WAVEFRONT(grid, type, ...)                                             \
  PRAGMA(omp for ordered(2) nowait __VA_ARGS__)                                \
  for (type i = 1; i < rows; i++)                                              \
    for (type j = 1; j < COLUMNS; j++) {                                       \
      PRAGMA(omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1))      \
      unsigned sum = grid[i - 1][j] + 3 * grid[i][j - 1] + 1;                  \
      PRAGMA(omp taskyield)                                                    \
      grid[i][j] = sum;                                                        \
      PRAGMA(omp ordered depend(source))                                       \
    }

static void run(int threads, unsigned long long rows) {
  unsigned grids[LOOPS][ROWS][COLUMNS] = {0}, want[ROWS][COLUMNS] = {0};
#pragma omp target parallel num_threads(threads)
  {
    CHECK_ON_DEVICE();
    WAVEFRONT(grids[0], unsigned, schedule(static))
    WAVEFRONT(grids[1], unsigned, schedule(dynamic, 2))
    WAVEFRONT(grids[2], unsigned, collapse(2) schedule(guided))
    WAVEFRONT(grids[3], unsigned long long, schedule(static, 1))
    WAVEFRONT(grids[4], unsigned long long, schedule(runtime))
  }
  for (unsigned i = 1; i < rows; i++)
    for (int j = 1; j < COLUMNS; j++) {
      want[i][j] = want[i - 1][j] + 3 * want[i][j - 1] + 1;
      for (int loop = 0; loop < LOOPS; loop++)
        CHECK_EQ(grids[loop][i][j], want[i][j]);
    }
}

int main(void) {
  run(1, ROWS);
  run(5, ROWS);
  run(5, 1);
  run(40, ROWS);
}
