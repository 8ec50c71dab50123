/* Long loops that others help with, under split and dynamic.

   A loop is cut into chunks, which depend on its length and the team's width
   alone. An executor, which is a warp or else a block-wide team, runs one chunk
   at a time, and leaves a record of its partial reductions. The owner posts the
   loop as a job, runs chunks itself until none is left, and then waits only for
   those that others are running. So it never depends on a helper arriving, and
   it can go on with the code after the loop. */
#ifndef HEDDLE_RUNTIME_JOB_H
#define HEDDLE_RUNTIME_JOB_H

#include "runtime/team/self.h"

#define ALL_LANES (~0U)

/* A parallel region to run. Its frame follows. */
struct closure {
  _Alignas(16) uint32_t body;
  uint32_t team_number;
  uint32_t team_count;
  uint32_t depth; /* of child launches */
  uint64_t total;
  uint64_t chunk_size;
};

struct job {
  uint64_t claims; /* the number of chunks, and below bit 32 the next one */
  uint32_t done;
  _Alignas(HEDDLE_CLOSURE_BYTES) struct closure
      closure; /* the records follow its frame */
};

_Static_assert(sizeof(struct closure) == HEDDLE_CLOSURE_BYTES, "see plan.h");
_Static_assert(sizeof(struct job) == HEDDLE_JOB_HEADER_BYTES, "see plan.h");

/* The chunk in progress. */
struct share {
  uint64_t start, end;
  char *record;
};

/* The link step makes these for each kernel. A whole executor calls the first
   and the last. */
typedef void chunk_runner(char *scratch, const struct closure *closure,
                          uint32_t chunk, char *record);
typedef void folder(uint32_t body, void *record, void *other);
typedef void launcher(char *scratch, uint32_t slot, uint32_t chunks,
                      uint32_t depth);
typedef void mailbox_server(char *scratch, uint32_t queue_above);

INLINE uint32_t executor_size(const struct heddle_plan *plan) {
  return plan->span == HEDDLE_SPAN_BLOCK ? plan->width : HEDDLE_WARP;
}

INLINE uint32_t executor_in_block(const struct heddle_plan *plan) {
  return plan->span == HEDDLE_SPAN_BLOCK ? 0
                                         : heddle_port_thread(0) / HEDDLE_WARP;
}

INLINE uint32_t executors_in_block(const struct heddle_plan *plan) {
  return plan->span == HEDDLE_SPAN_BLOCK
             ? 1
             : heddle_port_block_size(0) / HEDDLE_WARP;
}

INLINE void executor_sync(const struct heddle_plan *plan) {
  if (plan->span == HEDDLE_SPAN_BLOCK)
    heddle_port_block_barrier();
  else
    heddle_port_warp_barrier(ALL_LANES);
}

INLINE struct job *job_in(const struct heddle_plan *plan, char *scratch,
                          uint32_t slot) {
  return (struct job *)(scratch + heddle_far_layout(plan, 0, 0).jobs +
                        slot * heddle_job_bytes(plan));
}

INLINE char *record_of(const struct heddle_plan *plan, struct job *job,
                       uint32_t chunk) {
  return (char *)__builtin_assume_aligned(
      (char *)(job + 1) + plan->frame_bytes + chunk * plan->record_bytes, 16);
}

/* Where an executor keeps the closure that it runs for one of its teams. */
INLINE struct closure *mailbox_closure(const struct heddle_plan *plan) {
  return (struct closure *)((char *)heddle_port_shared_memory() +
                            heddle_near_layout(plan, 0).mailboxes +
                            executor_in_block(plan) *
                                heddle_mailbox_bytes(plan));
}

/* One for each lane, and then the result. */
INLINE char *mailbox_record(const struct heddle_plan *plan, uint32_t index) {
  return (char *)__builtin_assume_aligned((char *)(mailbox_closure(plan) + 1) +
                                              plan->frame_bytes +
                                              index * plan->record_bytes,
                                          16);
}

struct claim {
  uint32_t first, count;
};

/* Up to WANTED chunks of whichever job is in the slot now. */
struct claim heddle_claim(const struct heddle_plan *plan, char *scratch,
                          uint32_t slot, uint32_t wanted);

#endif
