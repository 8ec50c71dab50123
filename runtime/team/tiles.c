/* A collapsed flat loop on a 3-D grid. A block gets a box of iterations, whose
   neighbours it finds in its own cache, and a thread's batch is a short column
   along the outer axis. A grid too small for the loop is laid over it again. */
#include "runtime/team/walk.h"

INLINE void place_on(struct axis *axis, uint32_t grid_axis, uint32_t run) {
  uint32_t threads = heddle_port_block_size(grid_axis);
  axis->first = (uint64_t)(heddle_port_block(grid_axis) * threads +
                           heddle_port_thread(grid_axis)) *
                run;
  axis->next = axis->first;
  axis->step = (uint64_t)(heddle_port_grid_size(grid_axis) * threads) * run;
}

void heddle_walk_tiles(struct walk *walk) {
  struct axis *axes = walk->axes;
  place_on(&axes[INNER], 0, 1);
  if (walk->depth == 3)
    place_on(&axes[MIDDLE], 1, 1);
  place_on(&axes[OUTER], 2, walk->coarsen);
  bool inside = axes[INNER].first < axes[INNER].count &&
                axes[MIDDLE].first < axes[MIDDLE].count;
  walk->end = inside ? axes[OUTER].count : 0;
}

/* Returns whether the axis has wrapped round. */
INLINE bool step_along(struct axis *axis, bool carry) {
  axis->next += carry ? axis->step : 0;
  carry = axis->next >= axis->count;
  axis->next = carry ? axis->first : axis->next;
  return carry;
}

int32_t heddle_tiles_next(struct walk *walk, uint32_t phase) {
  struct axis *axes = walk->axes;
  axes[INNER].index = axes[INNER].next;
  axes[MIDDLE].index = axes[MIDDLE].next;
  axes[OUTER].index = axes[OUTER].next + phase;
  if (phase == walk->coarsen - 1) {
    bool carry = step_along(&axes[INNER], true);
    if (walk->depth == 3)
      carry = step_along(&axes[MIDDLE], carry);
    axes[OUTER].next += carry ? axes[OUTER].step : 0;
  }
  bool valid = axes[OUTER].index < walk->end;
  walk->ran_last |= valid & (axes[OUTER].index == axes[OUTER].count - 1) &
                    (axes[MIDDLE].index == axes[MIDDLE].count - 1) &
                    (axes[INNER].index == axes[INNER].count - 1);
  return valid;
}
