/* The owner's side of a job. Lane L folds the records of the chunks L, L + 32
   and so on, whether they were posted or not, so the order is always the same.
 */
#include "runtime/team/job.h"
#include "runtime/team/spin.h"

enum {
  FEWEST_TRIPS = 16, /* for a thread in a chunk */
  MOST_TRIPS = 128,
  THREADS_FOR_JOB = 8192, /* a job should occupy these before chunks grow */
  ALWAYS_POSTED = 16,     /* chunks: worth it even before a helper is idle */
  NO_SLOT = HEDDLE_JOB_SLOTS
};

struct owner {
  const struct heddle_plan *plan;
  chunk_runner *run;
  folder *fold;
  launcher *launch;
  char *scratch;
  struct closure *closure;
  uint32_t rank; /* in the executor */
  uint32_t chunks;
};

INLINE uint32_t from_leader(const struct owner *owner, uint32_t value) {
  if (owner->plan->span != HEDDLE_SPAN_BLOCK)
    return heddle_port_shuffle(ALL_LANES, value, 0);
  uint32_t *notice = (uint32_t *)exchange_area(owner->plan);
  if (owner->rank == 0)
    *notice = value;
  heddle_port_block_barrier(); /* publishes the value */
  value = *notice;
  heddle_port_block_barrier(); /* frees the exchange */
  return value;
}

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
  if (left < 2 ||
      (!owner->launch && left < ALWAYS_POSTED && !PEEK(&counters->has_helpers)))
    return NO_SLOT;
  uint32_t executor = heddle_port_block(0) * executors_in_block(owner->plan) +
                      executor_in_block(owner->plan);
  uint32_t slot = (executor + next * 97) % HEDDLE_JOB_SLOTS;
  return __atomic_exchange_n(&counters->taken_slots[slot], 1, __ATOMIC_RELAXED)
             ? NO_SLOT
             : slot;
}

/* By rank 0. */
INLINE void post(const struct owner *owner, uint32_t slot, uint32_t next) {
  struct counters *counters = (struct counters *)owner->scratch;
  struct job *job = job_in(owner->plan, owner->scratch, slot);
  ACQUIRE(&counters->taken_slots[slot]); /* its last owner has finished */
  __builtin_memcpy(&job->closure, owner->closure,
                   sizeof job->closure + owner->plan->frame_bytes);
  POKE(&job->done, next);
  fence();
  POKE(&job->claims, (uint64_t)owner->chunks << 32 | next);
  fence(); /* whoever finds the job open finds its claims */
  if (owner->launch)
    owner->launch(owner->scratch, slot, owner->chunks - next,
                  owner->closure->depth + 1);
  else
    __atomic_fetch_or(&counters->open_jobs[slot / 32], 1U << slot % 32,
                      __ATOMIC_RELAXED);
}

INLINE void add_record(const struct owner *owner, char *sum, char *record,
                       uint32_t chunk) {
  if (chunk < HEDDLE_WARP)
    __builtin_memcpy(sum, record, owner->plan->record_bytes);
  else
    owner->fold(owner->closure->body, sum, record);
}

INLINE void drain(const struct owner *owner, uint32_t slot) {
  struct job *job = job_in(owner->plan, owner->scratch, slot);
  for (;;) {
    struct claim claim = {0};
    if (owner->rank == 0)
      claim = heddle_claim(owner->plan, owner->scratch, slot, 1);
    uint32_t chunk = from_leader(owner, claim.count ? claim.first : ~0U);
    if (chunk == ~0U)
      break;
    owner->run(owner->scratch, owner->closure, chunk,
               record_of(owner->plan, job, chunk));
    if (owner->rank == 0)
      ADD(&job->done, 1);
  }
  if (owner->rank == 0) {
    /* A helper may have closed it before it was opened. */
    close_job((struct counters *)owner->scratch, slot);
    struct spin spin = {0};
    while (PEEK(&job->done) != owner->chunks)
      spin_once(&spin);
    ACQUIRE(&job->done);
  }
  executor_sync(owner->plan); /* every chunk's work is visible */
}

INLINE void fold_records(const struct owner *owner, uint32_t slot,
                         uint32_t next) {
  const struct heddle_plan *plan = owner->plan;
  struct job *job = job_in(plan, owner->scratch, slot);
  _Alignas(16) char sum[HEDDLE_LARGEST_ELEMENT];
  __builtin_memcpy(sum, mailbox_record(plan, owner->rank), plan->record_bytes);
  uint32_t chunk = next + (owner->rank - next) % HEDDLE_WARP;
  if (chunk < owner->chunks)
    add_record(owner, sum, record_of(plan, job, chunk), chunk);
#pragma clang loop unroll_count(8)
  for (chunk += HEDDLE_WARP; chunk < owner->chunks; chunk += HEDDLE_WARP)
    owner->fold(owner->closure->body, sum, record_of(plan, job, chunk));
  __builtin_memcpy(mailbox_record(plan, owner->rank), sum, plan->record_bytes);
}

INLINE void collect(const struct owner *owner, uint32_t slot, uint32_t next) {
  if (owner->rank < HEDDLE_WARP && owner->plan->record_bytes)
    fold_records(owner, slot, next);
  executor_sync(owner->plan); /* nobody still reads the slot */
  if (owner->rank == 0) {
    fence();
    POKE(&((struct counters *)owner->scratch)->taken_slots[slot], 0);
  }
}

/* In place, until there is a slot and somebody to help. */
INLINE void run_chunks(const struct owner *owner) {
  char *latest = mailbox_record(owner->plan, HEDDLE_WARP);
  for (uint32_t next = 0; next < owner->chunks; next++) {
    uint32_t slot = owner->rank == 0 ? take_slot(owner, next) : NO_SLOT;
    if (slot != NO_SLOT)
      post(owner, slot, next);
    slot = from_leader(owner, slot);
    if (slot != NO_SLOT) {
      drain(owner, slot);
      collect(owner, slot, next);
      return;
    }
    owner->run(owner->scratch, owner->closure, next, latest);
    if (owner->rank == next % HEDDLE_WARP)
      add_record(owner, mailbox_record(owner->plan, owner->rank), latest, next);
    executor_sync(owner->plan); /* frees the latest record */
  }
}

INLINE void fold_lanes(const struct owner *owner) {
  const struct heddle_plan *plan = owner->plan;
  for (uint32_t distance = HEDDLE_WARP / 2; distance > 0; distance /= 2) {
    if (owner->rank < distance && owner->rank + distance < owner->chunks)
      owner->fold(owner->closure->body, mailbox_record(plan, owner->rank),
                  mailbox_record(plan, owner->rank + distance));
    executor_sync(owner->plan); /* publishes this level of the tree */
  }
  if (owner->rank == 0)
    __builtin_memcpy(mailbox_record(plan, HEDDLE_WARP), mailbox_record(plan, 0),
                     plan->record_bytes);
}

/* Longer chunks bear the cost of claiming them better. */
INLINE uint64_t chunk_size_for(const struct heddle_plan *plan, uint64_t total,
                               uint32_t queue_above) {
  if (total <= queue_above)
    return total;
  uint64_t trips = total / THREADS_FOR_JOB;
  trips = trips < FEWEST_TRIPS ? FEWEST_TRIPS
          : trips > MOST_TRIPS ? MOST_TRIPS
                               : trips;
  uint64_t needed =
      (total / HEDDLE_JOB_CHUNKS >> __builtin_ctz(executor_size(plan))) + 1;
  return heddle_round_up(trips > needed ? trips : needed, FEWEST_TRIPS) *
         executor_size(plan);
}

/* Runs the closure in the executor's mailbox, and leaves its result there. */
void heddle_serve_mailbox(const struct heddle_plan *plan, chunk_runner *run,
                          folder *fold, launcher *launch, char *scratch,
                          uint32_t queue_above) {
  if (plan->span == HEDDLE_SPAN_WARP)
    heddle_port_rejoin();
  struct owner owner = {.plan = plan,
                        .run = run,
                        .fold = fold,
                        .launch = launch,
                        .scratch = scratch,
                        .closure = mailbox_closure(plan),
                        .rank = heddle_port_thread(0) -
                                executor_in_block(plan) * HEDDLE_WARP};
  executor_sync(plan); /* publishes the closure */
  uint64_t total = owner.closure->total;
  uint64_t size = chunk_size_for(plan, total, queue_above);
  if (owner.rank == 0)
    owner.closure->chunk_size = size;
  executor_sync(plan); /* and its chunks' size */
  if (total <= size) {
    run(scratch, owner.closure, 0, mailbox_record(plan, HEDDLE_WARP));
    return;
  }
  owner.chunks = (total + size - 1) / size;
  run_chunks(&owner);
  if (plan->record_bytes)
    fold_lanes(&owner);
  executor_sync(plan); /* publishes the result */
}
