/* Device numbers. The host's is the first after the devices', or -1. */
#include "libgomp-nvptx/entries/entries.h"
#include "libgomp-nvptx/launch/registry.h"
#include "libgomp-nvptx/openacc/openacc.h"
#include "libgomp-nvptx/settings.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { INITIAL_DEVICE = -1, INVALID_DEVICE = -4, DEFAULT_DEVICE = -5 };

static const char host_uid[] = "OMP_INITIAL_DEVICE";
static atomic_bool has_set_default;

int count_devices(void) {
  static atomic_int count = -1;
  if (count < 0)
    count = choose_devices(code_of_program());
  return count;
}

/* Under MANDATORY, a libgomp that has no devices starts with an invalid one. */
ENTRY(int, omp_get_default_device, void) {
  int number = libgomp()->omp_get_default_device();
  bool is_libgomps =
      number == INT32_MIN || (number == INVALID_DEVICE && !has_set_default &&
                              !getenv("OMP_DEFAULT_DEVICE"));
  return is_libgomps ? 0 : number;
}

ENTRY(void, omp_set_default_device, int number) {
  has_set_default |= number == INVALID_DEVICE;
  libgomp()->omp_set_default_device(number);
}

ENTRY(int, omp_get_num_devices, void) { return count_devices(); }
ENTRY(int, omp_get_initial_device, void) { return count_devices(); }
ENTRY(int, omp_get_device_num, void) { return count_devices(); }

/* The first number after the devices' means the host. A device clause may well
   intend that, but a default device or an MPI rank hardly does. */
static void explain_number(int number, bool is_default) {
  static atomic_flag said = ATOMIC_FLAG_INIT;
  bool is_host = number == count_devices();
  bool is_per_rank = settings()->local_rank >= 0;
  if (is_host &&
      ((!is_default && !is_per_rank) || atomic_flag_test_and_set(&said)))
    return;
  char *why = format_text(
      "%s is %d, and %sthe last device is %d",
      is_default ? "the default device" : "a device clause", number,
      is_per_rank ? "under HEDDLE_GPU_PER_RANK " : "", count_devices() - 1);
  if (is_host) /* which even MANDATORY allows */
    notice("running target regions on the host: %s", why);
  else
    fall_back_to_host(why);
  free(why);
}

struct device *device_for(int number, bool is_region) {
  if (openacc_word(number))
    return current_device(is_region);
  bool is_default = number == GOMP_DEFAULT_DEVICE || number == DEFAULT_DEVICE;
  if (is_default)
    number = __wrap_omp_get_default_device();
  if (number == (is_default ? INITIAL_DEVICE : GOMP_HOST_FALLBACK))
    return NULL;
  if (number == INVALID_DEVICE)
    fail("a construct is for omp_invalid_device");
  int count = count_devices();
  if (number >= 0 && number < count)
    return device_numbered(number);
  if (count && (is_region || number != count))
    explain_number(number, is_default);
  return NULL;
}

static int or_default(int number) {
  return number == DEFAULT_DEVICE ? __wrap_omp_get_default_device() : number;
}

bool find_device(int number, struct device **device) {
  number = or_default(number);
  int count = count_devices();
  *device = number >= 0 && number < count ? device_numbered(number) : NULL;
  if (number == INVALID_DEVICE)
    fail("a routine was given omp_invalid_device");
  bool is_valid = *device || number == count || number == INITIAL_DEVICE;
  if (!is_valid && settings()->offload_is_mandatory)
    fail("OMP_TARGET_OFFLOAD is MANDATORY, but a routine was given device %d, "
         "and the last is %d",
         number, count - 1);
  return is_valid;
}

/* Mapped data stays, so a device has nothing to give up but idle memory. */
ENTRY(int, omp_pause_resource, int kind, int number) {
  number = or_default(number);
  if (number == count_devices() || number == INITIAL_DEVICE)
    return libgomp()->omp_pause_resource_all(kind);
  if (number < 0 || number > count_devices())
    return -1;
  if (device_numbered(number)->is_open)
    pool_trim(&device_numbered(number)->pool);
  return 0;
}

static const char *uid_of(const struct device *device) {
  static char *_Atomic uids[MOST_DEVICES];
  char *_Atomic *uid = &uids[device->openmp_number];
  if (!*uid)
    *uid = device->backend->identifier
               ? device->backend->identifier(device)
               : format_text("%s%d", device->backend->name, device->number);
  return *uid;
}

ENTRY(const char *, omp_get_uid_from_device, int number) {
  number = or_default(number);
  if (number < INITIAL_DEVICE || number > count_devices())
    return NULL;
  return number == INITIAL_DEVICE || number == count_devices()
             ? host_uid
             : uid_of(device_numbered(number));
}

ENTRY(int, omp_get_device_from_uid, const char *uid) {
  for (int number = 0; uid && number < count_devices(); number++)
    if (strcmp(uid, uid_of(device_numbered(number))) == 0)
      return number;
  return uid && strcmp(uid, host_uid) == 0 ? INITIAL_DEVICE : INVALID_DEVICE;
}

/* Fortran's names. Its other device routines are bound to C's. */

ENTRY(int32_t, omp_get_num_devices_, void) { return count_devices(); }
ENTRY(int32_t, omp_get_initial_device_, void) { return count_devices(); }
ENTRY(int32_t, omp_get_device_num_, void) { return count_devices(); }

ENTRY(int32_t, omp_get_default_device_, void) {
  return __wrap_omp_get_default_device();
}

ENTRY(void, omp_set_default_device_, const int32_t *number) {
  __wrap_omp_set_default_device(*number);
}

static int narrow(int64_t number) {
  return number > INT32_MAX    ? INT32_MAX
         : number < -INT32_MAX ? -INT32_MAX
                               : (int)number;
}

ENTRY(void, omp_set_default_device_8_, const int64_t *number) {
  __wrap_omp_set_default_device(narrow(*number));
}

ENTRY(int32_t, omp_pause_resource_, const int32_t *kind,
      const int32_t *number) {
  return __wrap_omp_pause_resource(*kind, *number);
}

ENTRY(void, omp_get_uid_from_device_, const char **uid, size_t *length,
      int32_t number) {
  *uid = __wrap_omp_get_uid_from_device(number);
  *length = *uid ? strlen(*uid) : 0;
}

ENTRY(void, omp_get_uid_from_device_8_, const char **uid, size_t *length,
      int64_t number) {
  __wrap_omp_get_uid_from_device_(uid, length, narrow(number));
}

ENTRY(int32_t, omp_get_device_from_uid_, const char *uid, size_t length) {
  char *text = format_text("%.*s", (int)length, uid);
  int number = __wrap_omp_get_device_from_uid(text);
  free(text);
  return number;
}
