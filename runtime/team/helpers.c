/* Blocks that run other teams' chunks: under split those of the grid that have
   finished their own teams, and under dynamic those of a child kernel. */
#include "runtime/team/job.h"
#include "runtime/team/spin.h"

enum {
  STOP = HEDDLE_JOB_SLOTS,
  TURNS_FOR_LATE_BLOCKS = 8,
  PAUSES_BETWEEN_POLLS = 2,
  /* CUDA drops children beyond 2,048, and tells only the launching thread. */
  MOST_PENDING_CHILDREN = 1024
};

struct assignment {
  uint32_t slot;
  struct claim claim;
};

/* The block runs what its thread 0 was ASSIGNED. Returns false on STOP. */
INLINE bool run_assignment(const struct heddle_plan *plan, chunk_runner *run,
                           char *scratch, struct assignment assigned) {
  struct assignment *notice =
      (struct assignment *)((char *)heddle_port_shared_memory() +
                            heddle_near_layout(plan, 0).mailboxes);
  uint32_t thread = heddle_port_thread(0);
  if (thread == 0)
    *notice = assigned;
  heddle_port_rejoin();
  heddle_port_block_barrier(); /* publishes the assignment */
  assigned = *notice;
  struct job *job = job_in(plan, scratch, assigned.slot);
  uint32_t chunk = assigned.claim.first + executor_in_block(plan);
  if (executor_in_block(plan) < assigned.claim.count)
    run(scratch, &job->closure, chunk, record_of(plan, job, chunk));
  heddle_port_rejoin();
  heddle_port_block_barrier(); /* the chunks' work precedes thread 0's fence */
  if (thread == 0 && assigned.claim.count) {
    fence();
    ADD(&job->done, assigned.claim.count);
  }
  return assigned.slot != STOP;
}

/* Blocks start their search at different slots, to spread out. */
INLINE uint32_t find_open_job(struct counters *counters) {
  enum { WORDS = HEDDLE_JOB_SLOTS / 32 };
  uint32_t words[WORDS];
  uint32_t open = 0;
#pragma clang loop unroll(full)
  for (uint32_t i = 0; i < WORDS; i++) {
    words[i] = PEEK(&counters->open_jobs[i]);
    open += __builtin_popcount(words[i]);
  }
  if (!open)
    return STOP;
  uint32_t skip = heddle_port_block(0) % open;
  uint32_t word = 0;
  uint32_t base = 0;
#pragma clang loop unroll(full)
  for (uint32_t i = 0; i < WORDS; i++) {
    uint32_t count = __builtin_popcount(words[i]);
    if (!word && skip < count) {
      word = words[i];
      base = 32 * i;
    }
    skip -= word ? 0 : count;
  }
  for (; skip; skip--)
    word &= word - 1;
  return base + __builtin_ctz(word);
}

/* Blocks that have not started may be waiting for a helper's place. */
INLINE bool all_running_are_idle(struct counters *shared) {
  uint32_t idle = PEEK(&shared->idle_blocks);
  return idle >= PEEK(&shared->started_blocks);
}

/* A helper waits only for blocks that are running, which never wait for it. */
INLINE struct assignment wait_for_work(const struct self *self) {
  struct counters *shared = counters(self);
  struct spin spin = {0};
  for (uint32_t turn = 1;; turn++) {
    bool is_over = PEEK(&shared->all_idle);
    uint32_t slot = find_open_job(shared);
    if (slot != STOP) {
      ACQUIRE(&shared->open_jobs[slot / 32]);
      struct claim claim = heddle_claim(self->plan, self->scratch, slot,
                                        executors_in_block(self->plan));
      if (claim.count)
        return (struct assignment){slot, claim};
    } else if (is_over || (turn % TURNS_FOR_LATE_BLOCKS == 0 &&
                           all_running_are_idle(shared))) {
      return (struct assignment){.slot = STOP};
    }
    /* Every helper polls one cache line, so each must leave it alone a while.
     */
    for (uint32_t i = 0; i < PAUSES_BETWEEN_POLLS; i++)
      spin_once(&spin);
  }
}

void heddle_join_queue(void) {
  if (heddle_port_thread(0) == 0)
    ADD(&counters(heddle_self())->started_blocks, 1);
}

/* The counts return to zero whenever the other blocks' additions land. */
INLINE void reset(struct counters *shared, uint32_t blocks) {
  fence();
  ADD(&shared->started_blocks, -blocks);
  ADD(&shared->idle_blocks, -blocks);
  POKE(&shared->has_helpers, false);
  POKE(&shared->all_idle, false);
  POKE(&shared->departed_blocks, 0);
}

/* Lends the block to the jobs of others, as long as any may come. Only the last
   MOST_HELPERS blocks stay, or they would keep others out. */
void heddle_help(chunk_runner *run, uint32_t most_helpers) {
  const struct self *self = heddle_self();
  struct counters *shared = counters(self);
  bool leads = heddle_port_thread(0) == 0;
  uint32_t blocks = heddle_port_grid_size(0);
  uint32_t helpers = blocks < most_helpers ? blocks : most_helpers;
  if (self->plan->span != HEDDLE_SPAN_BLOCK)
    heddle_port_block_barrier(); /* all its teams have finished */
  if (blocks - heddle_port_block(0) > helpers) {
    if (leads)
      ADD(&shared->idle_blocks, 1);
    return;
  }
  if (leads && ADD(&shared->idle_blocks, 1) == blocks - 1)
    POKE(&shared->all_idle, true);
  if (leads && !PEEK(&shared->has_helpers))
    POKE(&shared->has_helpers, true);
  while (run_assignment(self->plan, run, self->scratch,
                        leads ? wait_for_work(self) : (struct assignment){0}))
    continue;
  if (!leads)
    return;
  fence();
  if (ADD(&shared->departed_blocks, 1) == helpers - 1)
    reset(shared, blocks);
}

/* If no child starts, the owner runs every chunk itself. */
void heddle_launch_child(const struct heddle_plan *plan, void *kernel,
                         char *scratch, uint32_t slot, uint32_t chunks,
                         uint32_t depth) {
  uint32_t *pending = &((struct counters *)scratch)->pending_children;
  uint32_t blocks = (chunks - 1) / executors_in_block(plan) + 1;
  struct heddle_parameters parameters = {.scratch = (uintptr_t)scratch,
                                         .settings = {slot, depth}};
  if (ADD(pending, 1) >= MOST_PENDING_CHILDREN ||
      !heddle_port_launch(kernel, blocks, heddle_port_block_size(0),
                          heddle_near_layout(plan, 0).end, &parameters))
    ADD(pending, -1);
}

void heddle_run_child(const struct heddle_plan *plan, chunk_runner *run,
                      char *scratch, uint32_t slot, uint32_t depth) {
  bool leads = heddle_port_thread(0) == 0;
  if (leads && heddle_port_block(0) == 0) {
    ADD(&((struct counters *)scratch)->pending_children, -1);
    heddle_trace_child(depth);
  }
  struct assignment assigned = {.slot = slot};
  if (leads)
    assigned.claim =
        heddle_claim(plan, scratch, slot, executors_in_block(plan));
  run_assignment(plan, run, scratch, assigned);
}
