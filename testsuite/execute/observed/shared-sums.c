// A sum that an inner loop reduces is missing from the outer loop's 'private'.
// UNCHECKED: these are races
#include "check.h"

enum { N = 40, M = 24 };

static int a[N][M], b[N];

static void check_rows(int m) {
  for (int i = 0; i < N; i++)
    CHECK(b[i] == m * i);
}

static void in_teams_loop(int m) {
  int t;
#pragma omp target teams loop
  for (int i = 0; i < N; i++) {
    t = 0;
#pragma omp loop reduction(+ : t)
    for (int k = 0; k < m; k++)
      t += a[i][k];
    b[i] = t;
  }
  check_rows(m);
}

static void in_distribute(int m) {
  int t;
#pragma omp target teams distribute
  for (int i = 0; i < N; i++) {
    t = 0;
#pragma omp parallel for reduction(+ : t)
    for (int k = 0; k < m; k++)
      t += a[i][k];
    b[i] = t;
  }
  check_rows(m);
}

static void in_composite(int m) {
  int t;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) {
    t = 0;
#pragma omp simd reduction(+ : t)
    for (int k = 0; k < m; k++)
      t += a[i][k];
    b[i] = t;
  }
  check_rows(m);
}

// One team has no race, so these two must stay shared.
static void read_later(void) {
  int t = -1;
#pragma omp target teams distribute num_teams(1) map(t)
  for (int i = 0; i < N; i++) {
    t = 0;
#pragma omp parallel for reduction(+ : t)
    for (int k = 0; k < M; k++)
      t += a[1][k];
  }
  CHECK(t == M);
}

static void carried(void) {
  int t = 0;
#pragma omp target teams distribute num_teams(1)
  for (int i = 0; i < N; i++) {
#pragma omp parallel for reduction(+ : t)
    for (int k = 0; k < M; k++)
      t += a[1][k];
    b[i] = t - M;
  }
  check_rows(M);
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int k = 0; k < M; k++)
      a[i][k] = i;
  for (int m = 3; m <= M; m += 7) {
    in_teams_loop(m);
    in_distribute(m);
    in_composite(m);
  }
  read_later();
  carried();
}
