/* The worksharing loops that GCC expands itself. Every schedule is dealt out in
   turn, so threads need no shared counter and may be in different loops. */
#ifndef HEDDLE_RUNTIME_OPENMP_LOOP_H
#define HEDDLE_RUNTIME_OPENMP_LOOP_H

#include "runtime/openmp/openmp.h"

/* What the threads of one construct share. It is on the heap, so that it can
   outlive the next construct's start; the last thread to leave frees it. */
struct meeting {
  _Alignas(64) uint32_t departed;
  uint32_t dimensions; /* of a doacross nest */
  uint64_t turn;       /* ordered: the first iteration that is not yet over */
  /* Doacross: each dimension's count, and then each thread's progress. */
  uint64_t *words;
};

/* What a construct needs beyond its iterations. */
struct needs {
  bool is_ordered;
  uint32_t dimensions;
  const uint64_t *counts;
  struct reductions *reductions;
  void **memory; /* holds a size, and gets that many shared zero bytes */
};

INLINE struct dealing *own_dealing(void) { return &own_work()->dealing; }

void heddle_deal(uint64_t lower, uint64_t step, uint64_t count,
                 uint64_t schedule, uint64_t chunk, const struct needs *needs);

/* Gives the bounds of this thread's next chunk, if there is one. */
bool heddle_deal_next(uint64_t *start, uint64_t *end);

void GOMP_loop_end_nowait(void);

/* Lets the threads that wait for the chunk in hand go on. */
void heddle_pass_turn(void);
void heddle_post_chunk(void);

#endif
