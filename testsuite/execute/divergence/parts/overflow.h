/* Goes as deep as its argument says. */
#include "compare.h"

#pragma omp declare target
static unsigned plunge(unsigned x, long depth) {
  if (depth <= 0)
    return x;
  unsigned side = x % 4 ? 0 : plunge(x + 1, depth % 3 - 1);
  return mix(plunge(mix(x), depth - 1) + side) + x;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  CHECK(argc == 2);
  long depth = strtol(argv[1], NULL, 10);
  unsigned result;
#pragma omp target map(from : result)
  result = plunge(1, depth);

  /* The host's stack is smaller, so it keeps the path in an array. */
  unsigned *path = malloc((depth + 1) * sizeof *path);
  CHECK(path);
  path[depth] = 1;
  for (long level = depth; level > 0; level--)
    path[level - 1] = mix(path[level]);
  unsigned want = path[0];
  for (long level = 1; level <= depth; level++) {
    unsigned x = path[level];
    want = mix(want + (x % 4 ? 0 : plunge(x + 1, level % 3 - 1))) + x;
  }
  free(path);
  CHECK_EQ(result, want);
}
