/* Barriers and broadcasts, for groups of every span. */
#include "runtime/team/group.h"
#include "runtime/team/spin.h"

/* Needs all blocks resident. The generation may start at any value. */
INLINE void grid_sync(const struct self *self) {
  heddle_port_block_barrier(); /* the block's writes precede thread 0's fence */
  if (thread_in_block(self->plan) == 0) {
    uint32_t *generation =
        (uint32_t *)(self->scratch + far_layout(self).generation);
    uint32_t *arrived = &counters(self)->at_grid_barrier;
    uint32_t current = PEEK(generation);
    fence();
    if (ADD(arrived, 1) == blocks_in_grid(self->plan) - 1) {
      POKE(arrived, 0);
      fence();
      POKE(generation, current + 1);
    } else {
      struct spin spin = {0};
      while (PEEK(generation) == current)
        spin_once(&spin);
      fence();
    }
  }
  heddle_port_block_barrier(); /* the block waits for its thread 0 */
}

/* One copy of the barrier, for a warp that has both members and idle threads.
 */
static __attribute__((noinline)) bool meet_as_one(bool predicate) {
  heddle_port_rejoin();
  return heddle_port_block_any_apart(predicate);
}

bool heddle_meet_idle(const struct group *threads, bool predicate) {
  return threads->size % HEDDLE_WARP ? meet_as_one(predicate)
                                     : heddle_port_block_any_apart(predicate);
}

void heddle_group_sync(const struct group *group) {
  if (group->span == HEDDLE_SPAN_WARP)
    heddle_port_warp_barrier(group->lanes);
  else if (idle_attend(group))
    heddle_meet_idle(group, false); /* true releases the idle threads */
  else if (group->span == HEDDLE_SPAN_BLOCK)
    heddle_port_block_barrier();
  else if (group->span == HEDDLE_SPAN_GRID)
    grid_sync(heddle_self());
}

/* For a whole team, which is no wider than a block. */
bool heddle_group_any(const struct group *group, bool predicate) {
  if (group->span == HEDDLE_SPAN_WARP)
    return heddle_port_ballot(group->lanes, predicate) & group->lanes;
  if (group->span != HEDDLE_SPAN_BLOCK)
    return predicate;
  return heddle_self()->plan->scheme == HEDDLE_BUSY_WAIT
             ? heddle_port_block_any_apart(predicate)
             : heddle_port_block_any(predicate);
}

/* The last word of a value of SIZE bytes may be short. */
INLINE uint32_t word_at(const char *value, uint32_t at, uint32_t size) {
  uint32_t word = 0;
  __builtin_memcpy(&word, value + at, size - at < 4 ? size - at : 4);
  return word;
}

INLINE void set_word_at(char *value, uint32_t at, uint32_t size,
                        uint32_t word) {
  __builtin_memcpy(value + at, &word, size - at < 4 ? size - at : 4);
}

void heddle_group_shuffle(const struct group *group, void *to, const void *from,
                          uint32_t size, uint32_t source) {
  uint32_t lane = thread_in_block(heddle_self()->plan) - group->rank + source;
#pragma clang loop unroll(full)
  for (uint32_t at = 0; at < size; at += 4)
    set_word_at(to, at, size,
                heddle_port_shuffle(group->lanes, word_at(from, at, size),
                                    lane % HEDDLE_WARP));
}

/* Word by word, so that the value can stay in registers. */
INLINE void broadcast_in_block(const struct group *group, char *value,
                               uint32_t size) {
  uint32_t *exchange = (uint32_t *)exchange_area(heddle_self()->plan);
  if (group->rank == 0) {
#pragma clang loop unroll(full)
    for (uint32_t at = 0; at < size; at += 4)
      exchange[at / 4] = word_at(value, at, size);
  }
  heddle_group_sync(group); /* publishes the value */
#pragma clang loop unroll(full)
  for (uint32_t at = 0; at < size; at += 4)
    set_word_at(value, at, size, exchange[at / 4]);
  heddle_group_sync(group); /* frees the exchange */
}

void heddle_group_broadcast(const struct group *group, void *value,
                            uint32_t size) {
  if (group->span == HEDDLE_SPAN_WARP)
    heddle_group_shuffle(group, value, value, size, 0);
  else if (group->span == HEDDLE_SPAN_BLOCK)
    broadcast_in_block(group, value, size);
}
