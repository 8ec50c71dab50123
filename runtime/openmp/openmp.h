/* What the files of the OpenMP runtime share. */
#ifndef HEDDLE_RUNTIME_OPENMP_H
#define HEDDLE_RUNTIME_OPENMP_H

#include "runtime/team/self.h"

/* For a parameter that libgomp's interface has and the device does not need. */
#define UNUSED __attribute__((unused))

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

#endif
