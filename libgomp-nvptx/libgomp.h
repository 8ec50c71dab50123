/* The parts of libgomp's ABI that the plugin uses. It is the same from GCC 12
   to 15. */
#ifndef HEDDLE_LIBGOMP_H
#define HEDDLE_LIBGOMP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  GOMP_TYPE_NVPTX = 5,
  GOMP_CAPABILITY_OPENMP = 4,
  GOMP_FIRST_IMAGE_VERSION = 1 << 16, /* which every libgomp accepts */
  GOMP_DEFAULT_DEVICE = -1
};

/* A map kind is the low byte; the high one is the logarithm of an alignment. */
enum {
  MAP_KIND_MASK = 0xff,
  MAP_ALIGNMENT_SHIFT = 8,
  MAP_FROM_BIT = 0x02,
  MAP_SPECIAL_BITS = 0x0c,
  MAP_IMPLICIT_BITS = 0x60, /* one of them alone marks a special kind */
  MAP_DESCRIPTOR = 0x05,
  MAP_FIRSTPRIVATE = 0x0c,
  MAP_FIRSTPRIVATE_INTEGER = 0x0d,
  MAP_EMPTY_SECTION = 0x0f,
  MAP_STRUCT = 0x1c,
  MAP_ALWAYS_POINTER = 0x1d
};

/* A word of GOMP_target_ext's last argument. */
enum {
  ARGUMENT_DEVICE_MASK = 0x7f, /* 0 is every type of device */
  ARGUMENT_VALUE_FOLLOWS = 0x80,
  ARGUMENT_NAME_MASK = 0xff00,
  ARGUMENT_NUM_TEAMS = 0x100,
  ARGUMENT_THREAD_LIMIT = 0x200,
  ARGUMENT_VALUE_SHIFT = 16
};

struct gomp_host_variable {
  void *address;
  uintptr_t size;
};

struct gomp_host_table {
  void **regions, **regions_end;
  struct gomp_host_variable *variables, *variables_end;
};

struct gomp_range {
  uintptr_t start, end;
};

void GOMP_offload_register_ver(unsigned version, const void *host_table,
                               int type, const void *data);
void GOMP_offload_unregister_ver(unsigned version, const void *host_table,
                                 int type, const void *data);
void GOMP_target_ext(int device, void (*region)(void *), size_t slot_count,
                     void **host_addresses, size_t *sizes,
                     unsigned short *kinds, unsigned flags, void **depend,
                     void **arguments);
void GOMP_target_data_ext(int device, size_t count, void **host_addresses,
                          size_t *sizes, unsigned short *kinds);
void GOMP_taskwait_depend(void **depend);
int omp_target_associate_ptr(const void *host, const void *memory, size_t size,
                             size_t offset, int device);
int omp_get_cancellation(void);
int omp_get_max_task_priority(void);
int omp_get_default_device(void);
int omp_get_num_devices(void);

#endif
