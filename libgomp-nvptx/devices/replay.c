/* A launch costs the host several microseconds, and a kernel in a graph about a
   tenth of that. Time loops repeat their launches:

     A B C A B C A B C ...     cut into     [A B C ... A B C] [A B C ...

   A sequence ends at a wait or a copy, or once it is long and its first kernel
   comes round again. One that has been seen a few times gets a graph. From then
   on, launches that match its start are held back until it is complete, and
   only the parameters that differ are updated.

   The device may be idle meanwhile. So a sequence that the host is slow to
   complete is launched as it is, and is not expected again for a while. A
   thread watches for a host that does not come back at all. */
#include "libgomp-nvptx/devices/replay.h"

#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/vector.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum {
  SHORTEST = 3,
  LONG_IF_SAME = 16, /* where even the parameters come round again */
  LONG = 48,
  LONGEST = 256,
  SIGHTINGS = 4, /* a graph costs about as much to build as these lose */
  MOST_KNOWN = 32,
  MOST_DELAYS = 12,
  /* In nanoseconds. */
  PATIENCE = 20000,
  PATIENCE_PER_LAUNCH = 4000,
  WATCH_PERIOD = 200000,
  IDLE_PERIODS = 50
};

struct launch {
  const struct heddle_region *region;
  struct graph_node
      node; /* its parameters are set on the way to the back end */
  size_t first_word;
};

struct launches {
  VECTOR(struct launch) each;
  VECTOR(uint64_t) words; /* all their parameters */
};

struct sequence {
  struct launches launches; /* with the parameters that its graph has */
  void *graph;
  bool is_cut; /* and not ended by a wait */
  unsigned sightings, delays;
  unsigned rest; /* sightings before it is expected again */
  uint64_t last_use;
};

struct replay {
  struct device *device;
  void *stream;
  pthread_mutex_t lock;
  pthread_cond_t has_held;
  bool has_watcher, is_watched;
  struct launches current;
  struct sequence *expected; /* if so, all of the current ones are held */
  uint64_t held_since, uses, generation;
  struct sequence known[MOST_KNOWN];
};

static _Atomic uint64_t generation;

void forget_sequences(void) { generation++; }

struct replay *new_replay(struct device *device, void *stream) {
  struct replay replay = {.device = device,
                          .stream = stream,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .has_held = PTHREAD_COND_INITIALIZER};
  return device->backend->build_graph ? duplicate(&replay, sizeof replay)
                                      : NULL;
}

static bool are_alike(const struct graph_node *a, const struct graph_node *b) {
  return memcmp(a, b, offsetof(struct graph_node, parameters)) == 0;
}

static bool starts_with(const struct launches *whole,
                        const struct launches *part) {
  if (whole->each.count < part->each.count)
    return false;
  for (size_t i = part->each.count; i--;)
    if (!are_alike(&whole->each.items[i].node, &part->each.items[i].node))
      return false;
  return true;
}

static struct graph_node node_at(const struct launches *launches, size_t i) {
  struct graph_node node = launches->each.items[i].node;
  node.parameters = launches->words.items + launches->each.items[i].first_word;
  return node;
}

static void launch_singly(struct replay *replay, size_t first) {
  const struct heddle_region *outer = current_region;
  for (size_t i = first; i < replay->current.each.count; i++) {
    struct graph_node node = node_at(&replay->current, i);
    current_region = replay->current.each.items[i].region;
    replay->device->backend->launch_node(replay->device, replay->stream, &node);
  }
  current_region = outer;
}

static void launch_graph(struct replay *replay, struct sequence *sequence) {
  const struct backend *backend = replay->device->backend;
  for (size_t i = 0; i < replay->current.each.count; i++) {
    struct graph_node node = node_at(&replay->current, i);
    uint64_t *old = node_at(&sequence->launches, i).parameters;
    size_t bytes = node.parameter_count * sizeof *old;
    if (memcmp(old, node.parameters, bytes) != 0) {
      memcpy(old, node.parameters, bytes);
      backend->update_graph(replay->device, sequence->graph, i, &node);
    }
  }
  backend->launch_graph(replay->device, replay->stream, sequence->graph);
  sequence->delays -= sequence->delays > 0;
}

static void forget(struct replay *replay, struct sequence *sequence) {
  if (sequence->graph)
    replay->device->backend->free_graph(replay->device, sequence->graph);
  free(sequence->launches.each.items);
  free(sequence->launches.words.items);
  *sequence = (struct sequence){0};
}

/* The current sequence's entry, which takes the place of the stalest if it is
   new. */
static struct sequence *entry_for_current(struct replay *replay) {
  const struct launches *current = &replay->current;
  struct sequence *stalest = replay->known;
  for (struct sequence *each = stalest; each < replay->known + MOST_KNOWN;
       each++) {
    if (each->launches.each.count == current->each.count &&
        starts_with(&each->launches, current))
      return each;
    stalest = each->last_use < stalest->last_use ? each : stalest;
  }
  forget(replay, stalest);
  APPEND_ALL(&stalest->launches.each, current->each.items, current->each.count);
  APPEND_ALL(&stalest->launches.words, current->words.items,
             current->words.count);
  return stalest;
}

static void build_graph(struct replay *replay, struct sequence *sequence) {
  size_t count = sequence->launches.each.count;
  struct graph_node nodes[count];
  for (size_t i = 0; i < count; i++)
    nodes[i] = node_at(&sequence->launches, i);
  sequence->graph =
      replay->device->backend->build_graph(replay->device, nodes, count);
  if (sequence->graph && settings()->trace)
    notice("replay: these %zu launches now go as one graph", count);
}

static void close_current(struct replay *replay, bool is_cut) {
  struct launches *current = &replay->current;
  struct sequence *sequence =
      current->each.count >= SHORTEST ? entry_for_current(replay) : NULL;
  if (replay->expected && sequence && sequence->graph)
    launch_graph(replay, sequence);
  else if (replay->expected)
    launch_singly(replay, 0);
  if (sequence) {
    sequence->last_use = ++replay->uses;
    sequence->is_cut = is_cut;
    sequence->rest -= sequence->rest > 0;
    if (++sequence->sightings == SIGHTINGS)
      build_graph(replay, sequence);
  }
  replay->expected = NULL;
  current->each.count = current->words.count = 0;
}

static bool is_late(const struct replay *replay) {
  return nanoseconds() - replay->held_since >
         PATIENCE + PATIENCE_PER_LAUNCH * replay->current.each.count;
}

static void stop_holding(struct replay *replay) {
  struct sequence *late = replay->expected;
  late->delays += late->delays < MOST_DELAYS ? 2 : 0;
  late->rest = late->delays > 2 ? 1U << late->delays : 0;
  replay->expected = NULL;
  launch_singly(replay, 0);
}

static void *watch(void *argument) {
  struct replay *replay = argument;
  is_worker = true;
  pthread_mutex_lock(&replay->lock);
  for (uint64_t idle = 0, seen = 0;; seen = replay->held_since) {
    replay->is_watched = idle < IDLE_PERIODS;
    while (!replay->is_watched)
      pthread_cond_wait(&replay->has_held, &replay->lock);
    pthread_mutex_unlock(&replay->lock);
    nanosleep(&(struct timespec){.tv_nsec = WATCH_PERIOD}, NULL);
    pthread_mutex_lock(&replay->lock);
    idle = replay->held_since == seen && !replay->expected
               ? idle % IDLE_PERIODS + 1
               : 0;
    if (replay->expected && is_late(replay))
      stop_holding(replay);
  }
  return NULL;
}

/* The longest with a graph that the current launches may be the start of. */
static struct sequence *find_expected(struct replay *replay) {
  struct sequence *found = NULL;
  for (struct sequence *each = replay->known; each < replay->known + MOST_KNOWN;
       each++)
    if (each->graph && !each->rest &&
        (!found || each->launches.each.count > found->launches.each.count) &&
        starts_with(&each->launches, &replay->current))
      found = each;
  return found;
}

static bool comes_round(const struct launches *current,
                        const struct graph_node *next) {
  size_t count = current->each.count;
  if (count < LONG_IF_SAME || count == LONGEST)
    return count == LONGEST;
  return are_alike(&current->each.items->node, next) &&
         (count >= LONG ||
          memcmp(current->words.items, next->parameters,
                 next->parameter_count * sizeof(uint64_t)) == 0);
}

void launch_in_turn(struct replay *replay, const struct kernel_call *call) {
  struct graph_node node = node_of(call);
  struct launches *current = &replay->current;
  pthread_mutex_lock(&replay->lock);
  if (replay->generation != generation) {
    close_current(replay, false);
    for (size_t i = 0; i < MOST_KNOWN; i++)
      forget(replay, &replay->known[i]);
    replay->generation = generation;
  }
  if (comes_round(current, &node))
    close_current(replay, true);
  size_t last = current->each.count;
  APPEND(&current->each,
         (struct launch){current_region, node, current->words.count});
  APPEND_ALL(&current->words, node.parameters, node.parameter_count);

  struct sequence *expected = replay->expected;
  if (!expected && last) {
    launch_singly(replay, last);
  } else if (!expected || last == expected->launches.each.count ||
             !are_alike(&expected->launches.each.items[last].node, &node)) {
    replay->expected = find_expected(replay);
    if (!replay->expected)
      launch_singly(replay, 0);
  }

  expected = replay->expected;
  if (expected && !last) {
    replay->held_since = nanoseconds();
    if (!replay->has_watcher)
      start_thread(watch, replay, "heddle-replay");
    if (!replay->is_watched)
      pthread_cond_signal(&replay->has_held);
    replay->has_watcher = replay->is_watched = true;
  } else if (expected && expected->is_cut &&
             expected->launches.each.count == last + 1) {
    close_current(replay, true);
  } else if (expected && is_late(replay)) {
    stop_holding(replay);
  }
  pthread_mutex_unlock(&replay->lock);
}

void end_sequence(struct replay *replay) {
  if (!replay)
    return;
  pthread_mutex_lock(&replay->lock);
  close_current(replay, false);
  pthread_mutex_unlock(&replay->lock);
}
