/* Loops run in place once depth or slots run out, and the next launch finds
   them all free again. */
// TRACE: child kernel: depth=2
// TRACE-NOT: depth=9
// ENV: OMP_STACKSIZE_DEV=32K
#include "check.h"

enum { LEVELS = 12, TEAMS = 700, TERMS = 80 };

#pragma omp declare target
static long chain(int level) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 2; i++)
    sum += i && level ? chain(level - 1) : 1;
  return sum;
}

static long triangle(int terms, int repeats) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < terms; i++)
    sum += i;
  return repeats > 1 ? sum + triangle(terms, repeats - 1) : sum;
}
#pragma omp end declare target

int main(void) {
  for (int round = 0; round < 2; round++) {
    long total = 0;
#pragma omp target teams distribute reduction(+ : total)
    for (int team = 0; team < TEAMS; team++)
      total += triangle(TERMS, 2);
    CHECK_EQ(total, TEAMS * TERMS * (TERMS - 1));

#pragma omp target map(from : total)
    total = chain(LEVELS);
    CHECK_EQ(total, LEVELS + 2);
  }
}
