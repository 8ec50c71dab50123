// Blocks that run no team add nothing, even where they outnumber a team's
// threads, so that one thread merges several blocks' results.
// LEVELS: -O2
// SCHEMES: busy-wait
#include "check.h"

/* The launch cannot foresee this, and so provides spare blocks. */
static __attribute__((noinline)) int count(void) {
  volatile int two = 2;
  return two;
}

int main(void) {
  int product = 5;
#pragma omp target map(product)
#pragma omp teams num_teams(count()) thread_limit(2) reduction(* : product)
#pragma omp parallel reduction(* : product)
  product *= 2 + omp_get_thread_num();
  CHECK_EQ(product, 5 * 6 * 6);
}
