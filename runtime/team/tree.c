/* Combining a group's values in a fixed order: shuffles within a warp, shared
   memory between warps, global memory between blocks. */
#include "runtime/team/group.h"

void heddle_operand_add(const struct operand *operand, void *other,
                        void *other_tag) {
  if (!operand->tag || (*operand->tag && other_tag)) {
    operand->combine(operand->value, other);
  } else if (other_tag) {
    __builtin_memcpy(operand->value, other, operand->size);
    *operand->tag = other_tag;
  }
}

INLINE void combine_steps(const struct group *group, uint32_t copies,
                          const struct operand *operand, uint32_t farthest) {
#pragma clang loop unroll(full)
  for (uint32_t distance = farthest; distance > 0; distance /= 2) {
    _Alignas(16) char other[HEDDLE_LARGEST_ELEMENT];
    void *other_tag = NULL;
    /* Only ranks below the distance still count. In a whole warp the others
       have a partner too, which spares the test. */
    uint32_t source = group->rank ^ distance;
    heddle_group_shuffle(group, other, operand->value, operand->size, source);
    if (operand->tag)
      heddle_group_shuffle(group, &other_tag, operand->tag, sizeof other_tag,
                           source);
    if (source < group->size && distance >= copies)
      heddle_operand_add(operand, other, other_tag);
  }
}

/* A mask that is not constant is checked once in each run of straight code,
   which costs more than a needless shuffle. */
void heddle_combine_in_warp(const struct group *group, uint32_t copies,
                            const struct operand *operand) {
  if (group->size == HEDDLE_WARP) {
    struct group warp = {HEDDLE_SPAN_WARP, group->rank, HEDDLE_WARP, ~0U,
                         false};
    combine_steps(&warp, copies, operand, HEDDLE_WARP / 2);
  } else if (group->size > 8) {
    combine_steps(group, copies, operand, HEDDLE_WARP / 2);
  } else if (group->size > 1) {
    combine_steps(group, copies, operand, 4);
  }
}

/* The first SIZE lanes of the caller's warp. */
INLINE struct group group_warp(uint32_t rank, uint32_t size) {
  size = size < HEDDLE_WARP ? size : HEDDLE_WARP;
  return (struct group){.span = HEDDLE_SPAN_WARP,
                        .rank = rank % HEDDLE_WARP,
                        .size = size,
                        .lanes = first_lanes(size)};
}

/* A warp's value, on its way to the first warp. */
struct slot {
  void *tag;
  _Alignas(HEDDLE_KEPT_HEADER_BYTES) char value[];
};

INLINE struct slot *exchange_slot(uint32_t warp) {
  const struct heddle_plan *plan = heddle_self()->plan;
  return (struct slot *)(exchange_area(plan) +
                         warp * (sizeof(struct slot) + plan->element_bytes));
}

void heddle_combine_in_block(const struct group *group, uint32_t copies,
                             const struct operand *operand) {
  uint32_t rank = group->rank;
  uint32_t warps = (group->size + HEDDLE_WARP - 1) / HEDDLE_WARP;
  /* Says the same as the general form, but folds for a known size. */
  uint32_t left = group->size % HEDDLE_WARP == 0
                      ? HEDDLE_WARP
                      : group->size - rank / HEDDLE_WARP * HEDDLE_WARP;
  struct group warp = group_warp(rank, left);
  heddle_combine_in_warp(&warp, copies, operand);
  if (warp.rank == 0) {
    struct slot *slot = exchange_slot(rank / HEDDLE_WARP);
    if (operand->tag)
      slot->tag = *operand->tag;
    __builtin_memcpy(slot->value, operand->value, operand->size);
  }
  heddle_group_sync(group); /* publishes each warp's value */
  if (rank < warps) {
    struct slot *slot = exchange_slot(rank);
    if (operand->tag)
      *operand->tag = slot->tag;
    __builtin_memcpy(operand->value, slot->value, operand->size);
    struct group leaders = group_warp(rank, warps);
    heddle_combine_in_warp(&leaders, 1, operand);
  }
  heddle_group_sync(group); /* frees the exchange */
}

void heddle_combine_in_grid(const struct group *group, uint32_t copies,
                            const struct operand *operand) {
  const struct self *self = heddle_self();
  const struct heddle_plan *plan = self->plan;
  struct group block = group_block(plan);
  char *partials = self->scratch + far_layout(self).exchange;
  uint64_t stride = plan->element_bytes;
  uint32_t blocks = blocks_in_grid(plan);
  heddle_combine_in_block(&block, copies, operand);
  if (block.rank == 0)
    __builtin_memcpy(ALIGNED(partials + block_in_grid(plan) * stride),
                     operand->value, operand->size);
  heddle_group_sync(group); /* publishes each block's value */
  struct group warp = group_warp(group->rank, blocks);
  if (group->rank < warp.size) {
    __builtin_memcpy(operand->value, ALIGNED(partials + warp.rank * stride),
                     operand->size);
    for (uint32_t i = warp.rank + HEDDLE_WARP; i < blocks; i += HEDDLE_WARP)
      operand->combine(operand->value, ALIGNED(partials + i * stride));
    heddle_combine_in_warp(&warp, 1, operand);
  }
  heddle_group_sync(group); /* frees the partial values */
}
