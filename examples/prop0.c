/* Scales a grid of ragged tiles. The outer two loops have a fixed size, and the
   bounds of the inner two depend on data, so no fixed number of threads for a
   tile would do. The remark says what Heddle makes of it.
     heddle-gcc -O2 -fopenmp -foffload=nvptx -fopt-info-omp prop0.c -o prop0
     HEDDLE_TRACE=1 ./prop0 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 6, TILES = SIDE * SIDE, WEIGHTS = 16 };

struct tiles {
  int height[SIDE], width[SIDE];
  int start[TILES + 1];
};

/* Returns whether it ran on the device. */
static int scale(const struct tiles *tiles, const float *weight,
                 const float *in, float *out) {
  int on_device = 0;
#pragma omp target teams distribute collapse(2)                                \
    map(to : tiles[0 : 1], weight[0 : WEIGHTS], in[0 : tiles->start[TILES]])   \
    map(from : out[0 : tiles->start[TILES]], on_device)
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) {
      int rows = tiles->height[i], columns = tiles->width[j];
      int base = tiles->start[i * SIDE + j];
#pragma omp parallel for collapse(2)
      for (int k = 0; k < rows; k++)
        for (int l = 0; l < columns; l++) {
          int p = base + k * columns + l;
          out[p] = weight[k % WEIGHTS] * in[p] + weight[l % WEIGHTS];
        }
      if (i == 0 && j == 0)
        on_device = !omp_is_initial_device();
    }
  return on_device;
}

static int is_right(const struct tiles *tiles, const float *weight,
                    const float *in, const float *out) {
  for (int t = 0, p = 0; t < TILES; t++)
    for (int k = 0; k < tiles->height[t / SIDE]; k++)
      for (int l = 0; l < tiles->width[t % SIDE]; l++, p++)
        if (out[p] != weight[k % WEIGHTS] * in[p] + weight[l % WEIGHTS])
          return 0;
  return 1;
}

int main(void) {
  struct tiles tiles = {.height = {3, 240, 17, 1, 64, 9},
                        .width = {200, 5, 31, 2, 90, 12}};
  for (int t = 0; t < TILES; t++)
    tiles.start[t + 1] =
        tiles.start[t] + tiles.height[t / SIDE] * tiles.width[t % SIDE];
  int total = tiles.start[TILES];
  float *in = calloc(2 * (size_t)total, sizeof *in);
  if (!in) {
    perror("prop0");
    return 2;
  }
  float *out = in + total, weight[WEIGHTS];
  for (int w = 0; w < WEIGHTS; w++)
    weight[w] = (float)w / 4;
  for (int p = 0; p < total; p++)
    in[p] = (float)(p % 100);

  const char *where = scale(&tiles, weight, in, out) ? "device" : "host";
  int correct = is_right(&tiles, weight, in, out);
  printf("%d elements in %d tiles on the %s: %s\n", total, TILES, where,
         correct ? "ok" : "WRONG");
  free(in);
  return !correct;
}
