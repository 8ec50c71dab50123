// Pointers that a region uses without a section of their own, and constants
// that it is told to copy back.
// LEVELS: -O2
#include "check.h"

enum { N = 16 };

static int *table;
#pragma omp declare target(table)

static int look_up(int i) { return table[i]; }

static void into_the_same_construct(void) {
  int unnamed[N] = {0};
  int *block = calloc(N, sizeof *block);
  int *first = unnamed + 1;
  int *second = block + N / 2;
#pragma omp target map(unnamed, block[0 : N])
  {
    first[1] = 3;
    second[1] = block[0] + 4;
  }
  CHECK(unnamed[2] == 3 && block[N / 2 + 1] == 4);

  int found = 0;
  table = block;
#pragma omp target map(to : table[N / 2 : 2]) map(from : found)
  found = look_up(N / 2 + 1);
  CHECK(found == 4 && table == block);
  free(block);
}

static void to_the_device(void) {
  int device = omp_get_default_device();
  int *memory = omp_target_alloc(N * sizeof *memory, device);
  int sum = 0;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    memory[i] = i;
#pragma omp target map(sum)
  sum = memory[N - 1];
  CHECK_EQ(sum, N - 1);
  omp_target_free(memory, device);
}

static void null_members(void) {
  struct {
    int *values;
    int count;
  } list = {0};
  int is_null = 0;
#pragma omp target enter data map(to : list, list.values[0 : list.count])
#pragma omp target map(list, list.values[0 : list.count], is_null)
  is_null = !list.values;
#pragma omp target exit data map(from : list, list.values[0 : list.count])
  CHECK(is_null && !list.values);
}

/* With only the section in a clause, the member is not copied. */
static void members_alone(void) {
  int device = omp_get_default_device();
  struct {
    int *none, *on_device;
  } lists = {NULL, omp_target_alloc(sizeof(int), device)};
  int count = 0;
  long none = 1, on_device = 0;
#pragma omp target map(lists.none[0 : count], lists.on_device[0 : count])      \
    map(none, on_device)
  {
    none = (long)lists.none;
    on_device = (long)lists.on_device;
  }
  CHECK_EQ(none, 0);
  CHECK_EQ(on_device, (long)lists.on_device);
  omp_target_free(lists.on_device, device);
}

static int last_of(const int *values, int count) {
  int last = 0;
#pragma omp target map(values[0 : count], last)
  last = values[count - 1];
  return last;
}

int main(void) {
  static const int primes[] = {2, 3, 5};
  into_the_same_construct();
  to_the_device();
  null_members();
  members_alone();
  CHECK_EQ(last_of(primes, 3), 5);
}
