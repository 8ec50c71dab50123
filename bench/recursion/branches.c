/* Switches and short branches, where a warp's lanes differ and where they
   agree. Prints "CASE MICROSECONDS" for each, after checking it. */
#include "measure.h"

#pragma omp declare target
enum { STEPS = 1000 };

static unsigned advance(unsigned x) { return x * 1664525u + 1013904223u; }

#define CASE(n)                                                                \
  case (n) * 7:                                                                \
    return (n) * (n) * 2654435761u;
#define CASES(n) CASE(n) CASE((n) + 1) CASE((n) + 2) CASE((n) + 3)

static unsigned sparse(unsigned key) {
  switch (key) { CASES(0) CASES(4) CASES(8) CASES(12) default : return 1; }
}

static unsigned among(unsigned key, unsigned a, unsigned b, unsigned c) {
  switch (key) {
  case 0:
    return a;
  case 1:
    return 17;
  case 2:
    return b;
  case 3:
    return 5;
  case 4:
    return c;
  case 5:
    return 99;
  default:
    return 3;
  }
}

#define ROUND(x, n) ((x) = ((x) ^ (x) >> (n)) * (2 * (n) + 0x9e3779b1u))

static unsigned either(unsigned key, unsigned x) {
  if (key & 1)
    ROUND(x, 3), ROUND(x, 7), ROUND(x, 11), ROUND(x, 13);
  else
    ROUND(x, 5), ROUND(x, 9), x = x * x + 1, ROUND(x, 15), x += x >> 4;
  return x;
}

enum kind { SPARSE, AMONG, EITHER };

/* The choices follow from SEED. */
static inline __attribute__((always_inline)) unsigned
run(enum kind kind, unsigned seed, unsigned sum) {
  for (int step = 0; step < STEPS; step++) {
    seed = advance(seed);
    sum = kind == SPARSE  ? sum + sparse((seed >> 28) * 7 + (sum == 1))
          : kind == AMONG ? sum + among(seed >> 29, sum, seed, step)
                          : either(seed >> 31, sum);
  }
  return sum;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  read_size(argc, argv);
  MEASURE("sparse-switch", run(SPARSE, mix(i), i));
  MEASURE("sparse-switch-uniform", run(SPARSE, mix(i / SIDE), i));
  MEASURE("switch-of-variables", run(AMONG, mix(i), i));
  MEASURE("switch-of-variables-uniform", run(AMONG, mix(i / SIDE), i));
  MEASURE("branch", run(EITHER, mix(i), i));
  MEASURE("branch-uniform", run(EITHER, mix(i / SIDE), i));
}
