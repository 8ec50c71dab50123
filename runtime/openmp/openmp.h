/* What the files of the OpenMP runtime share. */
#ifndef HEDDLE_RUNTIME_OPENMP_H
#define HEDDLE_RUNTIME_OPENMP_H

#include "runtime/c/libc.h"
#include "runtime/team/self.h"

/* _Bool in the device's calling convention. */
typedef uint8_t gcc_bool;

/* omp_sched_t, and what GCC passes for schedule(runtime). */
enum {
  SCHEDULE_RUNTIME,
  SCHEDULE_STATIC,
  SCHEDULE_DYNAMIC,
  SCHEDULE_GUIDED,
  SCHEDULE_AUTO
};
#define SCHEDULE_MONOTONIC 0x80000000U

INLINE struct work *own_work(void) { return &heddle_self()->region.work; }

INLINE uint32_t own_number(void) { return heddle_self()->region.thread_number; }
INLINE uint32_t thread_count(void) {
  return heddle_self()->region.thread_count;
}

void GOMP_barrier(void);

/* Every thread of the region calls this, and gets thread 0's POINTER. */
void *heddle_share_pointer(void *pointer);

/* Zeroed memory that any thread can reach, for free() to release. */
void *heddle_construct_memory(size_t alignment, size_t size);

/* The number of iterations from START towards END, which differs from it. */
INLINE uint64_t trip_count(bool is_up, uint64_t start, uint64_t end,
                           uint64_t step) {
  return is_up ? (end - start - 1) / step + 1 : (start - end - 1) / -step + 1;
}

INLINE uint64_t signed_trips(int64_t start, int64_t end, int64_t step) {
  bool is_empty = step > 0 ? start >= end : start <= end;
  return is_empty ? 0 : trip_count(step > 0, start, end, step);
}

INLINE uint64_t unsigned_trips(bool is_up, uint64_t start, uint64_t end,
                               uint64_t step) {
  bool is_empty = is_up ? start >= end : start <= end;
  return is_empty ? 0 : trip_count(is_up, start, end, step);
}

/* Where part PART starts, when COUNT is cut evenly with longer parts first. */
INLINE uint64_t even_cut(uint64_t count, uint64_t parts, uint64_t part) {
  return part * (count / parts) + smaller(part, count % parts);
}

#endif
