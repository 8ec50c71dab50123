// A team calls a function that never returns once, not once a thread.
// SCHEMES: if-master
// STATUS: 3
// OUTPUT: ^giving up after 1 call$
#include "check.h"

#pragma omp declare target
int calls;

static __attribute__((noinline, noreturn)) void give_up(int *values) {
  __atomic_fetch_add(&calls, 1, __ATOMIC_RELAXED);
  /* Any other caller has its turn meanwhile. */
  for (double start = omp_get_wtime(); omp_get_wtime() < start + 0.7;)
    continue;
  printf("giving up after %d call\n",
         __atomic_load_n(&calls, __ATOMIC_RELAXED));
  exit(values[3]);
}
#pragma omp end declare target

int main(void) {
  int values[64];
#pragma omp target map(from : values)
  {
#pragma omp parallel for
    for (int i = 0; i < 64; i++)
      values[i] = i;
    if (values[1])
      give_up(values);
  }
}
