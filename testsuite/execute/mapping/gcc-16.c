// Mappers, iterators, uses_allocators and the allocator for managed memory.
// GCC: 16
#include "check.h"

#include <stdint.h>

enum { ROWS = 4 };

struct vector {
  int count, *items;
};
#pragma omp declare mapper(struct vector v) map(v.count, v.items[ : v.count])

int main(void) {
  int items[] = {1, 2, 3}, cells[ROWS][2] = {{0}}, *rows[ROWS];
  struct vector vector = {3, items};
#pragma omp target
  vector.items[vector.count - 1] += !omp_is_initial_device();
  CHECK_EQ(items[2], 4);

  for (int i = 0; i < ROWS; i++)
    rows[i] = cells[ROWS - 1 - i];
#pragma omp target data map(to : rows)
#pragma omp target map(iterator(i = 0 : ROWS), tofrom : rows[i][ : 2])
  for (int i = 0; i < ROWS; i++)
    rows[i][1] = i;
  CHECK_EQ(cells[0][1], ROWS - 1);

  const omp_alloctrait_t traits[] = {{omp_atk_alignment, 512}};
  omp_allocator_handle_t aligned = omp_null_allocator;
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    uses_allocators(traits(traits) : aligned)
  for (int i = 0; i < 8; i++) {
    void *block = omp_alloc(8, aligned);
    sum += (uintptr_t)block % 512 == 0;
    omp_free(block, aligned);
  }
  CHECK(sum == 8 && aligned == omp_null_allocator);

  int *managed = omp_calloc(2, sizeof *managed, ompx_gnu_managed_mem_alloc);
  managed[0] = 6;
  managed = omp_realloc(managed, 64, omp_null_allocator, omp_null_allocator);
#pragma omp target is_device_ptr(managed)
  managed[1] += 7 * managed[0];
  CHECK_EQ(managed[1], 42);
  omp_free(managed, omp_null_allocator);
}
