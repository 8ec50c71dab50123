/* Deals out the iterations of a loop, and sections. */
#include "runtime/openmp/loop.h"
#include "runtime/openmp/task.h"
#include "runtime/team/spin.h"

INLINE uint64_t chunk_for(uint64_t schedule, uint64_t chunk) {
  schedule &= ~(uint64_t)SCHEDULE_MONOTONIC;
  /* GCC passes auto for nonmonotonic:runtime. */
  if (schedule == SCHEDULE_RUNTIME || schedule == SCHEDULE_AUTO) {
    const struct icvs *icvs = &heddle_self()->region.icvs;
    schedule = icvs->schedule & ~SCHEDULE_MONOTONIC;
    chunk = schedule == SCHEDULE_AUTO ? 0 : icvs->chunk;
  }
  return chunk || schedule == SCHEDULE_STATIC ? chunk : 1;
}

/* The construct's own memory comes right after the meeting. */
static OUT_OF_LINE struct meeting *new_meeting(uint32_t threads, size_t bytes,
                                               uint32_t dimensions,
                                               const uint64_t *counts) {
  bytes = heddle_round_up(bytes, sizeof(uint64_t));
  size_t words = dimensions ? dimensions + threads : 0;
  struct meeting *meeting = heddle_construct_memory(
      _Alignof(struct meeting),
      sizeof *meeting + bytes + words * sizeof(uint64_t));
  meeting->dimensions = dimensions;
  meeting->words = (uint64_t *)((char *)(meeting + 1) + bytes);
  for (uint32_t dimension = 0; dimension < dimensions; dimension++)
    meeting->words[dimension] = counts[dimension];
  return meeting;
}

INLINE struct meeting *meet(const struct needs *needs) {
  bool has_order = needs->is_ordered || needs->dimensions;
  if (!needs->memory && !(has_order && thread_count() > 1))
    return NULL;
  struct meeting *meeting = NULL;
  if (own_number() == 0)
    meeting =
        new_meeting(thread_count(), needs->memory ? (size_t)*needs->memory : 0,
                    needs->dimensions, needs->counts);
  meeting = heddle_share_pointer(meeting);
  if (needs->memory)
    *needs->memory = meeting + 1;
  return meeting;
}

void heddle_deal(uint64_t lower, uint64_t step, uint64_t count,
                 uint64_t schedule, uint64_t chunk, const struct needs *needs) {
  if (needs->reductions)
    GOMP_scope_start(needs->reductions);
  *own_dealing() = (struct dealing){.lower = lower,
                                    .step = step,
                                    .count = count,
                                    .chunk = chunk_for(schedule, chunk),
                                    .meeting = meet(needs)};
}

/* Returns false, and leaves an empty chunk, if this thread has no more. */
INLINE bool take_chunk(struct dealing *loop) {
  uint64_t first = loop->count;
  uint64_t end = loop->count;
  if (loop->chunk) {
    uint64_t chunks = loop->end ? thread_count() : own_number();
    uint64_t distance;
    if (!__builtin_mul_overflow(chunks, loop->chunk, &distance) &&
        distance < loop->count - loop->first)
      first = loop->first + distance;
    end = first + smaller(loop->chunk, loop->count - first);
  } else if (!loop->end) {
    first = even_cut(loop->count, thread_count(), own_number());
    end = even_cut(loop->count, thread_count(), own_number() + 1);
  }
  loop->first = first;
  loop->end = end;
  return first < end;
}

bool heddle_deal_next(uint64_t *start, uint64_t *end) {
  struct dealing *loop = own_dealing();
  if (loop->meeting && loop->meeting->dimensions && loop->first < loop->end)
    heddle_post_chunk();
  if (!take_chunk(loop))
    return false;
  *start = loop->lower + loop->first * loop->step;
  *end = loop->lower + loop->end * loop->step;
  return true;
}

static OUT_OF_LINE void leave(struct meeting *meeting, uint32_t threads) {
  if (__atomic_add_fetch(&meeting->departed, 1, __ATOMIC_ACQ_REL) == threads)
    free(meeting);
}

void GOMP_loop_end_nowait(void) {
  struct dealing *loop = own_dealing();
  if (loop->meeting)
    leave(loop->meeting, thread_count());
  loop->meeting = NULL;
}

void GOMP_loop_end(void) {
  GOMP_loop_end_nowait();
  GOMP_barrier(); /* the construct's own */
}

/* Sections are a loop over their numbers, from 1. 0 ends it. */

uint32_t GOMP_sections_next(void) {
  struct dealing *loop = own_dealing();
  return take_chunk(loop) ? (uint32_t)loop->first + 1 : 0;
}

uint32_t GOMP_sections2_start(uint32_t count, struct reductions *reductions,
                              void **memory) {
  heddle_deal(0, 1, count, SCHEDULE_STATIC, 1,
              &(struct needs){.reductions = reductions, .memory = memory});
  return GOMP_sections_next();
}

uint32_t GOMP_sections_start(uint32_t count) {
  return GOMP_sections2_start(count, NULL, NULL);
}

void GOMP_sections_end_nowait(void) { GOMP_loop_end_nowait(); }
void GOMP_sections_end(void) { GOMP_loop_end(); }
