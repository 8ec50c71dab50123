#include <stdlib.h>

enum { COUNT = 4 };

struct particle {
  double position[2];
  enum { LIGHT, HEAVY } kind;
  unsigned is_alive : 1, age : 7;
  const struct particle *next;
};

#pragma omp declare target
static int bias = 100;

static double weigh(struct particle one, int factor) {
  double weight = one.position[1] * factor;
  return weight + bias; // at callee
}
#pragma omp end declare target

int main(void) {
  int count = COUNT, table[2][3] = {{1, 2, 3}, {4, 5, 6}};
  double *out = calloc(count, sizeof *out), scale = 0.5;
#pragma omp target teams distribute parallel for map(out[ : count], table)
  for (int i = 0; i < count; i++) {
    struct particle own = {{i, i * scale}, HEAVY, 1, 9, NULL};
    __attribute__((unused)) int idle = 7 * i;
    for (int j = 0; j < 2; j++)
      out[i] += table[j][2];
    for (int j = 5; j < 6; j++)
      out[i] += weigh(own, j); // at body
  }
  int is_right = out[2] == 114;
  free(out);
  return !is_right;
}
