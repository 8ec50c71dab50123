// No window opens where the kernel could tell, however it reaches the array.
// Each thread keeps to its own elements, so nothing here is a race.
// TRACE: device=
// TRACE-NOT: windows=
#include "check.h"

enum { N = 64, ROUNDS = 2000 };

static int mine(int i, int round) { return i * 37 % N + round % 2 * N; }

/* There are enough idle iterations for a window to seem worth it. */
enum { PADDED = 30000 };
#define EACH_OWNER                                                             \
  for (int i = 0; i < PADDED; i++)                                             \
    for (int round = 0; i < N && round < ROUNDS; round++)

static void expect(int *array, int value) {
#pragma omp target update from(array[0 : 2 * N])
  for (int i = 0; i < 2 * N; i++) {
    CHECK_EQ(array[i], value);
    array[i] = 0;
  }
#pragma omp target update to(array[0 : 2 * N])
}

static void through_slot(const int *table, int *alias) {
#pragma omp target teams distribute parallel for map(to : table[0 : 2 * N])
  EACH_OWNER
  alias[mine(i, round)] = table[mine(i, round)] + 1;
}

/* The two sections do not overlap, but they lie in one array. */
static void through_neighbour(const int *table, int *after) {
#pragma omp target teams distribute parallel for map(to : table[0 : 2 * N])    \
    map(after[0 : 1])
  EACH_OWNER
  after[mine(i, round) - 2 * N] = table[mine(i, round)] + 1;
}

static void through_device_pointer(const int *table, int *alias) {
#pragma omp target teams distribute parallel for map(to : table[0 : 2 * N])    \
    is_device_ptr(alias)
  EACH_OWNER
  alias[mine(i, round)] = table[mine(i, round)] + 1;
}

static void through_memory(const int *table, int *alias) {
  int *pointers[2] = {alias, alias};
#pragma omp target teams distribute parallel for map(to : table[0 : 2 * N])
  EACH_OWNER
  pointers[i % 2][mine(i, round)] = table[mine(i, round)] + 1;
}

static void tally_then_read(int *count, const int *alias) {
  int wrong = 0;
#pragma omp target teams distribute parallel for map(count[0 : 2 * N])         \
    reduction(+ : wrong)
  EACH_OWNER {
#pragma omp atomic
    count[mine(i, round)]++;
    wrong += alias[mine(i, round)] != round / 2 + 1;
  }
  CHECK_EQ(wrong, 0);
}

static void tally_then_clear(int *count) {
#pragma omp target teams distribute parallel for map(count[0 : 2 * N])
  EACH_OWNER {
#pragma omp atomic
    count[mine(i, round)] += 5;
    count[mine(i, round)] = 7;
  }
}

static void mix_operations(int *count) {
#pragma omp target teams distribute parallel for map(count[0 : 2 * N])
  EACH_OWNER {
#pragma omp atomic
    count[mine(i, round)] += 3;
#pragma omp atomic
    count[mine(i, round)] &= 15;
  }
}

static void tally_then_flush(int *count) {
#pragma omp target teams distribute parallel for map(count[0 : 2 * N])
  EACH_OWNER {
#pragma omp atomic
    count[mine(i, round)]++;
#pragma omp flush
  }
}

int main(void) {
  int *array = calloc(2 * N + 1, sizeof *array), *on_device;
#pragma omp target enter data map(to : array[0 : 2 * N + 1])
#pragma omp target data use_device_ptr(array)
  on_device = array;

  through_slot(array, array);
  expect(array, ROUNDS / 2);
  through_neighbour(array, array + 2 * N);
  expect(array, ROUNDS / 2);
  through_device_pointer(array, on_device);
  expect(array, ROUNDS / 2);
  through_memory(array, on_device);
  expect(array, ROUNDS / 2);
  tally_then_read(array, array);
  expect(array, ROUNDS / 2);
  tally_then_clear(array);
  expect(array, 7);
  mix_operations(array);
  expect(array, 3 * ROUNDS / 2 % 16);
  tally_then_flush(array);
  expect(array, ROUNDS / 2);

  int *twin = calloc(2 * N, sizeof *twin);
  CHECK_EQ(omp_target_associate_ptr(twin, on_device, 2 * N * sizeof *twin, 0,
                                    omp_get_default_device()),
           0);
  through_slot(array, twin);
  expect(array, ROUNDS / 2);
  tally_then_read(array, twin);
  expect(array, ROUNDS / 2);
}
