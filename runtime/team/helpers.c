/* Blocks that run other teams' chunks: under split those of the grid that have
   finished their own teams, and under dynamic those of a child kernel. */
#include "runtime/stop.h"
#include "runtime/team/job.h"
#include "runtime/team/spin.h"

enum {
  STOP = HEDDLE_JOB_SLOTS,
  TURNS_FOR_LATE_BLOCKS = 64,
  /* CUDA drops children beyond 2,048, and tells only the launching thread. */
  MOST_PENDING_CHILDREN = 1024
};

struct assignment {
  uint32_t slot;
  struct claim claim;
};

INLINE uint32_t warps_in_block(void) {
  return heddle_port_block_size(0) / HEDDLE_WARP;
}

/* The block runs what its thread 0 was ASSIGNED. Returns false on STOP. */
INLINE bool run_assignment(const struct heddle_plan *plan, chunk_runner *run,
                           char *scratch, struct assignment assigned) {
  struct assignment *notice =
      (struct assignment *)((char *)heddle_port_shared_memory() +
                            heddle_near_layout(plan, 0).exchange);
  uint32_t thread = heddle_port_thread(0);
  if (thread == 0)
    *notice = assigned;
  heddle_port_block_barrier(); /* publishes the assignment */
  assigned = *notice;
  struct job *job = job_in(plan, scratch, assigned.slot);
  uint32_t chunk = assigned.claim.first + thread / HEDDLE_WARP;
  if (thread / HEDDLE_WARP < assigned.claim.count)
    run(scratch, &job->errand, chunk, record_of(plan, job, chunk));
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

/* A helper waits only for blocks that are running, which never wait for it. */
INLINE struct assignment wait_for_work(const struct self *self) {
  struct counters *shared = counters(self);
  struct spin spin = {0};
  for (;;) {
    uint32_t idle = PEEK(&shared->idle_blocks);
    uint32_t started = PEEK(&shared->started_blocks);
    uint32_t slot = find_open_job(shared);
    if (slot != STOP) {
      ACQUIRE(&shared->open_jobs[slot / 32]);
      struct claim claim =
          heddle_claim(self->plan, self->scratch, slot, warps_in_block());
      if (claim.count)
        return (struct assignment){slot, claim};
    } else if (idle >= started && (started == heddle_port_grid_size(0) ||
                                   spin.turns > TURNS_FOR_LATE_BLOCKS)) {
      return (struct assignment){.slot = STOP};
    }
    spin_once(&spin);
  }
}

void heddle_join_queue(void) {
  if (heddle_port_thread(0) == 0)
    ADD(&counters(heddle_self())->started_blocks, 1);
}

/* Only the last MOST_HELPERS blocks stay, or they would keep others out. */
void heddle_help(chunk_runner *run, uint32_t most_helpers) {
  const struct self *self = heddle_self();
  struct counters *shared = counters(self);
  bool leads = heddle_port_thread(0) == 0;
  uint32_t blocks = heddle_port_grid_size(0);
  bool stays = blocks - heddle_port_block(0) <= most_helpers;
  heddle_port_block_barrier(); /* all its teams have finished */
  if (leads)
    ADD(&shared->idle_blocks, 1);
  if (leads && stays)
    POKE(&shared->helping_blocks, 1);
  while (stays &&
         run_assignment(self->plan, run, self->scratch,
                        leads ? wait_for_work(self) : (struct assignment){0}))
    continue;
  if (!leads)
    return;
  fence();
  if (ADD(&shared->departed_blocks, 1) == blocks - 1) {
    fence();
    POKE(&shared->started_blocks, 0);
    POKE(&shared->idle_blocks, 0);
    POKE(&shared->helping_blocks, 0);
    POKE(&shared->departed_blocks, 0);
  }
}

/* If no child starts, the owner runs every chunk itself. */
void heddle_launch_child(const struct heddle_plan *plan, void *kernel,
                         char *scratch, uint32_t slot, uint32_t chunks,
                         uint32_t depth) {
  uint32_t *pending = &((struct counters *)scratch)->pending_children;
  uint32_t warps = plan->most_threads / HEDDLE_WARP;
  uint32_t blocks = (chunks + warps - 1) / warps;
  struct heddle_parameters parameters = {.scratch = (uintptr_t)scratch,
                                         .settings = {slot, depth}};
  if (ADD(pending, 1) >= MOST_PENDING_CHILDREN ||
      !heddle_port_launch(kernel, blocks, plan->most_threads,
                          heddle_near_layout(plan, 0).end, &parameters))
    ADD(pending, -1);
}

void heddle_run_child(const struct heddle_plan *plan, chunk_runner *run,
                      char *scratch, uint32_t slot, uint32_t depth) {
  bool leads = heddle_port_thread(0) == 0;
  if (leads && heddle_port_block(0) == 0) {
    ADD(&((struct counters *)scratch)->pending_children, -1);
    uint32_t numbers[] = {depth, heddle_port_grid_size(0)};
    if (heddle_device.trace)
      heddle_port_print("heddle: child kernel: depth=%u blocks=%u\n", numbers);
  }
  struct assignment assigned = {.slot = slot};
  if (leads)
    assigned.claim = heddle_claim(plan, scratch, slot, warps_in_block());
  run_assignment(plan, run, scratch, assigned);
}
