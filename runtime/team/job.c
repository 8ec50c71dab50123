/* The owner's side of a job. Lane L folds the records of the chunks L, L + 32
   and so on, whether they were posted or not, so the order is always the same.
 */
#include "runtime/team/job.h"
#include "runtime/team/spin.h"

enum {
  SHORTEST_CHUNK = 1024,
  CHUNK_UNIT = 128,
  ALWAYS_POSTED = 16, /* chunks: worth it even before a helper is idle */
  NO_SLOT = HEDDLE_JOB_SLOTS
};

struct owner {
  const struct heddle_plan *plan;
  chunk_runner *run;
  folder *fold;
  launcher *launch;
  char *scratch;
  struct errand *errand;
  uint32_t lane;
  uint32_t chunks;
};

INLINE void close_job(struct counters *counters, uint32_t slot) {
  __atomic_fetch_and(&counters->open_jobs[slot / 32], ~(1U << slot % 32),
                     __ATOMIC_RELAXED);
}

struct claim heddle_claim(const struct heddle_plan *plan, char *scratch,
                          uint32_t slot, uint32_t wanted) {
  uint64_t claims = ADD(&job_in(plan, scratch, slot)->claims, wanted);
  uint32_t first = claims;
  uint32_t chunks = claims >> 32;
  if (first >= chunks)
    return (struct claim){0};
  if (chunks - first <= wanted) {
    wanted = chunks - first;
    close_job((struct counters *)scratch, slot);
  }
  /* The job, and all that its team wrote before it. A fence costs far more. */
  ACQUIRE(&job_in(plan, scratch, slot)->claims);
  return (struct claim){first, wanted};
}

INLINE uint32_t take_slot(const struct owner *owner, uint32_t next) {
  struct counters *counters = (struct counters *)owner->scratch;
  uint32_t left = owner->chunks - next;
  if (left < 2 || (!owner->launch && left < ALWAYS_POSTED &&
                   !PEEK(&counters->helping_blocks)))
    return NO_SLOT;
  uint32_t warp = heddle_port_block(0) * (owner->plan->most_threads / 32) +
                  heddle_port_thread(0) / HEDDLE_WARP;
  uint32_t slot = (warp + next * 97) % HEDDLE_JOB_SLOTS;
  return __atomic_exchange_n(&counters->taken_slots[slot], 1, __ATOMIC_RELAXED)
             ? NO_SLOT
             : slot;
}

/* By lane 0. */
INLINE void post(const struct owner *owner, uint32_t slot, uint32_t next) {
  struct counters *counters = (struct counters *)owner->scratch;
  struct job *job = job_in(owner->plan, owner->scratch, slot);
  ACQUIRE(&counters->taken_slots[slot]); /* its last owner has finished */
  __builtin_memcpy(&job->errand, owner->errand,
                   sizeof job->errand + owner->plan->frame_bytes);
  POKE(&job->done, next);
  fence();
  POKE(&job->claims, (uint64_t)owner->chunks << 32 | next);
  fence(); /* whoever finds the job open finds its claims */
  if (owner->launch)
    owner->launch(owner->scratch, slot, owner->chunks - next,
                  owner->errand->depth + 1);
  else
    __atomic_fetch_or(&counters->open_jobs[slot / 32], 1U << slot % 32,
                      __ATOMIC_RELAXED);
}

INLINE void add_record(const struct owner *owner, char *sum, char *record,
                       uint32_t chunk) {
  if (chunk < HEDDLE_WARP)
    __builtin_memcpy(sum, record, owner->plan->record_bytes);
  else
    owner->fold(owner->errand->body, sum, record);
}

INLINE void drain(const struct owner *owner, uint32_t slot) {
  struct job *job = job_in(owner->plan, owner->scratch, slot);
  for (;;) {
    struct claim claim = {0};
    if (owner->lane == 0)
      claim = heddle_claim(owner->plan, owner->scratch, slot, 1);
    uint32_t chunk =
        heddle_port_shuffle(ALL_LANES, claim.count ? claim.first : ~0U, 0);
    if (chunk == ~0U)
      break;
    owner->run(owner->scratch, owner->errand, chunk,
               record_of(owner->plan, job, chunk));
    if (owner->lane == 0)
      ADD(&job->done, 1);
  }
  if (owner->lane == 0) {
    /* A helper may have closed it before it was opened. */
    close_job((struct counters *)owner->scratch, slot);
    struct spin spin = {0};
    while (PEEK(&job->done) != owner->chunks)
      spin_once(&spin);
    ACQUIRE(&job->done);
  }
  heddle_port_warp_barrier(ALL_LANES); /* every chunk's work is visible */
}

INLINE void collect(const struct owner *owner, uint32_t slot, uint32_t next) {
  const struct heddle_plan *plan = owner->plan;
  struct job *job = job_in(plan, owner->scratch, slot);
  _Alignas(16) char sum[HEDDLE_LARGEST_ELEMENT];
  __builtin_memcpy(sum, bench_record(plan, owner->lane), plan->record_bytes);
  uint32_t chunk = next + (owner->lane - next) % HEDDLE_WARP;
  if (chunk < owner->chunks)
    add_record(owner, sum, record_of(plan, job, chunk), chunk);
#pragma clang loop unroll_count(8)
  for (chunk += HEDDLE_WARP; chunk < owner->chunks; chunk += HEDDLE_WARP)
    owner->fold(owner->errand->body, sum, record_of(plan, job, chunk));
  __builtin_memcpy(bench_record(plan, owner->lane), sum, plan->record_bytes);
  heddle_port_warp_barrier(ALL_LANES); /* nobody still reads the slot */
  if (owner->lane == 0) {
    fence();
    POKE(&((struct counters *)owner->scratch)->taken_slots[slot], 0);
  }
}

/* In place, until there is a slot and somebody to help. */
INLINE void run_chunks(const struct owner *owner) {
  char *latest = bench_record(owner->plan, HEDDLE_WARP);
  for (uint32_t next = 0; next < owner->chunks; next++) {
    uint32_t slot = owner->lane == 0 ? take_slot(owner, next) : NO_SLOT;
    if (slot != NO_SLOT)
      post(owner, slot, next);
    slot = heddle_port_shuffle(ALL_LANES, slot, 0);
    if (slot != NO_SLOT) {
      drain(owner, slot);
      collect(owner, slot, next);
      return;
    }
    owner->run(owner->scratch, owner->errand, next, latest);
    if (owner->lane == next % HEDDLE_WARP)
      add_record(owner, bench_record(owner->plan, owner->lane), latest, next);
    heddle_port_warp_barrier(ALL_LANES); /* frees the latest record */
  }
}

INLINE void fold_lanes(const struct owner *owner) {
  const struct heddle_plan *plan = owner->plan;
  for (uint32_t distance = HEDDLE_WARP / 2; distance > 0; distance /= 2) {
    if (owner->lane < distance && owner->lane + distance < owner->chunks)
      owner->fold(owner->errand->body, bench_record(plan, owner->lane),
                  bench_record(plan, owner->lane + distance));
    heddle_port_warp_barrier(ALL_LANES); /* publishes this level of the tree */
  }
  if (owner->lane == 0)
    __builtin_memcpy(bench_record(plan, HEDDLE_WARP), bench_record(plan, 0),
                     plan->record_bytes);
}

INLINE uint64_t chunk_size_for(uint64_t total, uint32_t queue_above) {
  if (total <= queue_above)
    return total;
  uint64_t size = heddle_round_up(total / HEDDLE_JOB_CHUNKS + 1, CHUNK_UNIT);
  return size < SHORTEST_CHUNK ? SHORTEST_CHUNK : size;
}

/* Runs the errand on the warp's bench, and leaves its result there. */
void heddle_serve_bench(const struct heddle_plan *plan, chunk_runner *run,
                        folder *fold, launcher *launch, char *scratch,
                        uint32_t queue_above) {
  struct owner owner = {.plan = plan,
                        .run = run,
                        .fold = fold,
                        .launch = launch,
                        .scratch = scratch,
                        .errand = bench_errand(plan),
                        .lane = heddle_port_thread(0) % HEDDLE_WARP};
  heddle_port_warp_barrier(ALL_LANES); /* publishes the errand */
  uint64_t total = owner.errand->total;
  uint64_t size = chunk_size_for(total, queue_above);
  if (owner.lane == 0)
    owner.errand->chunk_size = size;
  heddle_port_warp_barrier(ALL_LANES); /* and its chunks' size */
  if (total <= size) {
    run(scratch, owner.errand, 0, bench_record(plan, HEDDLE_WARP));
    return;
  }
  owner.chunks = (total + size - 1) / size;
  run_chunks(&owner);
  if (plan->record_bytes)
    fold_lanes(&owner);
  heddle_port_warp_barrier(ALL_LANES); /* publishes the result */
}
