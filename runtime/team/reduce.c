/* Reductions within a team: over its threads, or over a thread's lanes. */
#include "runtime/team/reduce.h"
#include "runtime/team/group.h"
#include "runtime/team/spin.h"

/* For merges that other teams may attempt at the same time. */
static uint32_t merge_lock;

void heddle_merge_elements(char *shared, char *own, uint64_t size,
                           uint64_t count, heddle_combiner *combine) {
  for (uint64_t i = 0; i < count; i++)
    combine(shared + i * size, own + i * size);
}

#define MERGE_WORD(type, shared, own, combine)                                 \
  do {                                                                         \
    type seen = PEEK((type *)(shared));                                        \
    type merged;                                                               \
    do {                                                                       \
      merged = seen;                                                           \
      (combine)(&merged, own);                                                 \
    } while (!__atomic_compare_exchange_n((type *)(shared), &seen, merged,     \
                                          false, __ATOMIC_RELAXED,             \
                                          __ATOMIC_RELAXED));                  \
  } while (0)

/* Teams that merge into one variable race by the letter of OpenMP, but it
   works on other compilers and programs rely on it. */
INLINE void merge_atomically(char *shared, char *own, uint64_t size,
                             heddle_combiner *combine) {
  bool aligned = (uintptr_t)shared % size == 0;
  if (size == 4 && aligned) {
    MERGE_WORD(uint32_t, shared, own, combine);
  } else if (size == 8 && aligned) {
    MERGE_WORD(uint64_t, shared, own, combine);
  } else {
    heddle_lock(&merge_lock);
    combine(shared, own);
    heddle_unlock(&merge_lock);
  }
}

/* Between these calls the threads of a region, or the teams, go one at a time.
   Threads go in the order of their numbers. */
void heddle_merge_begin(uint32_t level) {
  const struct group *threads = &heddle_self()->region.threads;
  if (level == HEDDLE_THREADS && threads->span != HEDDLE_SPAN_GRID)
    for (uint32_t turn = 0; turn < threads->rank; turn++)
      heddle_group_sync(threads);
  heddle_lock(&merge_lock);
}

void heddle_merge_end(uint32_t level) {
  const struct group *threads = &heddle_self()->region.threads;
  heddle_unlock(&merge_lock);
  if (level == HEDDLE_THREADS && threads->span != HEDDLE_SPAN_GRID)
    for (uint32_t turn = threads->rank; turn < threads->size; turn++)
      heddle_group_sync(threads);
}

/* The result is rank 0's. Where each hardware thread has a copy of SHARED, the
   link step broadcasts it after the region. If CONTENDED, other teams can reach
   it. The region's span is at most WIDEST. */
void heddle_reduce_threads(char *shared, char *own, uint64_t size,
                           uint64_t count, heddle_combiner *combine,
                           uint32_t contended, enum heddle_span widest) {
  const struct region *region = &heddle_self()->region;
  for (uint64_t i = 0; i < count; i++) {
    char *element = own + i * size;
    struct operand operand = {element, size, combine, NULL};
    group_combine(&region->threads, widest, region->copies.size, &operand);
    if (region->threads.rank != 0)
      continue;
    if (contended)
      merge_atomically(shared + i * size, element, size, combine);
    else
      combine(shared + i * size, element);
  }
}

/* Leaves the result in every lane's OWN, for the link step to merge. */
void heddle_reduce_lanes(char *own, uint64_t size, uint64_t count,
                         heddle_combiner *combine) {
  const struct group *lanes = &heddle_self()->region.copies;
  for (uint64_t i = 0; i < count; i++) {
    struct operand operand = {own + i * size, size, combine, NULL};
    group_combine(lanes, HEDDLE_SPAN_BLOCK, 1, &operand);
    heddle_group_broadcast(lanes, operand.value, size);
  }
}
