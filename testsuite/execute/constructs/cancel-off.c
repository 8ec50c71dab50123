/* Without OMP_CANCELLATION, nothing is cancelled. */
// LEVELS: -O2
// SCHEMES: auto
#include "check.h"

int main(void) {
  int count = 0;
#pragma omp target parallel num_threads(4) map(count)
  {
    CHECK(!omp_get_cancellation());
#pragma omp for
    for (int i = 0; i < 10; i++) {
#pragma omp cancel for
#pragma omp atomic
      count++;
    }
#pragma omp taskgroup
#pragma omp task
    {
#pragma omp cancel taskgroup
#pragma omp atomic
      count += 100;
    }
#pragma omp cancel parallel
#pragma omp barrier
#pragma omp atomic
    count += 1000;
  }
  CHECK_EQ(count, 4410);
}
