// LEVELS: -O2
// STATUS: 1
// OUTPUT: overflow-array.c:[0-9]+: .*stack overflow.*OMP_STACKSIZE_DEV
#include "check.h"

int main(int argc, char **argv) {
  int count = (argv[0] ? argc : 2) * 80000000, last = 0;
  /* Larger than a stack on either device. */
#pragma omp target map(last)
  {
    volatile char cells[count];
    cells[0] = 1;
    cells[count - 1] = 2;
    last = cells[0] + cells[count - 1];
  }
  return last == 3 ? 0 : 2;
}
