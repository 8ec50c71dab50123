/* The port's operations in which threads meet. As on a GPU, none waits for a
   thread that has returned. */
#include "emulator/machine.h"

static const uint32_t rubbish_word = EMULATOR_RUBBISH * 0x01010101U;

static uint32_t lane_bit(const struct thread *thread) {
  return 1U << thread->number % HEDDLE_WARP;
}

static struct warp *warp_of(const struct thread *thread) {
  return &thread->block->warps[thread->number / HEDDLE_WARP];
}

void heddle_port_note_barrier(const struct heddle_place *place) {
  machine.thread->barrier = place;
}

/* One that sits a parallel region out attends its barriers all the same. */
static bool is_idle(const struct thread *thread) {
  return thread->wait == WAIT_BLOCK_ANY && !thread->value && !thread->barrier;
}

/* The hardware lets threads meet from any two barriers, or go on without those
   that have returned. OpenMP does not. */
static void require_same_barrier(struct thread *first, struct thread *second) {
  if (first->barrier == second->barrier || is_idle(first) || is_idle(second))
    return;
  struct thread *waiter = first->barrier ? first : second;
  const struct thread *other = first->barrier ? second : first;
  if (other->barrier)
    blame_too(other->barrier, "thread %u waits at this other barrier",
              other->number);
  machine.thread = waiter;
  heddle_port_place = waiter->barrier;
  stop_launch("divergent barrier: thread %u never reaches it; all the threads "
              "of a team must meet the same barriers and worksharing "
              "constructs, in the same order",
              other->number);
}

static void release_block_if_complete(struct block *block) {
  if (block->at_barrier == 0 || block->at_barrier < block->alive)
    return;
  struct thread *end = block->threads + block->thread_count;
  enum wait kind = WAIT_NONE;
  uint32_t any = 0;
  for (struct thread *thread = block->threads; thread < end; thread++)
    require_same_barrier(block->threads, thread);
  for (struct thread *thread = block->threads; thread < end; thread++) {
    if (thread->wait == WAIT_NONE)
      continue;
    if (kind != WAIT_NONE && kind != thread->wait)
      stop_launch("threads meet at barriers of different kinds");
    kind = thread->wait;
    any |= thread->value;
  }
  block->at_barrier = 0;
  if (machine.is_checking)
    order_barrier(block);
  for (struct thread *thread = block->threads; thread < end; thread++)
    if (thread->wait != WAIT_NONE)
      wake_thread(thread, any != 0);
}

static uint32_t meet_block(enum wait kind, uint32_t predicate) {
  struct thread *self = machine.thread;
  self->wait = kind;
  self->value = predicate;
  self->block->at_barrier++;
  release_block_if_complete(self->block);
  return suspend_thread();
}

void heddle_port_block_barrier(void) { meet_block(WAIT_BLOCK_BARRIER, 0); }

uint32_t heddle_port_block_any(uint32_t predicate) {
  return meet_block(WAIT_BLOCK_ANY, predicate);
}

/* MEMBER is waiting in a warp operation. */
static void release_warp_if_complete(struct thread *member) {
  struct warp *warp = warp_of(member);
  struct thread *lanes = member - member->number % HEDDLE_WARP;
  uint32_t needed = member->lanes & warp->alive;
  if (needed & ~warp->waiting)
    return;
  uint32_t ballot = 0;
  enum wait kind = member->wait;
  for (uint32_t rest = needed; rest; rest &= rest - 1) {
    struct thread *lane = &lanes[__builtin_ctz(rest)];
    if (lane->lanes != member->lanes)
      return; /* It may come here after the operation that it is in. */
    require_same_barrier(member, lane);
    if (lane->wait != kind)
      stop_launch("divergent warp operation: lanes 0x%08x meet in operations "
                  "of different kinds",
                  member->lanes);
    if (lane->value)
      ballot |= lane_bit(lane);
  }
  if (member->barrier && needed != member->lanes)
    require_same_barrier(member,
                         &lanes[__builtin_ctz(member->lanes & ~needed)]);
  warp->waiting &= ~needed;
  for (uint32_t rest = needed; rest; rest &= rest - 1) {
    struct thread *lane = &lanes[__builtin_ctz(rest)];
    uint32_t shuffled =
        needed >> lane->source & 1 ? lanes[lane->source].value : rubbish_word;
    wake_thread(lane, kind == WAIT_SHUFFLE ? shuffled : ballot);
  }
}

static uint32_t meet_warp(enum wait kind, uint32_t lanes, uint32_t value,
                          uint32_t source) {
  struct thread *self = machine.thread;
  if (!(lanes & lane_bit(self)))
    stop_launch("divergent warp operation: the caller is not among lanes "
                "0x%08x",
                lanes);
  self->wait = kind;
  self->lanes = lanes;
  self->value = value;
  self->source = source % HEDDLE_WARP;
  warp_of(self)->waiting |= lane_bit(self);
  release_warp_if_complete(self);
  return suspend_thread();
}

void heddle_port_warp_barrier(uint32_t lanes) {
  meet_warp(WAIT_WARP_BARRIER, lanes, 0, 0);
}

uint32_t heddle_port_shuffle(uint32_t lanes, uint32_t value, uint32_t source) {
  return meet_warp(WAIT_SHUFFLE, lanes, value, source);
}

uint32_t heddle_port_ballot(uint32_t lanes, uint32_t predicate) {
  return meet_warp(WAIT_BALLOT, lanes, predicate, 0);
}

void leave_barriers(struct thread *thread) {
  struct warp *warp = warp_of(thread);
  struct thread *lanes = thread - thread->number % HEDDLE_WARP;
  warp->alive &= ~lane_bit(thread);
  for (uint32_t lane = 0; lane < HEDDLE_WARP && warp->waiting; lane++)
    if (warp->waiting >> lane & 1)
      release_warp_if_complete(&lanes[lane]);
  thread->block->alive--;
  release_block_if_complete(thread->block);
}
