/* A pointer to memory that is not mapped is null on the device or, with a newer
   libgomp, unchanged. This one faults either way. */
// STATUS: 1
// OUTPUT: before
// OUTPUT: forgotten-map.c:1[34]: error: .* is mapped
#include <stdio.h>
#include <sys/mman.h>

int main(void) {
  int *items = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  puts("before");

#pragma omp target
  items[3] = 1;
}
