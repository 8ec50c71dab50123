/* A copy that was put off happens before any other that touches its bytes. */
#include "libgomp-nvptx/memory/transfers.h"
#include "testsuite/unit/parts/suite.h"

enum { TOFROM = 3, BYTES = 1 << 20, ON_DEVICE = 7 };

static struct device device = {.backend = &emulator_backend,
                               .lock = PTHREAD_MUTEX_INITIALIZER};
static char array[BYTES], elsewhere[1];
static struct construct owner = {.maps = {1, (void *[]){array},
                                          (size_t[]){BYTES},
                                          (unsigned short[]){TOFROM}}};

/* Returns where the array is on the device. */
static char *put_off_download(void) {
  open_device(&device);
  char *mapped = allocate_on_device(&device, BYTES);
  mapped[BYTES - 1] = ON_DEVICE;
  ck_assert(put_off_copy(&device, &owner, TO_HOST, array, mapped, BYTES));
  return mapped;
}

START_TEST(a_new_mapping_waits_for_the_old_ones_result) {
  put_off_download();
  char *fresh = allocate_on_device(&device, 1);
  ck_assert(!put_off_copy(&device, NULL, TO_DEVICE, fresh, array + 5, 1));
  ck_assert_int_eq(array[BYTES - 1], ON_DEVICE);
}
END_TEST

START_TEST(a_write_on_the_device_waits_too) {
  char *mapped = put_off_download();
  ck_assert(!put_off_copy(&device, NULL, TO_DEVICE, mapped + 5, elsewhere, 1));
  ck_assert_int_eq(array[BYTES - 1], ON_DEVICE);
}
END_TEST

START_TEST(another_reader_does_not) {
  char *mapped = put_off_download();
  ck_assert(!put_off_copy(&device, NULL, TO_HOST, elsewhere, mapped, 1));
  ck_assert_int_eq(array[BYTES - 1], 0);
  complete_transfers(&device, &owner);
  ck_assert_int_eq(array[BYTES - 1], ON_DEVICE);
}
END_TEST

int main(void) {
  return RUN_TESTS("transfers", a_new_mapping_waits_for_the_old_ones_result,
                   a_write_on_the_device_waits_too, another_reader_does_not);
}
