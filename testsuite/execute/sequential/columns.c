// Filters whose plain loops a thread runs for a column of neighbours.
// FLAGS: -fopt-info-omp -fheddle-coarsen=8
#include "check.h"

enum { SIZE = 19 * 41 * 64, RADIUS = 3, WIDTH = 2 * RADIUS + 1 };

#define FILTER(name)                                                           \
  static void name(int nz, int ny, int nx, const float *w, const float *in,    \
                   float *out)

static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

/* Two of its three loops are unrolled, and a column shares their rows. */
FILTER(cube) {
  // REMARK+1: for a column of 8
#pragma omp target teams distribute parallel for collapse(3)
  for (int z = 0; z < nz; z++)
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++) {
        float sum = 0;
        for (int c = -RADIUS; c <= RADIUS; c++)
          for (int b = -RADIUS; b <= RADIUS; b++)
            for (int a = -RADIUS; a <= RADIUS; a++)
              sum +=
                  w[((c + RADIUS) * WIDTH + b + RADIUS) * WIDTH + a + RADIUS] *
                  in[(clamp(z - c, nz) * ny + clamp(y - b, ny)) * nx +
                     clamp(x - a, nx)];
        out[(z * ny + y) * nx + x] = sum;
      }
}

/* The rows slide from trip to trip. It adds to what it finds, so an iteration
   that ran twice would show. */
FILTER(vertical) {
  int radius = nz / 3, rows = nz * ny;
  // REMARK+1: for a column of 8
#pragma omp target teams distribute parallel for collapse(2)
  for (int y = radius; y < rows - radius; y++)
    for (int x = 0; x < nx; x++) {
      float sum = 0;
      for (int k = -radius; k <= radius; k++)
        sum += w[k + radius] * in[(y + k) * nx + x];
      out[y * nx + x] += sum;
    }
}

/* No column: a team's threads load the same values. */
FILTER(projections) {
  // REMARK+1: in a team of up to 32, a thread runs the loop
#pragma omp target teams distribute
  for (int row = 0; row < nz * ny; row++) {
    float most = -1;
#pragma omp parallel for reduction(max : most)
    for (int i = 0; i < nx + 7; i++) {
      float sum = 0;
      for (int k = 0; k < nx - 1; k += 2)
        sum += in[row * nx + k] * w[i] + in[row * nx + k + 1];
      most = sum > most ? sum : most;
    }
    out[row] = most;
  }
}

/* A thread keeps its element of a small matrix, for a column of sites. */
FILTER(matrices) {
  int sites = nz * ny * nx / 36;
#pragma omp target teams distribute parallel for collapse(4)
  for (int site = 0; site < sites; site++)
    for (int mu = 0; mu < 4; mu++)
      for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
          int at = (site * 4 + mu) * 9 + row * 3;
          for (int k = 0; k < 3; k++)
            out[at + column] += in[at + k] * w[mu * 9 + k * 3 + column];
        }
}

static void compare(void (*run)(int, int, int, const float *, const float *,
                                float *),
                    const int *shape) {
  static float w[WIDTH * WIDTH * WIDTH], in[SIZE], want[SIZE], got[SIZE];
  for (int i = 0; i < SIZE; i++) {
    in[i] = w[i % (WIDTH * WIDTH * WIDTH)] = (float)(i * 31 % 97 - 40) / 7;
    want[i] = got[i] = (float)(i % 1009);
  }
  int device = omp_get_default_device();
  omp_set_default_device(omp_get_initial_device());
  run(shape[0], shape[1], shape[2], w, in, want);
  omp_set_default_device(device);
#pragma omp target data map(to : w, in) map(got)
  run(shape[0], shape[1], shape[2], w, in, got);
  for (int i = 0; i < SIZE; i++)
    if (got[i] != want[i])
      CHECK_FAIL("%d by %d by %d: element %d is %g, not %g", shape[0], shape[1],
                 shape[2], i, got[i], want[i]);
}

int main(void) {
  const int shapes[][3] = {
      {0, 3, 3}, {1, 1, 1}, {2, 7, 32}, {16, 39, 62}, {19, 41, 64}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    compare(cube, shapes[i]);
    compare(vertical, shapes[i]);
    compare(projections, shapes[i]);
    compare(matrices, shapes[i]);
  }
}
