/* Laplace's equation on a square, in OpenACC.
     heddle-gcc -O2 -fopenacc jacobi.c -o jacobi -lm */
// FLAGS: -fopenacc
#include <math.h>
#include <openacc.h>
#include <stdio.h>

enum { N = 24 };

static double u[N][N], next[N][N];

int main(void) {
  /* The edges have u = x, so the solution is a plane. */
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      u[i][j] = i % (N - 1) && j % (N - 1) ? N / 2.0 : j;

  double change = 1;
  int sweeps = 0, on_host = 1;
#pragma acc data copy(u) create(next)
  for (; change > 1e-4; sweeps++) {
    change = 0;
#pragma acc parallel loop collapse(2) reduction(max : change)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++) {
        next[i][j] =
            (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
        change = fmax(change, fabs(next[i][j] - u[i][j]));
      }
#pragma acc kernels
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        u[i][j] = next[i][j];
  }

#pragma acc serial copyout(on_host)
  on_host = acc_on_device(acc_device_host);

  int is_right = fabs(u[N / 2][N / 4] - N / 4.0) < 0.1;
  printf("%d sweeps on the %s: %s\n", sweeps, on_host ? "host" : "device",
         is_right ? "ok" : "WRONG");
  return !is_right;
}
