/* A kernel that takes its arrays to be apart runs only when they are. Each
   function is called with two arrays, then in each way that they can meet. */
// FLAGS: -fheddle-width=8
// TRACE: width=8
// TRACE: width=32
// TRACE: width=32
#include "check.h"

#include <string.h>

enum { ROWS = 12, LENGTH = 70, SIZE = ROWS * LENGTH + 1 };

typedef void function(const int *from, int *to);

static void shift(const int *from, int *to) {
  int length = LENGTH;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < length - 1; j++)
      to[i * length + j] = from[i * length + j] + j;
}

static void accumulate(const int *from, int *to) {
  int length = LENGTH;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < length - 1; j++)
      to[i * length + 5] += from[i * length + j];
}

static void reload(const int *from, int *to) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < SIZE - 4; i += 4) {
    to[i] = from[i + 1] + 1;
    to[i + 1] = from[i + 1] + from[i];
  }
}

static void fill(int *array) {
  for (int i = 0; i < SIZE; i++)
    array[i] = i * 37 % 101;
}

static void expect(function *run, int *want, const int *other, int offset) {
  int device = omp_get_default_device();
  fill(want);
  omp_set_default_device(omp_get_initial_device());
  run(other ? other : want, want + offset);
  omp_set_default_device(device);
}

static void check_mapped(function *run, const int *other, int offset) {
  int want[SIZE], got[SIZE];
  expect(run, want, other, offset);
  fill(got);
#pragma omp target data map(got)
  run(other ? other : got, got + offset);
  CHECK(memcmp(got, want, sizeof got) == 0);
}

/* Two host arrays share one piece of device memory. */
static void check_associated(function *run) {
  int want[SIZE], got[SIZE], twin[SIZE];
  int device = omp_get_default_device();
  expect(run, want, NULL, 1);
  fill(got);
  void *memory = omp_target_alloc(sizeof got, device);
  CHECK_EQ(omp_target_associate_ptr(got, memory, sizeof got, 0, device), 0);
  CHECK_EQ(omp_target_associate_ptr(twin, memory, sizeof got, 0, device), 0);
#pragma omp target update to(got)
  run(twin, got + 1);
#pragma omp target update from(got)
  CHECK(memcmp(got, want, sizeof got) == 0);
  CHECK_EQ(omp_target_disassociate_ptr(got, device), 0);
  CHECK_EQ(omp_target_disassociate_ptr(twin, device), 0);
  omp_target_free(memory, device);
}

int main(void) {
  static int other[SIZE];
  function *const functions[] = {shift, accumulate, reload};
  fill(other);
#pragma omp target enter data map(to : other)
  for (int i = 0; i < 3; i++) {
    check_mapped(functions[i], other, 1);
    check_mapped(functions[i], NULL, 0);
    check_mapped(functions[i], NULL, 1);
  }
  for (int i = 0; i < 3; i++)
    check_associated(functions[i]);
}
