/* Two nests with too few teams to fill a GPU. The output, and the argument, are
   as for shapes.c. */
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 4, WEIGHTS = 16, STEPS = 20, CELLS = 1 << 20 };

/* The nest of the yardstick's prop0. */
static void tiles(int n, const int *height, const int *width, const int *start,
                  const float *weight, const float *in, float *out) {
#pragma omp target teams distribute collapse(2) map(to : weight[0 : WEIGHTS])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int rows = height[i], columns = width[j], base = start[i * n + j];
#pragma omp parallel for collapse(2)
      for (int k = 0; k < rows; k++)
        for (int l = 0; l < columns; l++) {
          int p = base + k * columns + l;
          out[p] = weight[k % WEIGHTS] * in[p] + weight[l % WEIGHTS];
        }
    }
}

static int time_tiles(void) {
  int height[SIDE] = {1200, 1900, 1400, 1500};
  int width[SIDE] = {1700, 1100, 1600, 1600};
  int start[SIDE * SIDE], total = 0;
  float weight[WEIGHTS];
  for (int t = 0; t < SIDE * SIDE; t++) {
    start[t] = total;
    total += height[t / SIDE] * width[t % SIDE];
    weight[t % WEIGHTS] = (float)t;
  }
  float *in = calloc(2 * (size_t)total, sizeof *in), *out = in + total;
  for (int p = 0; p < total; p++)
    in[p] = (float)(p % 5);
  struct timing timing = {0};
#pragma omp target data map(to : height, width, start, weight, in[0 : total])  \
    map(from : out[0 : total])
  while (repeat(&timing))
    tiles(SIDE, height, width, start, weight, in, out);
  int wrong = 0;
  for (int t = 0, p = 0; t < SIDE * SIDE; t++)
    for (int k = 0; k < height[t / SIDE]; k++)
      for (int l = 0; l < width[t % SIDE]; l++, p++)
        wrong |= out[p] != weight[k % WEIGHTS] * in[p] + weight[l % WEIGHTS];
  free(in);
  printf("prop0 %d %d %.1f\n", SIDE * SIDE, total / SIDE / SIDE,
         median(&timing));
  return wrong;
}

/* One team, with a time loop around a parallel loop. */
static int time_steps(int steps, int cells) {
  int *age = calloc(cells, sizeof *age);
  struct timing timing = {0};
#pragma omp target data map(tofrom : age[0 : cells])
  while (repeat(&timing)) {
#pragma omp target
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for
      for (int i = 0; i < cells; i++)
        age[i]++;
    }
  }
  int wrong = 0;
  for (int i = 0; i < cells; i++)
    wrong |= age[i] != timing.runs * steps;
  free(age);
  printf("steps %d %d %.1f\n", steps, cells, median(&timing));
  return wrong;
}

int main(int argc, char **argv) {
  if (argc > 1 && strtol(argv[1], NULL, 10) < CELLS)
    return 0;
  if (!(time_tiles() | time_steps(STEPS, CELLS)))
    return 0;
  fputs("wrong results\n", stderr);
  return 1;
}
