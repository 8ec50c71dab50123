// The loops of 'kernels' give a plain loop's results, whether or not they are
// independent, and whether or not their arrays overlap.
// LEVELS: -O2
#include "check.h"

#include <math.h>
#include <string.h>

enum { N = 200, M = 24 };

struct results {
  double a[N], b[N], grid[M][M], total, largest;
  int last, index, count[8];
};

#define WORK(r, x, y)                                                          \
  {                                                                            \
    for (int i = 0; i < n; i++)                                                \
      y[i] = x[i] + 1;                                                         \
    for (int i = 1; i < N; i++)                                                \
      r->b[i] += r->b[i - 1];                                                  \
    double scale = r->b[N - 1];                                                \
    for (size_t i = 0; i < M; i++)                                             \
      for (int j = M - 1; j >= 0; j -= 2)                                      \
        r->grid[i][j] = scale + sqrt(i * i) * j;                               \
    for (int i = 1; i < M; i++)                                                \
      for (int j = 0; j < M; j++)                                              \
        r->grid[i][j] += r->grid[i - 1][M - 1 - j];                            \
    for (k = 0; k < N; k++) {                                                  \
      if (k % 3 == 0)                                                          \
        continue;                                                              \
      total += r->b[k];                                                        \
      largest = fmax(largest, r->a[k]);                                        \
    }                                                                          \
    for (int i = 0; i < N; i++)                                                \
      r->count[i % 8]++;                                                       \
    for (int i = 0; i < N; i++)                                                \
      if (r->b[i] < 500)                                                       \
        last = i;                                                              \
  }

static void work(struct results *r, int shift, int is_offloaded) {
  double *x = r->a, *y = r->a + shift, total = 1, largest = 0;
  int n = N - shift, k, last = -1;
  memset(r, 0, sizeof *r);
  for (int i = 0; i < N; i++)
    r->a[i] = r->b[i] = i % 17;
  if (is_offloaded) {
#pragma acc kernels copy(r[0 : 1]) async(2)
    WORK(r, x, y)
#pragma acc wait(2)
  } else {
    WORK(r, x, y)
  }
  r->total = total;
  r->largest = largest;
  r->last = last;
  r->index = k;
}

int main(void) {
  static struct results got, want;
  for (int shift = 0; shift < 2; shift++) {
    work(&want, shift, 0);
    work(&got, shift, 1);
    CHECK_EQ(got.index, N);
    CHECK_EQ(got.last, want.last);
    CHECK_EQ(got.total, want.total);
    CHECK_EQ(got.largest, want.largest);
    for (int i = 0; i < N; i++)
      CHECK(got.a[i] == want.a[i] && got.b[i] == want.b[i] &&
            got.count[i % 8] == N / 8);
    for (int i = 0; i < M * M; i++)
      CHECK(got.grid[i / M][i % M] == want.grid[i / M][i % M]);
  }
}
