// private, firstprivate and lastprivate at each level.
#include "check.h"

struct pair {
  int index;
  double half;
};

static void composite(int n) {
  int base = 7, scratch = -1, last = -1;
  int table[3] = {1, 2, 3};
  struct pair pair = {0};
  int out[500];
#pragma omp target teams distribute parallel for simd private(scratch)         \
    firstprivate(base, table) lastprivate(last, pair)
  for (int i = 0; i < n; i++) {
    scratch = base + table[i % 3];
    out[i] = scratch + i;
    last = 2 * i;
    pair = (struct pair){i, i / 2.0};
  }
  CHECK_EQ(scratch, -1);
  CHECK_EQ(last, 2 * (n - 1));
  CHECK(pair.index == n - 1 && pair.half == (n - 1) / 2.0);
  for (int i = 0; i < n; i++)
    CHECK_EQ(out[i], 8 + i % 3 + i);
}

static void nested(void) {
  int out[20];
#pragma omp target teams distribute
  for (int row = 0; row < 20; row++) {
    int last = -1, both = row;
#pragma omp parallel for lastprivate(last) firstprivate(both) lastprivate(both)
    for (int i = 0; i <= 10 * row; i++) {
      last = i;
      if (i == 10 * row)
        both += 1000;
    }
    out[row] = last + both;
  }
  for (int row = 0; row < 20; row++)
    CHECK_EQ(out[row], 11 * row + 1000);
}

/* The constructs' variables and types are declared inside the twin. */
static void inner_declarations(int n) {
  int total = 0;
#pragma omp target parallel num_threads(4) reduction(+ : total)
  {
    int width = n + 1;
    int grid[n][width];
    int leader = omp_get_thread_num();
    static const int weights[] = {1, 2};
#pragma omp simd collapse(2)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < width; j++)
        grid[i][j] = weights[1] * i + j;
#pragma omp scope private(width)
    {
      width = grid[n - 1][n];
      total += width;
    }
#pragma omp masked filter(leader)
    total += (int)sizeof grid[0];
  }
  CHECK_EQ(total, 4 * (3 * n - 2 + (n + 1) * (int)sizeof(int)));
}

int main(void) {
  composite(500);
  composite(1);
  nested();
  inner_declarations(5);
}
