/* Parallel regions on threads that are already there, and the gates around
   the code that several of them run for one OpenMP thread. */
#include "runtime/team/parallel.h"
#include "runtime/team/group.h"

INLINE void enter(struct self *self, struct region *outer,
                  struct group threads) {
  *outer = self->region;
  self->region.threads = threads;
  self->region.copies = group_alone();
  self->region.thread_number = threads.rank;
  self->region.thread_count = threads.size;
  self->region.level++;
  self->region.work = (struct work){0};
}

/* The first SIZE threads of the team. */
INLINE struct group part_of(struct group team, uint32_t size) {
  if (team.span == HEDDLE_SPAN_WARP)
    team.lanes &= first_lanes(size) << __builtin_ctz(team.lanes);
  team.has_idle = size < team.size;
  team.size = size;
  return team;
}

int32_t heddle_fork(struct region *outer, uint32_t num_threads,
                    uint32_t uses_lanes) {
  struct self *self = heddle_self();
  const struct heddle_plan *plan = self->plan;
  uint32_t wanted = num_threads ? num_threads : self->region.icvs.num_threads;
  if (self->region.icvs.never_active)
    wanted = 1;
  struct group threads = self->team;
  /* A program that cannot count its threads gets all of them. */
  if (plan->exact_threads && !plan->fits_regions)
    threads =
        part_of(threads, at_most(at_most(threads.size, thread_limit(self)),
                                 wanted ? wanted : heddle_device.threads));
  enter(self, outer, threads);
  self->region.in_order =
      !plan->ignores_order && (wanted == 1 || self->thread_limit == 1);
  if (uses_lanes) {
    uint32_t lanes = (self->shape & ~HEDDLE_REVERSED) >> 16;
    self->region.copies = plan->wide_lanes && lanes > HEDDLE_WARP
                              ? group_block(plan)
                              : group_lanes(thread_in_block(plan), lanes);
    self->region.thread_number >>= __builtin_ctz(lanes);
    self->region.thread_count >>= __builtin_ctz(lanes);
  }
  self->outer_thread_number = self->region.thread_number;
  self->outer_thread_count = self->region.thread_count;
  self->ran_last = false;
  return !threads.has_idle || threads.rank < threads.size;
}

void heddle_release_idle(void) {
  const struct group *threads = &heddle_self()->region.threads;
  if (idle_attend(threads))
    heddle_meet_idle(threads, true);
}

/* A hardware barrier counts whole warps, so idle threads attend each of the
   region's barriers until they are released. */
void heddle_sit_out(void) {
  const struct group *threads = &heddle_self()->region.threads;
  while (idle_attend(threads) && !heddle_meet_idle(threads, false))
    continue;
}

void heddle_join(const struct region *outer) {
  struct self *self = heddle_self();
  if (self->plan->tracks_last)
    self->ran_last = heddle_group_any(&self->team, self->ran_last);
  self->region = *outer;
}

void heddle_fork_alone(struct region *outer) {
  struct self *self = heddle_self();
  enter(self, outer, group_alone());
  self->region.in_order = true;
  if (self->region.level == 1) {
    self->outer_thread_number = 0;
    self->outer_thread_count = 1;
  }
}

void heddle_join_alone(const struct region *outer) {
  heddle_self()->region = *outer;
}

void GOMP_barrier(void) { heddle_group_sync(&heddle_self()->region.threads); }

int32_t heddle_ran_last(uint32_t level) {
  (void)level; /* a join has made the flag the team's */
  return heddle_self()->ran_last;
}

/* if (heddle_leads()) value = effect(); heddle_broadcast(&value, size); */
int32_t heddle_leads(void) { return heddle_self()->region.copies.rank == 0; }

void heddle_broadcast(void *value, uint32_t size) {
  heddle_group_broadcast(&heddle_self()->region.copies, value, size);
}

void heddle_sync_copies(void) {
  heddle_group_sync(&heddle_self()->region.copies);
}
