/* A lock that is never released ends the program with a message. */
// ENV: HEDDLE_SPIN_SECONDS=1
// STATUS: nonzero
// OUTPUT: deadlock
// LEVELS: -O2
#include "check.h"

int main(void) {
#pragma omp target
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
    omp_set_lock(&lock);
#pragma omp parallel num_threads(2)
    omp_set_lock(&lock);
  }
}
