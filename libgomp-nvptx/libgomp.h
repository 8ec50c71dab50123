/* What we use of the compiler's libgomp, which keeps the host's threads and
   tasks, and runs regions on the host. */
#ifndef HEDDLE_LIBGOMP_H
#define HEDDLE_LIBGOMP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A construct's device. */
enum { GOMP_DEFAULT_DEVICE = -1, GOMP_HOST_FALLBACK = -2 };

/* A construct's flags. */
enum { GOMP_NOWAIT = 1, GOMP_EXIT_DATA = 2 };
enum { GOMP_TASK_DEPENDS = 1 << 3, GOMP_TASK_DETACHES = 1 << 13 };

/* A word of GOMP_target_ext's last argument. */
enum {
  ARGUMENT_DEVICE_MASK = 0x7f, /* 0 is every type of device */
  ARGUMENT_VALUE_FOLLOWS = 0x80,
  ARGUMENT_NAME_MASK = 0xff00,
  ARGUMENT_NUM_TEAMS = 0x100,
  ARGUMENT_THREAD_LIMIT = 0x200,
  ARGUMENT_VALUE_SHIFT = 16
};

typedef void gomp_body(void *data);
typedef void gomp_copier(void *to, void *from);

/* Its functions whose names we define too. */
#define SHADOWED_FUNCTIONS(FUNCTION)                                           \
  FUNCTION(void, GOMP_target_ext, int device, gomp_body *region, size_t count, \
           void **addresses, size_t *sizes, unsigned short *kinds,             \
           unsigned flags, void **depend, void **arguments)                    \
  FUNCTION(void, GOMP_task, gomp_body *body, void *data, gomp_copier *copy,    \
           long size, long alignment, bool may_defer, unsigned flags,          \
           void **depend, int priority, void *event)                           \
  FUNCTION(void, GOMP_taskloop, gomp_body *body, void *data,                   \
           gomp_copier *copy, long size, long alignment, unsigned flags,       \
           unsigned long tasks, int priority, long start, long end, long step) \
  FUNCTION(void, GOMP_taskloop_ull, gomp_body *body, void *data,               \
           gomp_copier *copy, long size, long alignment, unsigned flags,       \
           unsigned long tasks, int priority, uint64_t start, uint64_t end,    \
           uint64_t step)                                                      \
  FUNCTION(void, GOMP_teams_reg, gomp_body *body, void *data, unsigned teams,  \
           unsigned thread_limit, unsigned flags)                              \
  FUNCTION(void, GOMP_barrier, void)                                           \
  FUNCTION(void, GOMP_loop_end, void)                                          \
  FUNCTION(void, GOMP_sections_end, void)                                      \
  FUNCTION(void, GOMP_taskgroup_end, void)                                     \
  FUNCTION(void, GOMP_taskwait, void)                                          \
  FUNCTION(void, GOMP_taskwait_depend, void **depend)                          \
  FUNCTION(void, GOMP_taskwait_depend_nowait, void **depend) /* since 13 */    \
  FUNCTION(void *, omp_aligned_alloc, size_t alignment, size_t size,           \
           uintptr_t allocator)                                                \
  FUNCTION(void *, omp_aligned_calloc, size_t alignment, size_t count,         \
           size_t size, uintptr_t allocator)                                   \
  FUNCTION(void *, omp_realloc, void *start, size_t size, uintptr_t allocator, \
           uintptr_t former_allocator)                                         \
  FUNCTION(void, omp_free, void *start, uintptr_t allocator)                   \
  FUNCTION(int, omp_get_default_device, void)                                  \
  FUNCTION(void, omp_set_default_device, int device)                           \
  FUNCTION(int, omp_pause_resource_all, int kind)

struct libgomp {
#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
  SHADOWED_FUNCTIONS(DECLARE)
#undef DECLARE
  /* OpenMP 5.1, which libgomp follows from 14 on, leaves a pointer to nothing
     mapped as it is. Before, it became null. */
  bool keeps_unmapped_pointers;
  bool has_iterators;     /* in map clauses, since 16 */
  bool finds_null_absent; /* as OpenMP 6.0 does, likewise */
  /* Whether code that Heddle did not link finds libgomp's names before ours. */
  bool comes_first;
};

const struct libgomp *libgomp(void);

void GOMP_taskgroup_start(void);
uintptr_t omp_get_default_allocator(void);
int omp_get_cancellation(void);
int omp_get_max_task_priority(void);
int omp_get_level(void);
int omp_in_final(void);
int omp_get_num_places(void);
int omp_get_place_num_procs(int place);
void omp_get_place_proc_ids(int place, int *processors);

#endif
