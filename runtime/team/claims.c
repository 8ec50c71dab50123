/* A flat loop whose threads each take the block's next iteration when they are
   ready for it. Blocks have runs of a warp's length in turn. */
#include "runtime/team/walk.h"

/* Every thread of the block makes this call. */
void heddle_walk_claim(struct walk *walk, uint32_t *claims) {
  walk->claims = claims;
  walk->end = walk->total;
  if (heddle_self()->region.thread_number == 0)
    *claims = 0;
  heddle_port_block_barrier(); /* all threads; publishes the counter */
}

int32_t heddle_claimed_next(struct walk *walk) {
  const struct self *self = heddle_self();
  uint32_t claim = __atomic_fetch_add(walk->claims, 1, __ATOMIC_RELAXED);
  uint64_t run =
      (uint64_t)(claim / HEDDLE_WARP) * self->team_count + self->team_number;
  walk->position = run * HEDDLE_WARP + claim % HEDDLE_WARP;
  return heddle_cyclic_next(walk, 0);
}
