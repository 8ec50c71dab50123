// Mapped arrays are aligned whatever lies beside them, and target data can map
// one section through two pointers.
#include "check.h"
#include <stdint.h>

enum { LARGE = 1 << 16 };
static double before[LARGE], after[LARGE];

static void check_alignment(int count) {
  char odd[3] = {0}, other[5] = {0};
  float few[5] = {0};
#pragma omp target map(odd, before[ : count], few, other, after[ : count])
  {
    CHECK_ON_DEVICE();
    CHECK_EQ(((uintptr_t)before | (uintptr_t)after) % 128, 0);
    CHECK_EQ((uintptr_t)few % 16 + odd[0] + other[0], 0);
  }
#pragma omp target data map(odd, before[ : count], other, after[ : count])
#pragma omp target map(before[ : count], after[ : count])
  CHECK_EQ(((uintptr_t)before | (uintptr_t)after) % 128, 0);
}

static void check_repeats(long *first, long *second, long *third) {
  before[1] = 5;
  after[1] = 7;
#pragma omp target data map(to : before, third[ : 3], first[ : 3],             \
                                second[ : 3], after)
#pragma omp target
  CHECK_EQ(first[0] + second[1] + third[2] + (long)(before[1] + after[1]), 45);
#pragma omp target data map(to : first[ : 3]) map(from : second[ : 3])
#pragma omp target
  second[0] = first[2];
  CHECK_EQ(first[0], 3);
}

int main(void) {
  long shared[] = {1, 2, 3}, apart[] = {10, 20, 30};
  check_alignment(33);
  check_repeats(shared, shared, apart);
}
