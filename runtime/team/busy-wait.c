/* The busy-wait scheme: the master runs the team's code, and the workers wait
   until it posts a parallel region. */
#include "runtime/team/group.h"
#include "runtime/team/parallel.h"

/* Runs the region that has the number BODY, on the values in FRAME. */
typedef void dispatcher(uint32_t body, void *frame);

enum outcome { DISMISSED, SERVED, SERVED_LAST };

/* The link step wraps heddle_serve in a function that is never inlined. The
   master and the workers all call that one, so their warp runs a region once.
 */
typedef uint32_t server(const struct heddle_plan *plan, char *scratch,
                        uint32_t shape);

uint32_t heddle_serve(const struct heddle_plan *plan, char *scratch,
                      uint32_t shape, dispatcher *dispatch) {
  struct self self;
  heddle_start(&self, plan, scratch, shape, 0, NULL);
  heddle_port_rejoin();
  heddle_port_block_barrier(); /* publishes the order and the master's work */
  if (plan->span == HEDDLE_SPAN_GRID)
    heddle_group_sync(&self.team); /* to the other blocks too */
  struct order order = team_state(&self)->order;
  if (!order.body)
    return DISMISSED;
  self.team_number = order.team_number;
  self.team_count = order.team_count;
  self.thread_limit = order.thread_limit;
  self.region.icvs = order.icvs;

  struct region outer;
  if (heddle_fork(&outer, order.num_threads, false)) {
    dispatch(order.body, order.frame);
    heddle_release_idle();
  } else {
    heddle_sit_out();
  }
  heddle_join(&outer);
  heddle_group_sync(&self.team); /* publishes the region's work */
  heddle_arena_release();
  return self.ran_last ? SERVED_LAST : SERVED;
}

INLINE uint32_t call(server *serve) {
  struct self *self = heddle_self();
  uint32_t outcome = serve(self->plan, self->scratch, self->shape);
  heddle_publish(self, self->plan);
  return outcome;
}

/* Returns true to the master at once, and false to a worker at the end. */
int32_t heddle_is_master(server *serve) {
  if (heddle_self()->team.rank == 0)
    return true;
  while (call(serve) != DISMISSED)
    continue;
  return false;
}

int32_t heddle_can_post(void) {
  const struct self *self = heddle_self();
  return self->plan->scheme == HEDDLE_BUSY_WAIT && self->region.level == 0;
}

void heddle_post(server *serve, uint32_t body, void *frame,
                 uint32_t num_threads) {
  struct self *self = heddle_self();
  team_state(self)->order = (struct order){.body = body,
                                           .num_threads = num_threads,
                                           .frame = frame,
                                           .team_number = self->team_number,
                                           .team_count = self->team_count,
                                           .thread_limit = self->thread_limit,
                                           .icvs = self->region.icvs};
  self->ran_last = call(serve) == SERVED_LAST;
}

void heddle_dismiss(server *serve) {
  team_state(heddle_self())->order.body = 0;
  call(serve);
}
