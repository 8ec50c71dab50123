/* Whichever way tuning launches a region, the results have the same bits. */
// ENV: HEDDLE_TUNE=random
// TRACE: reversed
#include "check.h"

#include <string.h>

enum { ROWS = 150, COLUMNS = 130, SIZE = ROWS * COLUMNS, LAUNCHES = 24 };

static float a[SIZE], b[SIZE], out[SIZE], first[SIZE];
static int starts[ROWS + 1];
static int rows = ROWS, columns = COLUMNS;

static void stream(int n, int m) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n * m; i++)
    out[i] = a[i] * b[i] + a[i] * 0.3F - b[i] * b[i];
}

static void stencil(int n, int m) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int j = 1; j < n - 1; j++)
    for (int i = 1; i < m - 1; i++)
      out[j * m + i] = 0.3F * a[(j - 1) * m + i] + 0.3F * a[(j + 1) * m + i] +
                       0.7F * a[j * m + i] * a[j * m + i - 1];
}

static void ragged_rows(int n, int m) {
#pragma omp target teams distribute parallel for
  for (int j = 0; j < n; j++) {
    float sum = (float)m;
    for (int k = starts[j]; k < starts[j + 1]; k++)
      sum += a[k] * b[k];
    out[j] = sum;
  }
}

static void product(int n, int m) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) {
      float sum = 0;
      for (int k = 0; k < m / 2; k++)
        sum += a[j * m + k] * b[k * m + i];
      out[j * m + i] = sum;
    }
}

static void teams(int n, int m) {
#pragma omp target teams distribute
  for (int j = 0; j < n; j++) {
    int count = 0;
#pragma omp parallel for reduction(+ : count)
    for (int i = 0; i < m; i++)
      count += a[j * m + i] * b[i] + a[i] > 0.5F;
#pragma omp parallel for
    for (int i = 0; i < m; i++)
      out[j * m + i] = a[j * m + i] * (float)count + b[i];
  }
}

static void sums_of_reals(int n, int m) {
  float total = 0;
#pragma omp target teams distribute reduction(+ : total)
  for (int j = 0; j < n; j++) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < m; i++)
      sum += a[j * m + i] * b[i];
    total += out[j] = sum;
  }
  out[n] = total;
}

int main(void) {
  for (int i = 0; i < SIZE; i++) {
    a[i] = 1.0F / (float)(1 + i % 37);
    b[i] = 1.0F / (float)(3 + i % 41) - 0.1F;
  }
  for (int j = 0; j < ROWS; j++)
    starts[j + 1] = starts[j] + j * 7 % COLUMNS;
  void (*const kernels[])(int, int) = {stream,  stencil, ragged_rows,
                                       product, teams,   sums_of_reals};
  for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++)
    for (int launch = 0; launch < LAUNCHES; launch++) {
      memset(out, 0, sizeof out);
      kernels[k](rows, columns);
      if (!launch)
        memcpy(first, out, sizeof out);
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits count
      CHECK(memcmp(first, out, sizeof out) == 0 && out[COLUMNS + 1] != 0);
    }
}
