// Collapsed loops and loops over pointers, with their variables' last values.
#include "check.h"

static void collapse(int rows, int columns) {
  int cell[6][9][4] = {0};
  int i = -1;
  unsigned char j = 99;
  long k = -1;
#pragma omp target teams distribute parallel for simd collapse(3)              \
    lastprivate(i, j, k)
  for (i = 0; i < rows; i++)
    for (j = columns; j > 0; j -= 2)
      for (k = 3; k >= 0; k--)
        cell[i][j - 1][k] += 100 * i + 10 * j + k;

  for (int x = 0; x < 6; x++)
    for (int y = 1; y <= 9; y++)
      for (int z = 0; z < 4; z++)
        CHECK_EQ(cell[x][y - 1][z], x < rows && y <= columns && y % 2 == 0
                                        ? 100 * x + 10 * y + z
                                        : 0);
  if (rows && columns)
    CHECK(i == rows && j == 0 && k == -1);
}

static void pointers(void) {
  double row[100] = {0};
  long end = 0;
#pragma omp target map(tofrom : end)
  {
    double *p;
#pragma omp parallel for lastprivate(p)
    for (p = row + 99; p > row + 3; p -= 3)
      *p += 1;
    end = p - row;
#pragma omp parallel for
    for (p = row; p != row + 10; p++)
      *p += 2;
  }
  CHECK_EQ(end, 3);
  for (int i = 0; i < 100; i++)
    CHECK_EQ(row[i], (i > 3 && i % 3 == 0) + 2 * (i < 10));
}

static void record(const int *index, int *seen) { seen[*index]++; }

static void variable_in_memory(void) {
  int seen[40] = {0};
  int i;
#pragma omp target teams distribute parallel for lastprivate(i)
  for (i = 0; i < 40; i += 2)
    record(&i, seen);
  CHECK_EQ(i, 40);
  for (i = 0; i < 40; i++)
    CHECK_EQ(seen[i], i % 2 == 0);
}

int main(void) {
  collapse(6, 8);
  collapse(0, 8);
  collapse(3, 0);
  pointers();
  variable_in_memory();
}
