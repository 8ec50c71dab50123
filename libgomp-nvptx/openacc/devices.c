/* The routines that choose and describe devices. The current device is OpenMP's
   default one, so a program that uses both needs to choose only once. */
#include "libgomp-nvptx/devices/gpu.h"
#include "libgomp-nvptx/openacc/openacc.h"

#include <stdio.h>
#include <stdlib.h>

/* acc_device_property_t */
enum property {
  MEMORY = 1,
  FREE_MEMORY = 2,
  NAME = 0x10001,
  VENDOR = 0x10002,
  DRIVER = 0x10003
};

enum { NAME_BYTES = 256, CUDA_MAJOR = 1000, CUDA_MINOR = 10 };

int __wrap_omp_get_default_device(void);
void __wrap_omp_set_default_device(int number);

static _Thread_local struct {
  bool has_started, is_on_host;
} own;

static void start_thread_from_settings(void) {
  if (own.has_started)
    return;
  own.has_started = true;
  own.is_on_host = settings()->openacc_type == OPENACC_HOST;
  if (settings()->openacc_type == OPENACC_NVIDIA && !count_devices())
    fail("ACC_DEVICE_TYPE asks for a GPU, but the program has none");
  int number = settings()->openacc_number;
  if (number < 0 || own.is_on_host || !count_devices())
    return;
  if (number >= count_devices())
    fail("ACC_DEVICE_NUM is %d, but the last device is %d", number,
         count_devices() - 1);
  __wrap_omp_set_default_device(number);
}

struct device *current_device(bool is_for_region) {
  start_thread_from_settings();
  return own.is_on_host ? NULL : device_for(GOMP_DEFAULT_DEVICE, is_for_region);
}

struct device *ready_current_device(void) {
  struct device *device = current_device(false);
  return device && use_device(device) ? device : NULL;
}

ROUTINE(int, acc_get_device_type, void) {
  return current_device(false) ? TYPE_NVIDIA : TYPE_HOST;
}

/* The host, NVIDIA's or none. The emulator counts as NVIDIA's. */
static enum device_type resolve(int type) {
  start_thread_from_settings();
  if (type == TYPE_CURRENT)
    return __wrap_acc_get_device_type();
  if (type == TYPE_DEFAULT)
    return count_devices() && settings()->openacc_type != OPENACC_HOST
               ? TYPE_NVIDIA
               : TYPE_HOST;
  if (type == TYPE_NOT_HOST || type == TYPE_NVIDIA)
    return count_devices() ? TYPE_NVIDIA : TYPE_NONE;
  return type == TYPE_HOST ? TYPE_HOST : TYPE_NONE;
}

static enum device_type require(int type, const char *routine) {
  if (resolve(type) == TYPE_NONE)
    fail("%s was given the device type %d, and the program has no such device",
         routine, type);
  return resolve(type);
}

ROUTINE(int, acc_get_num_devices, int type) {
  return resolve(type) == TYPE_NVIDIA ? count_devices()
                                      : resolve(type) == TYPE_HOST;
}

ROUTINE(void, acc_set_device_type, int type) {
  own.is_on_host = require(type, "acc_set_device_type") == TYPE_HOST;
}

ROUTINE(void, acc_set_device_num, int number, int type) {
  start_thread_from_settings();
  if (type != TYPE_NONE)
    own.is_on_host = require(type, "acc_set_device_num") == TYPE_HOST;
  if (own.is_on_host || !count_devices())
    return;
  if (number < 0)
    number = settings()->openacc_number < 0 ? 0 : settings()->openacc_number;
  /* MPI programs pass their rank, and may have more ranks than devices. */
  __wrap_omp_set_default_device(number % count_devices());
}

ROUTINE(int, acc_get_device_num, int type) {
  return resolve(type) == TYPE_NVIDIA ? __wrap_omp_get_default_device()
         : resolve(type) == TYPE_HOST ? 0
                                      : -1;
}

ROUTINE(void, acc_init, int type) {
  own.is_on_host = require(type, "acc_init") == TYPE_HOST;
  ready_current_device();
}

/* OpenMP may be using the device too, so mapped data stays. */
ROUTINE(void, acc_shutdown, int type) {
  for (int number = 0;
       require(type, "acc_shutdown") == TYPE_NVIDIA && number < count_devices();
       number++) {
    struct device *device = device_numbered(number);
    if (!device->is_open || !use_device(device))
      continue;
    await_queues(device);
    pool_trim(&device->pool);
  }
}

static struct device *device_of(int number, int type) {
  struct device *device = NULL;
  if (type == TYPE_CURRENT)
    device = current_device(false);
  else if (resolve(type) == TYPE_NVIDIA && number >= 0 &&
           number < count_devices())
    device = device_numbered(number);
  return device && use_device(device) ? device : NULL;
}

static size_t free_memory(struct device *device) {
  pool_trim(&device->pool);
  if (device->backend != &gpu_backend) {
    size_t used = pool_bytes(&device->pool);
    return used < device->memory_bytes ? device->memory_bytes - used : 0;
  }
  size_t unused = 0, total = 0;
  void *previous = enter_context(device);
  check_cuda(
      device,
      leave_context(device, previous, cuda.cuMemGetInfo(&unused, &total)),
      "ask for the free memory");
  return unused;
}

ROUTINE(size_t, acc_get_property, int number, int type, int property) {
  struct device *device = device_of(number, type);
  return !device                   ? 0
         : property == MEMORY      ? device->memory_bytes
         : property == FREE_MEMORY ? free_memory(device)
                                   : 0;
}

static const char *describe_driver(void) {
  static _Thread_local char driver[NAME_BYTES];
  int value = 0;
  if (cuda.cuDriverGetVersion(&value) != CUDA_SUCCESS)
    return NULL;
  snprintf(driver, sizeof driver, "CUDA Driver %d.%d", value / CUDA_MAJOR,
           value % CUDA_MAJOR / CUDA_MINOR);
  return driver;
}

ROUTINE(const char *, acc_get_property_string, int number, int type,
        int property) {
  struct device *device = device_of(number, type);
  if (property < NAME || property > DRIVER)
    return NULL;
  if (!device)
    return resolve(type) == TYPE_HOST && number == 0 ? "host" : NULL;
  if (device->backend != &gpu_backend)
    return property == VENDOR ? "Heddle" : device->backend->name;
  return property == VENDOR ? "Nvidia"
         : property == NAME ? device->model
                            : describe_driver();
}

static struct device *current_gpu(void) {
  struct device *device = ready_current_device();
  return device && device->backend == &gpu_backend ? device : NULL;
}

/* The address of a CUdevice, which is an ordinal. */
ROUTINE(void *, acc_get_current_cuda_device, void) {
  struct device *device = current_gpu();
  return device ? &device->number : NULL;
}

ROUTINE(void *, acc_get_current_cuda_context, void) {
  struct device *device = current_gpu();
  return device ? ((struct gpu *)device->state)->context : NULL;
}

/* Fortran's names. */

ROUTINE(int, acc_get_num_devices_h_, const int *type) {
  return __wrap_acc_get_num_devices(*type);
}

ROUTINE(void, acc_set_device_type_h_, const int *type) {
  __wrap_acc_set_device_type(*type);
}

ROUTINE(int, acc_get_device_type_h_, void) {
  return __wrap_acc_get_device_type();
}

ROUTINE(void, acc_set_device_num_h_, const int *number, const int *type) {
  __wrap_acc_set_device_num(*number, *type);
}

ROUTINE(int, acc_get_device_num_h_, const int *type) {
  return __wrap_acc_get_device_num(*type);
}

ROUTINE(void, acc_init_h_, const int *type) { __wrap_acc_init(*type); }
ROUTINE(void, acc_shutdown_h_, const int *type) { __wrap_acc_shutdown(*type); }

ROUTINE(size_t, acc_get_property_h_, int number, int type, int property) {
  return __wrap_acc_get_property(number, type, property);
}

ROUTINE(void, acc_get_property_string_h_, int number, int type, int property,
        char *string, size_t length) {
  const char *text = __wrap_acc_get_property_string(number, type, property);
  memset(string, ' ', length);
  if (text)
    memcpy(string, text, strnlen(text, length));
}
