// Accesses that run down a tile's columns pass through shared memory.
// FLAGS: -fheddle-coarsen=4 -fopt-info-omp
// ENV: HEDDLE_EMULATOR_SEED=1
#include "check.h"

enum { SIZE = 3 * 67 * 67 };

#define NEST(name) static void name(int n, int m, const char *a, double *c)

NEST(add_transposed) {
  // REMARK+1: is transposed in shared memory
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      c[i * m + j] += a[j * n + i] + 2 * a[j * n + i + 1];
}

/* An iteration loads what it has stored, and then overwrites that. */
NEST(update_transposed) {
  // REMARK+1: is transposed in shared memory
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      if (a[i * m + j] > 0)
        c[j * n + i] = 1;
      c[n * m + i * m + j] = 7;
      c[j * n + i] += a[i * m + j];
    }
}

NEST(in_place) {
  int side = n < m ? n : m;
  // REMARK+1: is transposed in shared memory
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++)
      if (j < i) {
        double old = c[i * m + j];
        c[i * m + j] = c[j * m + i] + a[i];
        c[j * m + i] = old;
      }
}

NEST(permute) {
  // REMARK+1: is transposed in shared memory
#pragma omp target teams distribute parallel for collapse(3)
  for (int i = 0; i < n; i++)
    for (int plane = 0; plane < 3; plane++)
      for (int j = 0; j < m; j++)
        c[(i * 3 + plane) * m + j] = a[(j * 3 + plane) * n + i];
}

/* The sums are of small integers, so their order cannot show. */
NEST(reduce) {
  double sum = 1, most = -1;
  int count = 0;
  // REMARK+1: is transposed in shared memory
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(+ : sum, count) reduction(max : most)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int product = a[i * m + j] * a[j * n + i];
      sum += product;
      most = product > most ? product : most;
      if (product > j) {
        count++;
        sum -= c[i * m + j];
      }
    }
#pragma omp target
  c[0] = sum, c[1] = most, c[2] = count;
}

NEST(reduce_pairs) {
  long near = 0;
  // REMARK+1: is staged in shared memory
#pragma omp target teams distribute parallel for collapse(2) reduction(+ : near)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (j < i) {
        int distance = 0;
        for (int k = 0; k < m; k++)
          distance += a[i * m + k] * a[j * m + k];
        near += distance < 100;
      }
#pragma omp target
  c[0] = (double)near;
}

static void compare(void (*run)(int, int, const char *, double *), int n,
                    int m) {
  static char a[SIZE];
  static double want[SIZE], got[SIZE];
  for (int i = 0; i < SIZE; i++) {
    a[i] = (char)(i * 31 % 97 - 40);
    want[i] = got[i] = i % 1009;
  }
  int device = omp_get_default_device();
  omp_set_default_device(omp_get_initial_device());
  run(n, m, a, want);
  omp_set_default_device(device);
#pragma omp target data map(to : a) map(got)
  run(n, m, a, got);
  for (int i = 0; i < SIZE; i++)
    if (got[i] != want[i])
      CHECK_FAIL("%d by %d: element %d is %g, not %g", n, m, i, got[i],
                 want[i]);
}

int main(void) {
  const int shapes[][2] = {{0, 3}, {1, 1}, {64, 64}, {65, 2}, {66, 67}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    compare(add_transposed, shapes[i][0], shapes[i][1]);
    compare(update_transposed, shapes[i][0], shapes[i][1]);
    compare(in_place, shapes[i][0], shapes[i][1]);
    compare(permute, shapes[i][0], shapes[i][1]);
    compare(reduce, shapes[i][0], shapes[i][1]);
    compare(reduce_pairs, shapes[i][0], shapes[i][1]);
  }
}
