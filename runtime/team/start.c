/* A thread's place in its team and in the league, and the team's variables. */
#include "runtime/c/format.h"
#include "runtime/stop.h"
#include "runtime/team/self.h"

INLINE struct self **table_entry(void) {
  /* Kernels with a table are never tiled. */
  return (struct self **)heddle_port_shared_memory() + heddle_port_thread(0);
}

struct self *heddle_self_from_table(void) { return *table_entry(); }

/* With PLAN as an argument the test folds at once, and SELF does not escape. */
void heddle_publish(struct self *self, const struct heddle_plan *plan) {
  if (plan->table_bytes)
    *table_entry() = self;
}

INLINE void join_team(struct self *self) {
  const struct heddle_plan *plan = self->plan;
  uint32_t thread = thread_in_block(plan);
  uint32_t threads = threads_in_block(plan);
  uint32_t block = block_in_grid(plan);
  uint32_t blocks = blocks_in_grid(plan);
  if (plan->span == HEDDLE_SPAN_GRID) {
    self->team = (struct group){.span = HEDDLE_SPAN_GRID,
                                .rank = block * threads + thread,
                                .size = blocks * threads};
    self->places = 1;
  } else if (plan->span == HEDDLE_SPAN_BLOCK) {
    self->team = group_block(plan);
    self->place = share_of_block(self, block, blocks);
    self->places = blocks;
  } else {
    uint32_t width = plan->width ? plan->width : self->shape & 0xffff;
    uint32_t shift = __builtin_ctz(width);
    self->team = plan->span == HEDDLE_SPAN_WARP ? group_lanes(thread, width)
                                                : group_alone();
    self->place = block * (threads >> shift) + (thread >> shift);
    self->places = blocks * (threads >> shift);
  }
}

/* The first thing that a kernel does. */
void heddle_start(struct self *self, const struct heddle_plan *plan,
                  char *scratch, uint32_t shape, uint32_t queue_above,
                  char *kept) {
  heddle_adopt(self);
  *self = (struct self){0};
  self->plan = plan;
  self->scratch = scratch;
  self->shape = shape;
  self->queue_above = queue_above;
  self->kept = kept;
  join_team(self);
  /* Until a teams construct says otherwise, as for a flat loop without one. */
  self->team_number = self->place;
  self->team_count = self->places;
  self->region.threads = group_alone();
  self->region.copies =
      plan->scheme == HEDDLE_BUSY_WAIT ? group_alone() : self->team;
  self->region.thread_count = 1;
  self->outer_thread_count = 1;
  heddle_publish(self, plan);
}

INLINE char *put_number(char *end, const char *label, uint32_t number) {
  do
    *--end = (char)('0' + number % 10);
  while (number /= 10);
  size_t length = __builtin_strlen(label);
  return __builtin_memcpy(end - length, label, length);
}

/* One thread of each child kernel calls this. printf would take its stack. */
void heddle_trace_child(uint32_t depth) {
  if (!heddle_device.trace)
    return;
  char line[64], *end = line + sizeof line;
  char *start =
      put_number(put_number(end, " blocks=", heddle_port_grid_size(0)),
                 "heddle: child kernel: depth=", depth);
  heddle_print(start, end - start, true);
}

/* Returns whether this place has a team to run. */
int32_t heddle_teams_enter(uint32_t num_teams, uint32_t thread_limit) {
  struct self *self = heddle_self();
  self->thread_limit = thread_limit;
  if (!num_teams)
    return true;
  self->team_count = num_teams;
  return heddle_covers_work(self->plan) || self->team_number < num_teams;
}

/* NUM_TEAMS is the same as on entry. */
int32_t heddle_teams_advance(uint32_t num_teams) {
  struct self *self = heddle_self();
  if (!num_teams || heddle_covers_work(self->plan) ||
      num_teams - self->team_number <= self->places)
    return false;
  self->team_number += self->places;
  start_next_team(self);
  return true;
}

void *heddle_slot_address(uint64_t *slots, uint32_t slot) {
  return &slots[slot];
}

char *heddle_near_variable(uint32_t offset) {
  const struct self *self = heddle_self();
  const struct heddle_plan *plan = self->plan;
  uint32_t teams_before =
      plan->span >= HEDDLE_SPAN_BLOCK
          ? 0
          : thread_in_block(plan) >> __builtin_ctz(self->team.size);
  return (char *)heddle_port_shared_memory() +
         heddle_near_layout(plan, teams_before).end + offset;
}

char *heddle_far_variable(uint32_t offset) {
  const struct self *self = heddle_self();
  return self->scratch + far_layout(self).teams +
         (uint64_t)self->place * self->plan->far_bytes + offset;
}
