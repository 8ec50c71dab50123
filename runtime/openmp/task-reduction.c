/* Task reductions. GCC's code gives each thread a zeroed part of one array for
   its private copies, and merges the parts afterwards. */
#include "runtime/openmp/task.h"
#include "runtime/stop.h"

/* GCC's array of words, which leaves OUTER and END to the runtime. */
struct reductions {
  uintptr_t count;
  uintptr_t part_bytes;
  union {
    uintptr_t alignment; /* from GCC */
    char *parts;         /* back to GCC */
  };
  uintptr_t allocator;
  uintptr_t next; /* GCC always makes it null */
  struct reductions *outer;
  char *end;
  struct {
    char *original;
    uintptr_t offset; /* in a part */
    uintptr_t spare;
  } items[];
};

INLINE char *allocate_parts(const struct reductions *reductions) {
  return heddle_construct_memory(reductions->alignment,
                                 reductions->part_bytes * thread_count());
}

INLINE void set_parts(struct reductions *reductions, char *parts) {
  reductions->parts = parts;
  reductions->end = parts + reductions->part_bytes * thread_count();
  reductions->outer = own_work()->reductions;
}

void GOMP_taskgroup_reduction_register(struct reductions *reductions) {
  set_parts(reductions, allocate_parts(reductions));
  own_work()->reductions = reductions;
}

/* It also ends those of a parallel region, which were never this task's. */
void GOMP_taskgroup_reduction_unregister(struct reductions *reductions) {
  if (own_work()->reductions == reductions)
    own_work()->reductions = reductions->outer;
  free(reductions->parts);
}

/* Each thread has a description of its own, and they share the parts. */
void GOMP_scope_start(struct reductions *reductions) {
  char *parts = own_number() == 0 ? allocate_parts(reductions) : NULL;
  set_parts(reductions, heddle_share_pointer(parts));
  own_work()->reductions = reductions;
}

void GOMP_workshare_task_reduction_unregister(UNUSED gcc_bool is_cancelled) {
  struct reductions *reductions = own_work()->reductions;
  own_work()->reductions = reductions->outer;
  GOMP_barrier(); /* publishes thread 0's merge */
  if (own_number() == 0)
    free(reductions->parts);
}

/* The link step turns GOMP_parallel_reductions into GOMP_parallel, with a call
   of the first of these at the body's start and of the second after it. The
   description is shared, and DATA begins with a pointer to it. */
void heddle_task_reductions_enter(struct reductions **data) {
  struct reductions *reductions = *data;
  if (own_number() == 0)
    set_parts(reductions, allocate_parts(reductions));
  GOMP_barrier(); /* publishes the parts */
  own_work()->reductions = reductions;
}

uint32_t heddle_task_reductions_threads(struct reductions **data) {
  const struct reductions *reductions = *data;
  return (reductions->end - reductions->parts) / reductions->part_bytes;
}

/* ADDRESS is that of an original, or of any thread's copy. Returns THREAD's. */
static OUT_OF_LINE char *find_copy(const struct reductions *reductions,
                                   uint32_t thread, const char *address,
                                   char **original) {
  for (; reductions; reductions = reductions->outer) {
    bool is_copy = address >= reductions->parts && address < reductions->end;
    uintptr_t offset =
        is_copy ? (address - reductions->parts) % reductions->part_bytes : 0;
    for (uintptr_t i = 0; i < reductions->count; i++)
      if (is_copy ? reductions->items[i].offset == offset
                  : reductions->items[i].original == address) {
        if (original)
          *original = reductions->items[i].original;
        return reductions->parts + thread * reductions->part_bytes +
               reductions->items[i].offset;
      }
  }
  heddle_fail("a variable in an in_reduction clause is in no enclosing "
              "task_reduction clause, nor in a reduction with the task "
              "modifier");
}

/* The originals of the first WITH_ORIGINALS addresses go after all COUNT. */
void GOMP_task_reduction_remap(size_t count, size_t with_originals,
                               char **addresses) {
  for (size_t i = 0; i < count; i++)
    addresses[i] = find_copy(own_work()->reductions, own_number(), addresses[i],
                             i < with_originals ? &addresses[count + i] : NULL);
}
