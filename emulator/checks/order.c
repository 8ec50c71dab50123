#include "arithmetic.h"
#include "emulator/machine.h"
#include "markers.h"

#include <stdlib.h>

struct release {
  uint64_t time;
  uint64_t barrier; /* the team's latest */
  uint64_t thread_iteration, team_iteration;
  uint32_t thread;
};

struct team {
  uint32_t number;
  uint64_t block; /* when the one that runs it started */
  struct release *releases;
  size_t release_count;
};

enum { LOCATIONS = 4093 };

static uint64_t now, launch_start;
static struct team *teams;
static size_t team_count;
/* The latest release that was published at any address with this remainder. */
static uint64_t published[LOCATIONS];

/* Makes room for one more after COUNT items. */
static void *grow(void *items, size_t count, size_t size) {
  if (count & (count - 1))
    return items;
  items = reallocarray(items, count ? 2 * count : 1, size);
  if (!items)
    abort_for_memory();
  return items;
}

static void *scratch_of(const struct emulator_launch *launch) {
  const struct heddle_parameters *parameters = launch->parameters;
  return (void *)(uintptr_t)parameters->scratch;
}

void begin_order(const struct emulator_launch *launch) {
  launch_start = ++now;
  if (launch->scratch_bytes)
    add_section(scratch_of(launch), launch->scratch_bytes, SECTION_TEAMS);
}

void end_order(const struct emulator_launch *launch) {
  if (launch->scratch_bytes)
    emulator_remove_section(scratch_of(launch));
  while (team_count)
    free(teams[--team_count].releases);
}

static void start_team(struct block *block, uint32_t number, uint64_t started) {
  teams = grow(teams, team_count, sizeof *teams);
  teams[team_count] = (struct team){.number = number, .block = started};
  block->order = (struct team_order){.team = team_count++};
  for (uint32_t thread = 0; thread < block->thread_count; thread++)
    block->threads[thread].order = (struct thread_order){0};
}

void order_block_start(struct block *block) {
  start_team(block, block->index[0], ++now);
}

void heddle_port_note_league(uint32_t most_teams) {
  machine.thread->block->order.is_one_of_many = most_teams != 1;
}

void heddle_port_note_next_team(void) {
  struct block *block = machine.thread->block;
  struct team last = teams[block->order.team];
  start_team(block, last.number + block->grid.launch.grid[0], last.block);
  block->order.is_one_of_many = true;
}

void order_barrier(struct block *block) {
  block->order.barrier = ++now;
  block->order.acquired = block->order.acquired_since;
}

static uint64_t release(const struct thread *thread) {
  const struct team_order *order = &thread->block->order;
  struct team *team = &teams[order->team];
  team->releases =
      grow(team->releases, team->release_count, sizeof *team->releases);
  team->releases[team->release_count++] =
      (struct release){++now, order->barrier, thread->order.loop.iteration,
                       order->loop.iteration, thread->number};
  return now;
}

void heddle_port_note_publishing(const void *address, uint32_t releases) {
  struct thread *thread = machine.thread;
  uint64_t time = releases ? release(thread) : thread->order.fenced;
  uint64_t *location = address ? &published[(uintptr_t)address % LOCATIONS]
                               : &thread->order.fenced;
  *location = larger(*location, time);
}

void heddle_port_note_observing(const void *address, uint32_t acquires) {
  struct thread_order *own = &machine.thread->order;
  struct team_order *team = &machine.thread->block->order;
  uint64_t time =
      address ? published[(uintptr_t)address % LOCATIONS] : own->observed;
  own->observed = larger(own->observed, time);
  if (!acquires)
    return;
  own->acquired = larger(own->acquired, time);
  own->loop.acquired = larger(own->loop.acquired, time);
  team->acquired_since = larger(team->acquired_since, time);
  team->loop.acquired = larger(team->loop.acquired, time);
}

void heddle_port_note_loop(uint32_t event, uint32_t levels, uint32_t threads) {
  struct team_order *team = &machine.thread->block->order;
  struct shared_loop *loop = &team->loop;
  if (levels & HEDDLE_THREADS && threads > 1)
    loop = &machine.thread->order.loop;
  else if (!(levels & HEDDLE_TEAMS) || !team->is_one_of_many)
    return;
  loop->iteration = ++now;
  loop->acquired = 0;
  if (event != HEDDLE_ITERATION_BEGINS)
    loop->start = event == HEDDLE_LOOP_BEGINS ? now : 0;
}

void heddle_port_note_identity(uint32_t levels, uint32_t is_certain) {
  struct thread_order *own = &machine.thread->order;
  struct team_order *team = &machine.thread->block->order;
  if (!is_certain && own->loop.start)
    return;
  if (levels & HEDDLE_THREADS)
    own->knows_itself = true;
  if (levels & HEDDLE_TEAMS && (is_certain || !team->loop.start))
    team->knows_itself = true;
}

void heddle_port_note_runtime(int32_t change) {
  machine.thread->order.in_runtime += change;
}

struct moment present_moment(void) {
  return (struct moment){now, machine.thread->block->order.team,
                         machine.thread->number};
}

bool is_of_this_launch(uint64_t time) { return time >= launch_start; }

uint32_t number_of_team(uint32_t team) { return teams[team].number; }

void claim_section(struct section *section) {
  section->block = teams[machine.thread->block->order.team].block;
  section->thread = machine.thread->number;
}

/* The first release that takes in an ACCESS, if it came by the time ACQUIRED:
   one by the same thread, or by any of its team after a barrier. */
static const struct release *release_of(struct moment access,
                                        uint64_t acquired) {
  const struct team *team = &teams[access.team];
  size_t first = 0;
  for (size_t end = team->release_count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (team->releases[middle].time > access.time)
      end = middle;
    else
      first = middle + 1;
  }
  for (; first < team->release_count; first++) {
    const struct release *release = &team->releases[first];
    if (release->time > acquired)
      break;
    if (release->thread == access.thread || release->barrier > access.time)
      return release;
  }
  return NULL;
}

/* Whether an ACCESS was in an earlier iteration of LOOP, and that did not
   synchronise with the current one. */
static bool is_loose(struct moment access, const struct shared_loop *loop,
                     bool is_of_teams) {
  if (!loop->start || access.time < loop->start ||
      access.time >= loop->iteration)
    return false;
  const struct release *release = release_of(access, loop->acquired);
  return !release || access.time < (is_of_teams ? release->team_iteration
                                                : release->thread_iteration);
}

/* Iterations that share memory of their own thread or team do not race, and
   whoever knows its own number may have picked such memory by it. */
enum relation relate(struct moment earlier, const struct section *section) {
  const struct thread *thread = machine.thread;
  const struct team_order *team = &thread->block->order;
  uint64_t block = teams[team->team].block;
  bool is_blocks = section->kind == SECTION_HEAP && section->block == block;
  bool is_same_team = earlier.team == team->team;
  if (!is_same_team && (section->kind == SECTION_TEAMS ||
                        (is_blocks && teams[earlier.team].block == block)))
    return ORDERED; /* The memory has passed on to another team. */
  bool is_same_thread = is_same_team && earlier.thread == thread->number;
  if (!is_same_thread && !(is_same_team && earlier.time < team->barrier) &&
      !release_of(earlier, larger(thread->order.acquired, team->acquired)))
    return OTHER_THREAD;
  if (is_same_thread && !thread->order.knows_itself &&
      !(is_blocks && section->thread == thread->number) &&
      is_loose(earlier, &thread->order.loop, false))
    return OTHER_ITERATION;
  if (is_same_team && !team->knows_itself && !is_blocks &&
      section->kind != SECTION_TEAMS && is_loose(earlier, &team->loop, true))
    return OTHER_ITERATION;
  return ORDERED;
}
