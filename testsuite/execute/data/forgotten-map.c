// STATUS: 1
// OUTPUT: before
// OUTPUT: forgotten-map.c:12: error: .* is mapped
#include "check.h"

int main(void) {
  int *items = calloc(10, sizeof *items);
  puts("before");

  /* A pointer to memory that is not mapped is null on the device. */

#pragma omp target
  items[3] = 1;
  free(items);
}
