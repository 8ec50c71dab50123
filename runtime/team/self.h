/* What a hardware thread knows about itself. The runtime is written as if this
   were thread-local; the link step turns heddle_self() into a local variable
   wherever it can inline, so most fields end as constants or registers. */
#ifndef HEDDLE_RUNTIME_SELF_H
#define HEDDLE_RUNTIME_SELF_H

#include "markers.h"
#include "plan.h"
#include "port.h"
#include "runtime/openmp/state.h"
#include "runtime/stop.h"

#include <stdbool.h>

#define INLINE static inline __attribute__((always_inline))

/* Hardware threads that act together. */
struct group {
  uint32_t span;
  uint32_t rank;
  uint32_t size;
  uint32_t lanes; /* within a warp: the members, as a mask */
  bool has_idle;  /* in a block: the other threads wait at its barriers too */
};

/* What changes on entering a parallel region. */
struct region {
  struct group threads; /* all that run the region; outside one, just this */
  struct group copies;  /* those that run this OpenMP thread's code with it */
  uint32_t thread_number;
  uint32_t thread_count;
  uint32_t
      level; /* parallel regions around; only the first has several threads */
  bool in_order;     /* a clause asked for one thread, though several run it */
  int *error_number; /* errno, for callees that are not inlined; or null */
  struct icvs icvs;
  struct work work;
};

struct windows {
  uint64_t setting; /* HEDDLE_SETTING_WINDOWS */
  char *arrays[HEDDLE_WINDOWS];
};

struct bins {
  struct heddle_bin_layout layout;
  char *partials; /* each block's result, and then the copies that are far */
  uint64_t bytes; /* of one copy of all the arrays */
  uint64_t starts[HEDDLE_BINNED_ARRAYS];
};

struct arena_chunk;
struct chunk;
struct share;

struct self {
  const struct heddle_plan *plan;
  char *scratch;
  uint32_t shape;
  uint32_t queue_above;

  struct group team;
  uint32_t place;  /* among the teams that the hardware holds */
  uint32_t places; /* each stands for every PLACESth OpenMP team */
  uint32_t team_number;
  uint32_t team_count;
  uint32_t thread_limit; /* the clause's value, or 0 */

  struct region region;
  uint32_t outer_thread_number; /* at level 1, for regions nested in it */
  uint32_t outer_thread_count;
  bool ran_last;

  char *kept; /* this thread's part of the reductions across teams */
  struct arena_chunk *arena;
  char *arena_top;
  uint64_t team_room;  /* HEDDLE_SETTING_TEAM_ROOM */
  struct share *share; /* split: the parallel region in progress */
  struct windows windows;
  struct bins bins;

  const struct chunk *chunk; /* descend.c: for the body about to be called */
  uint32_t depth;            /* and child kernels above this thread */
};

/* Both are bound by the link step. Within a function that adopts a state,
   heddle_self() is that state; elsewhere it is heddle_self_from_table(). */
HEDDLE_FIXED struct self *heddle_self(void);
void heddle_adopt(struct self *self);

void heddle_start(struct self *self, const struct heddle_plan *plan,
                  char *scratch, uint32_t shape, uint32_t queue_above,
                  char *kept);
void heddle_publish(struct self *self, const struct heddle_plan *plan);
char *heddle_near_variable(uint32_t offset);
char *heddle_far_variable(uint32_t offset);
void heddle_arena_release(void);
void heddle_trace_child(uint32_t depth);

/* For a place that goes on to another team, whose initial task is a new one. */
INLINE void start_next_team(struct self *self) {
  self->region.icvs = (struct icvs){0};
  self->region.work.lock_owner = 0;
}

/* A LIMIT of 0 is none, as for a clause that is absent. */
INLINE uint32_t at_most(uint32_t value, uint32_t limit) {
  return limit && limit < value ? limit : value;
}

/* What a clause and the device's settings allow a team, or 0. */
INLINE uint32_t thread_limit(const struct self *self) {
  uint32_t limit = self->thread_limit ? self->thread_limit
                                      : heddle_device.teams_thread_limit;
  return limit ? at_most(limit, heddle_device.thread_limit)
               : heddle_device.thread_limit;
}

INLINE struct group group_alone(void) {
  return (struct group){.span = HEDDLE_SPAN_THREAD, .size = 1};
}

INLINE uint32_t thread_in_block(const struct heddle_plan *plan) {
  uint32_t thread = heddle_port_thread(0);
  if (plan->tiled)
    thread += heddle_port_block_size(0) *
              (heddle_port_thread(1) +
               heddle_port_block_size(1) * heddle_port_thread(2));
  return thread;
}

INLINE uint32_t threads_in_block(const struct heddle_plan *plan) {
  if (plan->span == HEDDLE_SPAN_BLOCK && plan->width)
    return plan->width;
  uint32_t size = heddle_port_block_size(0);
  if (plan->tiled)
    size *= heddle_port_block_size(1) * heddle_port_block_size(2);
  return size;
}

INLINE uint32_t block_in_grid(const struct heddle_plan *plan) {
  uint32_t block = heddle_port_block(0);
  if (plan->tiled)
    block += heddle_port_grid_size(0) *
             (heddle_port_block(1) +
              heddle_port_grid_size(1) * heddle_port_block(2));
  return block;
}

/* Which of the BLOCKS' shares of the work goes to BLOCK. */
INLINE uint32_t share_of_block(const struct self *self, uint32_t block,
                               uint32_t blocks) {
  return self->plan->may_reverse && self->shape & HEDDLE_REVERSED
             ? blocks - 1 - block
             : block;
}

INLINE uint32_t blocks_in_grid(const struct heddle_plan *plan) {
  uint32_t size = heddle_port_grid_size(0);
  if (plan->tiled)
    size *= heddle_port_grid_size(1) * heddle_port_grid_size(2);
  return size;
}

INLINE struct group group_block(const struct heddle_plan *plan) {
  return (struct group){.span = HEDDLE_SPAN_BLOCK,
                        .rank = thread_in_block(plan),
                        .size = threads_in_block(plan)};
}

INLINE uint32_t first_lanes(uint32_t count) {
  return count >= HEDDLE_WARP ? ~0U : (1U << count) - 1;
}

/* The aligned run of SIZE lanes, a power of two, that THREAD is in. */
INLINE struct group group_lanes(uint32_t thread, uint32_t size) {
  uint32_t rank = thread & (size - 1);
  return (struct group){.span = HEDDLE_SPAN_WARP,
                        .rank = rank,
                        .size = size,
                        .lanes = first_lanes(size)
                                 << (thread - rank) % HEDDLE_WARP};
}

INLINE char *exchange_area(const struct heddle_plan *plan) {
  return (char *)heddle_port_shared_memory() +
         heddle_near_layout(plan, 0).exchange;
}

INLINE struct heddle_far_layout far_layout(const struct self *self) {
  return heddle_far_layout(self->plan, blocks_in_grid(self->plan),
                           self->places);
}

/* Zero between launches. Each has a cache line, so none slows another. */
struct counters {
  _Alignas(128) uint32_t finished_blocks;
  _Alignas(128) uint32_t at_grid_barrier;
  _Alignas(128) uint32_t open_jobs[HEDDLE_JOB_SLOTS / 32];
  uint32_t all_idle;
  _Alignas(128) uint32_t taken_slots[HEDDLE_JOB_SLOTS];
  _Alignas(128) uint32_t started_blocks;
  _Alignas(128) uint32_t idle_blocks; /* they have run all their teams */
  _Alignas(128) uint32_t has_helpers;
  _Alignas(128) uint32_t departed_blocks;
  _Alignas(128) uint32_t pending_children;
  _Alignas(128) uint32_t bin_groups[HEDDLE_BIN_COUNTERS];
};

INLINE struct counters *counters(const struct self *self) {
  return (struct counters *)self->scratch;
}

/* What the master tells the workers under busy-wait. */
struct order {
  uint32_t body; /* 0 ends the kernel */
  uint32_t num_threads;
  void *frame;
  uint32_t team_number;
  uint32_t team_count;
  uint32_t thread_limit;
  struct icvs icvs;
};

/* The first of a team's variables, if the kernel can need it. It starts as
   rubbish. */
struct team_state {
  struct order order;
  struct shared_work work;
};

INLINE struct team_state *team_state(const struct self *self) {
  return (struct team_state *)(self->plan->span == HEDDLE_SPAN_GRID
                                   ? heddle_far_variable(0)
                                   : heddle_near_variable(0));
}

_Static_assert(sizeof(struct self) <= HEDDLE_SELF_BYTES, "see plan.h");
_Static_assert(sizeof(struct region) <= HEDDLE_FORK_BYTES, "see plan.h");
_Static_assert(sizeof(struct team_state) <= HEDDLE_TEAM_STATE_BYTES,
               "see plan.h");
_Static_assert(sizeof(struct counters) <= HEDDLE_COUNTER_BYTES, "see image.h");

#endif
