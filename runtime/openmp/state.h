/* The state of the OpenMP routines and of the constructs that GCC expands. */
#ifndef HEDDLE_RUNTIME_OPENMP_STATE_H
#define HEDDLE_RUNTIME_OPENMP_STATE_H

#include <stdint.h>

/* A parallel region inherits these. All zero stands for the defaults. */
struct icvs {
  uint32_t num_threads;
  uint32_t schedule; /* an omp_sched_t */
  int32_t chunk;
};

/* Each thread's, in each parallel region. It starts as zeros. */
struct work {
  uint64_t next;
};

/* One for each team, in memory that its threads share. */
struct shared_work {
  void *copied;
};

#endif
