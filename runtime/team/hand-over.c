/* A team's side of split and dynamic. The teams of a warp meet at the start of
   every parallel loop, wherever each of them is, and the whole warp runs those
   loops that are too long for their team. */
#include "runtime/team/group.h"
#include "runtime/team/job.h"
#include "runtime/team/parallel.h"
#include "runtime/team/reduce.h"
#include "runtime/team/spin.h"
#include "runtime/team/walk.h"

enum { MOST_TRIPS_PER_LANE = 32 };

struct offer {
  struct closure closure;
  const void *frame;
  uint32_t frame_bytes;
  void *record;
};

/* OFFER is null if the team has none. Returns whether any team is still BUSY.
 */
INLINE bool meet(mailbox_server *serve, const struct offer *offer, bool is_long,
                 bool busy) {
  const struct self *self = heddle_self();
  const struct heddle_plan *plan = self->plan;
  bool leads = self->team.rank == 0;
  bool is_alone = plan->span == HEDDLE_SPAN_BLOCK; /* in its executor */
  uint32_t offering =
      is_alone ? is_long : heddle_port_ballot(ALL_LANES, is_long && leads);
  bool any_busy = is_alone ? busy : heddle_port_ballot(ALL_LANES, busy);
  for (; offering; offering &= offering - 1) {
    bool is_ours =
        offer && (is_alone || offering & -offering & self->team.lanes);
    if (is_ours && leads) {
      struct closure *closure = mailbox_closure(plan);
      *closure = offer->closure;
      __builtin_memcpy(closure + 1, offer->frame, offer->frame_bytes);
    }
    serve(self->scratch, self->queue_above);
    if (is_ours)
      __builtin_memcpy(offer->record, mailbox_record(plan, HEDDLE_WARP),
                       plan->record_bytes);
  }
  return any_busy;
}

/* Returns whether the loop has been run, and RECORD holds its reductions. */
uint32_t heddle_walk_or_hand_over(struct walk *walk, mailbox_server *serve,
                                  uint32_t body, const void *frame,
                                  uint32_t frame_bytes, void *record) {
  const struct self *self = heddle_self();
  uint32_t longest = self->team.size >= HEDDLE_WARP
                         ? self->queue_above
                         : self->team.size * MOST_TRIPS_PER_LANE;
  bool is_long = walk->total > longest && !self->region.in_order;
  struct offer offer = {.closure = {.body = body,
                                    .team_number = self->team_number,
                                    .team_count = self->team_count,
                                    .total = walk->total},
                        .frame = frame,
                        .frame_bytes = frame_bytes,
                        .record = record};
  meet(serve, &offer, is_long, true);
  walk->is_short = self->plan->ignores_order;
  walk->is_narrow |= walk->is_short;
  heddle_walk_cyclic(walk, HEDDLE_THREADS);
  walk->end = is_long ? 0 : walk->end;
  return is_long;
}

void heddle_take_result(uint32_t handed_over, char *result, char *own,
                        uint64_t size, uint64_t count,
                        heddle_combiner *combine) {
  if (handed_over && heddle_self()->team.rank == 0)
    heddle_merge_elements(own, result, size, count, combine);
}

INLINE uint32_t *tickets(const struct heddle_plan *plan) {
  return (uint32_t *)exchange_area(plan);
}

INLINE void take_teams(struct self *self, uint32_t ticket) {
  uint32_t shift = __builtin_ctz(self->team.size);
  uint32_t warp = ticket * heddle_port_grid_size(0) + heddle_port_block(0);
  self->team_number = warp * (HEDDLE_WARP >> shift) +
                      (heddle_port_thread(0) % HEDDLE_WARP >> shift);
  start_next_team(self);
}

/* With several rounds, warps take their block's teams by ticket. One that a
   long loop holds up then leaves its share to the others. */
void heddle_first_round(void) {
  struct self *self = heddle_self();
  const struct heddle_plan *plan = self->plan;
  if (!plan->rounds)
    return;
  self->team_count = self->places * plan->rounds;
  take_teams(self, executor_in_block(plan));
  if (heddle_port_thread(0) == 0)
    *tickets(plan) = executors_in_block(plan);
  heddle_port_block_barrier(); /* publishes the first free ticket */
}

/* Returns whether the warp has new teams. */
int32_t heddle_next_round(mailbox_server *serve) {
  struct self *self = heddle_self();
  const struct heddle_plan *plan = self->plan;
  /* A team that has finished still serves the others in its warp. */
  while (meet(serve, NULL, false, false))
    continue;
  if (!plan->rounds)
    return false;
  bool leads = heddle_port_thread(0) % HEDDLE_WARP == 0;
  uint32_t ticket =
      heddle_port_shuffle(ALL_LANES, leads ? ADD(tickets(plan), 1) : 0, 0);
  take_teams(self, ticket);
  return ticket < executors_in_block(plan) * plan->rounds;
}

void heddle_run_chunk(const struct heddle_plan *plan,
                      void (*dispatch)(uint32_t body, const void *frame),
                      char *scratch, const struct closure *closure,
                      uint32_t chunk, char *record) {
  struct self self;
  heddle_start(&self, plan, scratch, HEDDLE_WARP, 0, NULL);
  self.team_number = closure->team_number;
  self.team_count = closure->team_count;
  uint64_t start = chunk * closure->chunk_size;
  uint64_t left = closure->total - start;
  struct share share = {
      start, start + (left < closure->chunk_size ? left : closure->chunk_size),
      record};
  self.share = &share;
  struct region outer;
  heddle_fork(&outer, 0, false);
  dispatch(closure->body, closure + 1);
  heddle_arena_release();
  executor_sync(plan); /* publishes the chunk's work */
}

void heddle_walk_chunk(struct walk *walk) {
  const struct self *self = heddle_self();
  heddle_walk_range(walk, self->share->start, self->share->end,
                    rotated(self->team.rank, self->team.size, walk->skew),
                    self->team.size);
  walk->has_short_stride = true;
}

void heddle_reduce_chunk(uint32_t offset, char *own, uint64_t size,
                         uint64_t count, heddle_combiner *combine) {
  const struct self *self = heddle_self();
  for (uint64_t i = 0; i < count; i++)
    group_combine(&self->team, HEDDLE_SPAN_GRID, 1,
                  &(struct operand){own + i * size, size, combine, NULL});
  if (self->team.rank == 0)
    __builtin_memcpy(ALIGNED(self->share->record + offset), own, size * count);
}
