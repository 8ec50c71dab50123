/* Reductions at every level give the same bits, whoever runs the chunks. */
// TRACE: child kernel: depth=2
#include "check.h"

#include <string.h>

enum { TEAMS = 40, LEVELS = 2, PARTS = 3, TERMS = 70, LONG_LOOP = 5000 };

#pragma omp declare target
static float term(int seed, int i) {
  return (float)((seed * 31 + i * 17) % 101 + 1) / (float)(i + 3);
}

static float tree(int seed, int level, int terms) {
  float sum = 0;
  int largest = -1, counts[3] = {0};
#pragma omp parallel for reduction(+ : sum, counts) reduction(max : largest)
  for (int i = 0; i < terms; i++) {
    sum += term(seed, i);
    counts[i % 3]++;
    largest = i > largest ? i : largest;
  }
  CHECK_EQ(largest, terms - 1);
  CHECK_EQ(counts[1], (terms + 1) / 3);
  if (level == 0)
    return sum;
#pragma omp parallel for reduction(+ : sum) schedule(dynamic)
  for (int part = 0; part < PARTS; part++)
    sum += tree(seed * PARTS + part, level - 1, TERMS);
  return sum;
}
#pragma omp end declare target

int main(void) {
  float alone;
#pragma omp target map(from : alone)
  alone = tree(1, LEVELS, LONG_LOOP);
  CHECK_NEAR(alone, tree(1, LEVELS, LONG_LOOP), 1e-4);

  /* These compete for children, so many loops run in place. */
  float crowded[TEAMS];
#pragma omp target teams distribute map(from : crowded)
  for (int team = 0; team < TEAMS; team++)
    crowded[team] = tree(1, LEVELS, LONG_LOOP);
  for (int team = 0; team < TEAMS; team++)
    CHECK(memcmp(&crowded[team], &alone, sizeof alone) == 0);

  /* In the kernel's own loops too. */
  double want = 0, lone = 0, combined = 0, nested = 0;
  for (int i = 0; i < 6; i++)
    want += tree(i, 1, TERMS);
#pragma omp target parallel for reduction(+ : lone)
  for (int i = 0; i < 6; i++)
    lone += tree(i, 1, TERMS);
#pragma omp target teams distribute parallel for reduction(+ : combined)
  for (int i = 0; i < 6; i++)
    combined += tree(i, 1, TERMS);
#pragma omp target teams distribute reduction(+ : nested)
  for (int i = 0; i < 2; i++)
#pragma omp parallel for reduction(+ : nested)
    for (int j = 0; j < 3; j++)
      nested += tree(3 * i + j, 1, TERMS);
  CHECK_NEAR(lone, want, 1e-5);
  CHECK_NEAR(combined, want, 1e-5);
  CHECK_NEAR(nested, want, 1e-5);
}
