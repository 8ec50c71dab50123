// Threads allocate at once, and a request that cannot be met gives null.
#include <errno.h>
#include <stdint.h>

#include "check.h"

#pragma omp declare target
static void use_heap(int count) {
  int *items = calloc(count, sizeof *items);
  CHECK(items && (uintptr_t)items % 16 == 0);
  for (int i = 0; i < count; i++)
    items[i] += i;
  items = realloc(items, 3 * count * sizeof *items);
  CHECK(items);
  items[3 * count - 1] = 1;
  for (int i = 0; i < count; i++)
    CHECK_EQ(items[i], i);
  free(items);

  size_t alignment = (size_t)8 << count % 8;
  void *volatile aligned = aligned_alloc(alignment, alignment);
  CHECK(aligned && (uintptr_t)aligned % alignment == 0);
  free(aligned);
}
#pragma omp end declare target

int main(void) {
  size_t huge = SIZE_MAX - 4;
#pragma omp target teams distribute parallel for
  for (int count = 1; count < 300; count++) {
    CHECK_ON_DEVICE();
    use_heap(count);
  }
#pragma omp target
  {
    void *memory, *volatile kept = malloc(huge);
    CHECK(!kept);
    kept = calloc(huge / 2, 4);
    CHECK(!kept);
    CHECK_EQ(posix_memalign(&memory, 24, 8), EINVAL);
    free(kept);
  }
}
