// Gangs, workers and vectors, with what is private to each.
#include "check.h"

#include <openacc.h>

enum { N = 70, M = 45 };

static int a[N][M], sums[N];

#pragma acc routine vector
static int row_sum(const int *row) {
  int sum = 0;
#pragma acc loop vector reduction(+ : sum)
  for (int j = 0; j < M; j++)
    sum += row[j];
  return sum;
}

#pragma acc routine gang
static void fill(int (*rows)[M]) {
#pragma acc loop
  for (int i = 0; i < N; i++)
#pragma acc loop
    for (int j = 0; j < M; j++)
      rows[i][j] = i + j;
}

static void routines(void) {
#pragma acc parallel
  fill(a);
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    sums[i] = row_sum(a[i]) * acc_on_device(acc_device_not_host);
  for (int i = 0; i < N; i++)
    CHECK(sums[i] == row_sum(a[i]) && sums[i] == i * M + M * (M - 1) / 2);
}

static void privates(void) {
  int row[M], t = -1, found = -1;
#pragma acc parallel loop gang private(row)
  for (int i = 0; i < N; i++) {
    found = 0;
#pragma acc loop vector
    for (int j = 0; j < M; j++) {
      t = a[i][j];
      row[j] = t * t;
      if (j == 7)
        found = t;
    }
#pragma acc loop vector
    for (int j = 0; j < M; j++)
      a[i][j] = row[M - 1 - j] + found;
  }
  CHECK(t == -1 && found == -1);
  for (int i = 0; i < N; i++)
    CHECK_EQ(a[i][1], (i + M - 2) * (i + M - 2) + i + 7);

#pragma acc parallel private(row)
#pragma acc loop
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < M; j++)
      row[j] = i * j;
    sums[i] = row[i % M];
  }
  for (int i = 0; i < N; i++)
    CHECK_EQ(sums[i], i * (i % M));
}

static void gangs(int count) {
  int seen = 0, reduced = 0, once = 0;
#pragma acc parallel num_gangs(count) copy(seen) reduction(+ : reduced)
  {
#pragma acc atomic
    seen++;
    reduced += 2;
  }
#pragma acc parallel copy(once)
  once++;
  CHECK(seen == count && reduced == 2 * count && once == 1);

  // Each column stays with one thread.
#pragma acc parallel
#pragma acc loop seq
  for (int i = 0; i < N; i++)
#pragma acc loop gang(static : 1) vector
    for (int j = 0; j < M; j++)
      a[i][j] = i ? a[i - 1][j] + 1 : j;
  CHECK_EQ(a[N - 1][M - 1], N + M - 2);
}

static void reductions(void) {
  long total = 5, reset = 99;
#pragma acc parallel loop gang reduction(+ : total)
  for (int i = 0; i < N; i++)
#pragma acc loop worker
    for (int j = 0; j < M; j++)
#pragma acc loop vector
      for (int k = 0; k < 3; k++)
        total += k;
  CHECK_EQ(total, 5 + 3 * N * M);

#pragma acc parallel copy(reset)
  {
    reset = 1;
#pragma acc loop tile(4, *) reduction(+ : reset)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < M; j++)
        reset++;
  }
  CHECK_EQ(reset, 1 + N * M);

#pragma acc serial loop gang vector
  for (int i = 1; i < N; i++)
    sums[i] = sums[i - 1] + 1;
#pragma acc parallel loop auto
  for (int i = 1; i < N; i++)
    sums[i] += sums[i - 1];
  CHECK_EQ(sums[N - 1], N * (N - 1) / 2);
}

int main(void) {
  routines();
  privates();
  gangs(9);
  reductions();
}
