// A second worksharing loop, out of sight, keeps a region without teams from
// being spread over independent blocks.
// TRACE-NOT: scheme=flat .* grid=1x
// TRACE: scheme=(if-master|busy-wait)
#include "nests.h"

static long add_to(long *out, int count, int again) {
#pragma omp for nowait
  for (int j = 0; j < count; j++)
    out[j] += j;
  return again ? add_to(out, 0, again - 1) ^ add_to(out, 0, again / 2) : count;
}

NEST(alone) {
#pragma omp target parallel
#pragma omp for nowait
  for (int j = 0; j < length; j++)
    out[j] += in[j];
  return 0;
}

NEST(with_another) {
#pragma omp target parallel
  {
#pragma omp for nowait
    for (int j = 0; j < length; j++)
      out[j] += in[j];
    add_to(out + length, length, rows);
  }
  return 0;
}

int main(void) {
  COMPARE_AT(alone, 1, 9000);
  COMPARE_AT(with_another, 1, 9000);
}
