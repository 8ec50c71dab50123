// ENV: HEDDLE_EMULATOR_DEVICES=2
#include "check.h"

enum { ROWS = 6, COLUMNS = 8, N = ROWS * COLUMNS, BYTES = N * sizeof(int) };

static void negate(int *items, int device) {
#pragma omp target teams distribute parallel for is_device_ptr(items)          \
    device(device)
  for (int i = 0; i < N; i++) {
    CHECK_ON_DEVICE();
    items[i] = -items[i];
  }
}

/* Large enough for the copies to be pipelined on a GPU. */
static void check_large_copy(int host) {
  size_t count = (5 << 20) + 3, bytes = count * sizeof(unsigned);
  unsigned *sent = malloc(bytes), *received = calloc(1, bytes);
  unsigned *memory = omp_target_alloc(bytes, 0);
  for (size_t i = 0; i < count; i++)
    sent[i] = i;
  CHECK_EQ(omp_target_memcpy(memory, sent, bytes, 0, 0, 0, host), 0);
#pragma omp target is_device_ptr(memory)
  memory[count - 1] += memory[1];
  CHECK_EQ(omp_target_memcpy(received, memory, bytes, 0, 0, host, 0), 0);
  for (size_t i = 0; i < count; i++)
    CHECK_EQ(received[i], i + (i == count - 1));
  omp_target_free(memory, 0);
  free(sent), free(received);
}

int main(void) {
  int host = omp_get_initial_device(), last = omp_get_num_devices() - 1;
  int items[N], corner[2][3];
  for (int i = 0; i < N; i++)
    items[i] = i;
  int *first = omp_target_alloc(BYTES, last);
  int *second = omp_target_alloc(BYTES, last);
  CHECK(first && (size_t)first % 256 == 0);
  CHECK(!omp_target_alloc((size_t)1 << 50, last));

  CHECK_EQ(omp_target_memcpy(first, items, BYTES, 0, 0, last, host), 0);
  negate(first, last);
  CHECK_EQ(omp_target_memcpy(second, first, BYTES, 0, 0, last, last), 0);
  CHECK_EQ(omp_target_memcpy_rect(corner, second, sizeof(int), 2,
                                  (size_t[]){2, 3}, (size_t[]){0, 0},
                                  (size_t[]){4, 5}, (size_t[]){2, 3},
                                  (size_t[]){ROWS, COLUMNS}, host, last),
           0);
  CHECK(corner[0][0] == -37 && corner[1][2] == -47);

  CHECK_EQ(omp_target_associate_ptr(items, second, BYTES, 0, last), 0);
#pragma omp target device(last)
  items[3] *= 10;
#pragma omp target data device(last) map(items) use_device_addr(items)
  negate(items, last);
#pragma omp target update device(last) from(items)
  CHECK(items[3] == 30 && items[4] == 4);
  CHECK_EQ(omp_target_disassociate_ptr(items, last), 0);
  omp_target_free(first, last);
  omp_target_free(second, last);
  check_large_copy(host);
}
