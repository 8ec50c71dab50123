/* Kernels whose sizes are known only at run time. Build with -fheddle-jit, and
   compare with a run under HEDDLE_JIT_LAUNCHES=0: specialise 2048 2 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { WARM_LAUNCHES = 10, LAUNCHES = 100 };

#pragma omp declare target
static float weights[1024];
#pragma omp end declare target

static void filter(const float *in, float *out, int side, int radius,
                   int step) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int y = radius; y < side - radius; y++)
    for (int x = radius; x < side - radius; x++) {
      float sum = step;
      for (int j = -radius; j <= radius; j++)
        for (int i = -radius; i <= radius; i++)
          sum += in[(y + j) * side + x + i] *
                 weights[(j + radius) * (2 * radius + 1) + i + radius];
      out[y * side + x] = sum;
    }
}

static void periodic_stencil(const float *in, float *out, int side, int radius,
                             int step) {
#pragma omp target teams distribute parallel for
  for (long cell = 0; cell < (long)side * side; cell++) {
    long x = cell % side, y = cell / side;
    out[cell] = in[y * side + (x + radius) % side] +
                in[y * side + (x + side - radius) % side] +
                in[(y + radius) % side * side + x] +
                in[(y + side - radius) % side * side + x] + step;
  }
}

static void scale(const float *in, float *out, int side, int radius, int step) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < side * side; i++)
    out[i] = in[i] * radius + step;
}

static void measure(const char *name, __typeof__(scale) *kernel,
                    const float *in, float *out, int side, int radius) {
  double start = 0, sum = 0;
  for (int step = -WARM_LAUNCHES; step < LAUNCHES; step++) {
    if (step == 0)
      start = omp_get_wtime();
    kernel(in, out, side, radius, step);
  }
  double time = (omp_get_wtime() - start) / LAUNCHES;
#pragma omp target update from(out[ : side * side])
  for (int i = 0; i < side * side; i++)
    sum += out[i];
  printf("%-16s %7.1f us, checksum %.0f\n", name, time * 1e6, sum);
}

int main(int count, char **arguments) {
  if (count != 3)
    return 1;
  int side = atoi(arguments[1]), radius = atoi(arguments[2]);
  float *in = calloc(side * side, sizeof *in);
  float *out = calloc(side * side, sizeof *out);
  for (int i = 0; i < side * side; i++)
    in[i] = weights[i % 1024] = i % 7;
#pragma omp target update to(weights)
#pragma omp target data map(to : in[ : side * side], out[ : side * side])
  {
    measure("filter", filter, in, out, side, radius);
    measure("periodic stencil", periodic_stencil, in, out, side, radius);
    measure("scale", scale, in, out, side, radius);
  }
  free(in);
  free(out);
}
