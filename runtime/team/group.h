/* Collectives: every member of the group makes the same call. */
#ifndef HEDDLE_RUNTIME_GROUP_H
#define HEDDLE_RUNTIME_GROUP_H

#include "runtime/team/self.h"

/* Whether threads outside the region take part in its barriers. */
INLINE bool idle_attend(const struct group *threads) {
  return threads->span == HEDDLE_SPAN_BLOCK && threads->has_idle;
}

/* A barrier that also orders the members' memory accesses. */
void heddle_group_sync(const struct group *group);

/* The barrier of a region with idle threads, which they attend too. Returns
   whether any thread passed true. */
bool heddle_meet_idle(const struct group *threads, bool predicate);

bool heddle_group_any(const struct group *group, bool predicate);

/* Gives every member rank 0's SIZE bytes. The group is no wider than a block.
 */
void heddle_group_broadcast(const struct group *group, void *value,
                            uint32_t size);

/* Gives the members within a warp the SIZE bytes of rank SOURCE. */
void heddle_group_shuffle(const struct group *group, void *to, const void *from,
                          uint32_t size, uint32_t source);

/* A value of at most HEDDLE_LARGEST_ELEMENT bytes on its way up a tree. */
struct operand {
  void *value;
  uint32_t size;
  heddle_combiner *combine;
  /* If not null, members whose *TAG is null have no value, and the result has
     one of the others' tags. */
  void **tag;
};

/* Each leaves the combination of all members' values in rank 0's, in an order
   that depends only on the group's size. Runs of COPIES members count as one.
 */
typedef void combining(const struct group *group, uint32_t copies,
                       const struct operand *operand);
combining heddle_combine_in_warp, heddle_combine_in_block,
    heddle_combine_in_grid;

/* These are thousands of instructions, which LLVM would optimise for a while
   before it learnt the span. A constant WIDEST drops them as it inlines. */
INLINE void group_combine(const struct group *group, enum heddle_span widest,
                          uint32_t copies, const struct operand *operand) {
  if (widest >= HEDDLE_SPAN_WARP && group->span == HEDDLE_SPAN_WARP)
    heddle_combine_in_warp(group, copies, operand);
  else if (widest >= HEDDLE_SPAN_BLOCK && group->span == HEDDLE_SPAN_BLOCK)
    heddle_combine_in_block(group, copies, operand);
  else if (widest >= HEDDLE_SPAN_GRID && group->span == HEDDLE_SPAN_GRID)
    heddle_combine_in_grid(group, copies, operand);
}

/* Adds OTHER, whose tag is OTHER_TAG, to the operand. */
void heddle_operand_add(const struct operand *operand, void *other,
                        void *other_tag);

/* Runtime memory is aligned for any element, which lets copies be wide. */
#define ALIGNED(pointer) ((char *)__builtin_assume_aligned(pointer, 16))

#endif
