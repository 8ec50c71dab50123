/* The parts of libgomp's ABI that the plugin uses. It is the same from GCC 12
   to 16, but for plugin.c's remarks. */
#ifndef HEDDLE_LIBGOMP_H
#define HEDDLE_LIBGOMP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  GOMP_TYPE_NVPTX = 5,
  GOMP_CAPABILITY_OPENMP = 4,
  GOMP_FIRST_IMAGE_VERSION = 1 << 16, /* which every libgomp accepts */
  GOMP_DEFAULT_DEVICE = -1,
  /* Under MANDATORY, since 14: a task made before devices were counted. */
  GOMP_UNSETTLED_DEVICE = INT32_MIN
};

/* A construct's flags. */
enum { GOMP_NOWAIT = 1, GOMP_EXIT_DATA = 2 };
enum { GOMP_TASK_DEPENDS = 8 };

/* A map kind is the low byte; the high one is the logarithm of an alignment. */
enum {
  MAP_KIND_MASK = 0xff,
  MAP_ALIGNMENT_SHIFT = 8,
  MAP_ALLOC = 0x00,
  MAP_TO_BIT = 0x01,
  MAP_FROM_BIT = 0x02,
  MAP_SPECIAL_BITS = 0x0c,
  MAP_ALWAYS_BIT = 0x10,
  MAP_IMPLICIT_BITS = 0x60, /* one of them alone marks a special kind */
  MAP_POINTER = 0x04,
  MAP_DESCRIPTOR = 0x05,
  MAP_DELETE = 0x07,
  MAP_FIRSTPRIVATE = 0x0c,
  MAP_FIRSTPRIVATE_INTEGER = 0x0d,
  MAP_EMPTY_SECTION = 0x0f,
  MAP_RELEASE = 0x17,
  MAP_STRUCT = 0x1c,
  MAP_ALWAYS_POINTER = 0x1d,
  MAP_ATTACH = 0x50,
  MAP_DETACH = 0x51,
  MAP_ATTACH_EMPTY = 0x52,
  /* Since GCC 14. */
  MAP_UNORDERED_STRUCT = 0x5c,
  MAP_ALWAYS_PRESENT = 0x94 /* with MAP_TO_BIT or MAP_FROM_BIT */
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

typedef void gomp_body(void *data);
typedef void gomp_copier(void *to, void *from);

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
void GOMP_target_end_data(void);
void GOMP_target_update_ext(int device, size_t count, void **host_addresses,
                            size_t *sizes, unsigned short *kinds,
                            unsigned flags, void **depend);
void GOMP_target_enter_exit_data(int device, size_t count,
                                 void **host_addresses, size_t *sizes,
                                 unsigned short *kinds, unsigned flags,
                                 void **depend);
void GOMP_PLUGIN_target_task_completion(void *task);
void GOMP_task(gomp_body *body, void *data, gomp_copier *copy, long size,
               long alignment, bool may_defer, unsigned flags, void **depend,
               int priority, void *event);
void GOMP_taskloop(gomp_body *body, void *data, gomp_copier *copy, long size,
                   long alignment, unsigned flags, unsigned long tasks,
                   int priority, long start, long end, long step);
void GOMP_taskloop_ull(gomp_body *body, void *data, gomp_copier *copy,
                       long size, long alignment, unsigned flags,
                       unsigned long tasks, int priority, uint64_t start,
                       uint64_t end, uint64_t step);
void GOMP_teams_reg(gomp_body *body, void *data, unsigned teams,
                    unsigned thread_limit, unsigned flags);
void GOMP_barrier(void);
void GOMP_loop_end(void);
void GOMP_sections_end(void);
void GOMP_taskgroup_end(void);
void GOMP_taskwait(void);
__attribute__((weak)) void GOMP_taskwait_depend_nowait(void **depend);
void GOMP_taskwait_depend(void **depend);
int omp_target_associate_ptr(const void *host, const void *memory, size_t size,
                             size_t offset, int device);
int omp_get_cancellation(void);
int omp_get_max_task_priority(void);
int omp_get_default_device(void);
int omp_get_num_devices(void);
int omp_target_is_present(const void *host, int device);
int omp_get_level(void);
int omp_get_num_procs(void);
int omp_get_num_threads(void);
int omp_in_final(void);
int omp_get_num_places(void);
int omp_get_place_num_procs(int place);
void omp_get_place_proc_ids(int place, int *processors);

#endif
