/* A try can be slower than the best, and that loss is paid from an account: a
   small share of the region's own time, and all that tuning has saved. So a
   region that runs a few times is never tried, and none loses more than that
   share. A launch that is timed has an event before it and one after, which a
   later launch reads. */
#include "libgomp-nvptx/tuning/tuning.h"

#include "candidates.h"
#include "libgomp-nvptx/devices/recording.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/tuning/store.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
  FIRST_TIMED = 8,
  SHORTEST_TUNED = 12000, /* nanoseconds; the host limits a shorter launch */
  SHARE_TO_LOSE = 4,      /* percent */
  /* Nanoseconds of a region's own time that pay for loading another kernel. */
  WORTH_A_KERNEL = 50000000,
  WINS = 3,
  THOROUGH_WINS = 2,
  /* A host that runs ahead reads a timer so many launches later at most. The
     device has those to work on meanwhile. */
  LONGEST_UNREAD = 8,
  BUSY_THREADS = 256, /* on each multiprocessor */
  RANDOM_STEPS = 8,
  MOST_CLASSES = 64
};

struct tuning {
  struct tuning *next;
  unsigned number; /* in the list */
  uint64_t size_class;
  const struct heddle_region *region;
  atomic_bool keeps_own; /* the search is over, and has found nothing */
  pthread_mutex_t lock;
  struct search search;
  uint64_t launches, last_timed;
  double account; /* nanoseconds */
  struct timer timers[SIDES];
  bool is_timing[SIDES];
};

static bool is_thorough(void) { return settings()->tuning == TUNE_THOROUGHLY; }

static unsigned free_tunables(const struct heddle_geometry *geometry) {
  return is_thorough() ? geometry->tunables : geometry->exact_tunables;
}

struct trial {
  struct heddle_geometry geometry;
  void *kernel; /* null if there is none, or none yet */
  bool is_pending;
};

/* OWN is the policy's geometry. Only the TUNABLES may differ from that. */
static struct trial prepare(const struct tuned_launch *launch,
                            const struct heddle_geometry *own,
                            const struct heddle_candidate *wanted,
                            unsigned tunables, bool waits) {
  struct trial trial = {.geometry = *own};
  struct heddle_geometry *geometry = &trial.geometry;
  if (tunables >> HEDDLE_TUNE_PLAN & 1 && wanted->values[HEDDLE_TUNE_PLAN]) {
    launch->request->candidate = *wanted;
    launch->region->configure(launch->request, geometry);
  }
  uint16_t *values = geometry->candidate.values;
  for (int i = HEDDLE_TUNE_REVERSE; i <= HEDDLE_TUNE_REGISTERS; i++)
    values[i] = geometry->tunables >> i & 1 ? wanted->values[i] : 0;
  trial.kernel = launch->find_kernel(launch->request, geometry->variant,
                                     values[HEDDLE_TUNE_REGISTERS], waits,
                                     &trial.is_pending);
  return trial;
}

static struct position position_of(const struct tuned_launch *launch,
                                   const struct trial *trial,
                                   unsigned tunables) {
  struct device *device = launch->device;
  uint32_t (*count_registers)(struct device *, void *) =
      device->backend->count_registers;
  return (struct position){
      trial->geometry.candidate, tunables & trial->geometry.tunables,
      launch->region->variant_count,
      count_registers ? count_registers(device, trial->kernel) : 0};
}

static uint64_t threads_in(const struct heddle_geometry *geometry) {
  uint64_t threads = 1;
  for (int axis = 0; axis < 3; axis++)
    threads *= (uint64_t)geometry->grid[axis] * geometry->block[axis];
  return threads;
}

/* One with far fewer threads could take any time at all. */
static bool is_plausible(const struct device *device, const struct trial *rival,
                         const struct trial *best) {
  uint64_t threads = threads_in(&rival->geometry);
  return is_thorough() || 2 * threads >= threads_in(&best->geometry) ||
         threads >= (uint64_t)device->multiprocessors * BUSY_THREADS;
}

/* What a try may lose, in launches of the best. */
static double risk_of(enum heddle_tunable tunable) {
  return tunable == HEDDLE_TUNE_REVERSE                               ? 0.25
         : tunable == HEDDLE_TUNE_PLAN || tunable == HEDDLE_TUNE_SHUT ? 2.5
                                                                      : 1;
}

/* Goes on to the first step that leads somewhere. The result has no kernel if
   none does, or if it is too early to try that one. */
static struct trial find_rival(const struct tuned_launch *launch,
                               struct tuning *tuning,
                               const struct heddle_geometry *own,
                               const struct trial *best) {
  struct search *search = &tuning->search;
  struct position position = position_of(launch, best, free_tunables(own));
  for (; !search->is_over;
       drop_rival(search, count_steps(position.variant_count))) {
    struct heddle_candidate wanted;
    enum heddle_tunable changed = take_step(&position, search->step, &wanted);
    if (changed == HEDDLE_TUNABLES)
      continue;
    double spent = (double)tuning->launches * search->best_time;
    if (!is_thorough() && changed == HEDDLE_TUNE_REGISTERS &&
        spent < WORTH_A_KERNEL)
      break;
    struct trial rival =
        prepare(launch, own, &wanted, free_tunables(own), is_thorough());
    if (rival.geometry.candidate.values[changed] != wanted.values[changed] ||
        !is_plausible(launch->device, &rival, best) ||
        !(rival.kernel || rival.is_pending))
      continue;
    if (is_thorough() || search->wins ||
        tuning->account >= risk_of(changed) * search->best_time)
      return rival;
    break;
  }
  return (struct trial){0};
}

static void report_round(const struct device *device,
                         const struct tuning *tuning, const float *times,
                         enum verdict verdict) {
  static const char *const verdicts[] = {
      [LOST] = "dropped", [LEADS] = "to be tried again", [WON] = "kept"};
  if (settings()->trace)
    notice("tuning: %s took %.1f us against %.1f, and is %s",
           heddle_candidate_text(&tuning->search.rival).text,
           times[RIVAL] / 1000, times[BEST] / 1000, verdicts[verdict]);
  record_tuning(device, tuning->region, false,
                &(struct heddle_tuning_event){
                    tuning->search.checksum, tuning->search.size_class,
                    times[RIVAL], times[BEST], tuning->search.rival,
                    verdict == WON});
}

static void read_timers(struct device *device, struct tuning *tuning,
                        bool waits) {
  struct search *search = &tuning->search;
  for (enum side side = BEST; side < SIDES; side++)
    if (tuning->is_timing[side] && tuning->timers[side].is_set &&
        device->backend->read_timer(device, &tuning->timers[side], waits)) {
      tuning->is_timing[side] = false;
      search->times[side] = (float)tuning->timers[side].nanoseconds + 1;
    }
  if (!search->own_time && search->times[BEST]) {
    search->own_time = search->best_time = search->times[BEST];
    search->times[BEST] = 0;
    search->is_over = search->own_time < SHORTEST_TUNED;
    tuning->account =
        (double)tuning->launches * search->own_time * SHARE_TO_LOSE / 100;
  }
  if (!search->times[BEST] || !search->times[RIVAL])
    return;
  float times[] = {search->times[BEST], search->times[RIVAL]};
  tuning->account -= times[RIVAL] - times[BEST];
  report_round(device, tuning, times,
               end_round(search, count_steps(tuning->region->variant_count),
                         is_thorough() ? THOROUGH_WINS : WINS));
  note_search(device, search);
}

/* Which side this launch should be timed for, or SIDES. The two take turns to
   go first, and a launch between them keeps one from warming the other's cache.
 */
static enum side next_side(struct tuning *tuning) {
  struct search *search = &tuning->search;
  if (!search->own_time)
    return !tuning->is_timing[BEST] &&
                   (is_thorough() || tuning->launches >= FIRST_TIMED)
               ? BEST
               : SIDES;
  if (tuning->last_timed && tuning->launches == tuning->last_timed + 1)
    return SIDES;
  /* A region that runs once has only one launch for each run. */
  if (is_thorough() && !search->wins && !tuning->is_timing[BEST])
    search->times[BEST] = search->best_time;
  for (unsigned i = 0; i < SIDES; i++) {
    enum side side = (search->wins + i) % SIDES;
    if (!search->times[side] && !tuning->is_timing[side])
      return side;
  }
  return SIDES;
}

static struct trial search_on(const struct tuned_launch *launch,
                              struct tuning *tuning,
                              const struct heddle_geometry *own,
                              struct timer **timer) {
  struct search *search = &tuning->search;
  bool was_over = search->is_over || !launch->may_time;
  if (!was_over) {
    tuning->launches++;
    tuning->account +=
        search->own_time * (1 + SHARE_TO_LOSE / 100.0) - search->best_time;
    read_timers(launch->device, tuning,
                launch->may_wait &&
                    tuning->launches >= tuning->last_timed + LONGEST_UNREAD);
  }
  struct trial trial =
      prepare(launch, own, &search->best, free_tunables(own), is_thorough());
  enum side side =
      was_over || search->is_over || !trial.kernel ? SIDES : next_side(tuning);
  if (side != SIDES && search->own_time) {
    bool is_under_way = tuning->is_timing[!side] || search->times[!side];
    struct trial rival = side == RIVAL || !is_under_way
                             ? find_rival(launch, tuning, own, &trial)
                             : trial;
    side = rival.kernel ? side : SIDES;
    if (side == RIVAL) {
      trial = rival;
      search->rival = rival.geometry.candidate;
    }
  }
  if (side != SIDES) {
    tuning->is_timing[side] = true;
    tuning->last_timed = tuning->launches;
    *timer = &tuning->timers[side];
    (*timer)->is_set = false;
  }
  if (!was_over && search->is_over && search->own_time >= SHORTEST_TUNED) {
    if (settings()->trace)
      notice("tuning: settled on %s, at %.1f us; Heddle's own choice took %.1f",
             heddle_candidate_text(&trial.geometry.candidate).text,
             search->best_time / 1000, search->own_time / 1000);
    note_search(launch->device, search);
    save_searches(launch->device, false);
  }
  return trial;
}

/* Null if the region has met too many classes. */
static struct tuning *tuning_for(const struct tuned_launch *launch,
                                 uint64_t size_class) {
  for (;;) {
    struct tuning *first = *launch->tunings;
    for (struct tuning *tuning = first; tuning; tuning = tuning->next)
      if (tuning->size_class == size_class)
        return tuning;
    if (first && first->number == MOST_CLASSES)
      return NULL;
    struct tuning fresh = {.next = first,
                           .number = first ? first->number + 1 : 1,
                           .size_class = size_class,
                           .region = launch->region,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .search = {launch->region->checksum, size_class}};
    recall_search(launch->device, &fresh.search);
    if (!is_thorough())
      fresh.search.times[BEST] = fresh.search.times[RIVAL] = 0;
    struct tuning *added = duplicate(&fresh, sizeof fresh);
    if (atomic_compare_exchange_strong(launch->tunings, &first, added))
      return added;
    free(added);
  }
}

/* For tests: every launch takes a few steps at random. */
static struct trial wander(const struct tuned_launch *launch,
                           const struct heddle_geometry *own) {
  static _Atomic uint64_t count;
  struct trial trial = prepare(launch, own, &own->candidate, 0, true);
  for (int i = 0; i < RANDOM_STEPS; i++) {
    uint64_t seeds[] = {count++, settings()->emulator_seed,
                        launch->region->checksum};
    struct position position = position_of(launch, &trial, own->exact_tunables);
    unsigned step = (heddle_bytes_checksum(seeds, sizeof seeds) >> 32) %
                    count_steps(position.variant_count);
    struct heddle_candidate wanted;
    if (take_step(&position, step, &wanted) == HEDDLE_TUNABLES)
      continue;
    struct trial next =
        prepare(launch, own, &wanted, own->exact_tunables, true);
    trial = next.kernel ? next : trial;
  }
  return trial;
}

static const struct heddle_tuned *in_file(const struct tuned_launch *launch,
                                          uint64_t size_class) {
  const struct heddle_code *file = launch->file;
  const struct heddle_tuned *entries = file ? file->bytes : NULL;
  for (size_t i = 0; file && i < file->size / sizeof *entries; i++)
    if (entries[i].checksum == launch->region->checksum &&
        entries[i].size_class == size_class)
      return &entries[i];
  return NULL;
}

void tune(const struct tuned_launch *launch, struct kernel_call *call,
          struct heddle_geometry *geometry) {
  enum tuning_mode mode = settings()->tuning;
  const struct heddle_tuned *tuned = in_file(launch, geometry->size_class);
  bool searches =
      mode != TUNE_NEVER && free_tunables(geometry) &&
      (mode != TUNE_ON_GPUS || !launch->device->backend->launch_waits);
  struct trial trial = {0};
  if (tuned && !is_thorough()) {
    trial =
        prepare(launch, geometry, &tuned->candidate, geometry->tunables, true);
  } else if (searches && mode == TUNE_AT_RANDOM) {
    trial = wander(launch, geometry);
  } else if (searches) {
    struct tuning *tuning = tuning_for(launch, geometry->size_class);
    if (!tuning || tuning->keeps_own)
      return;
    pthread_mutex_lock(&tuning->lock);
    trial = search_on(launch, tuning, geometry, &call->timer);
    tuning->keeps_own = tuning->search.is_over && !tuning->search.changes;
    pthread_mutex_unlock(&tuning->lock);
  }
  if (trial.kernel) {
    *geometry = trial.geometry;
    call->kernel = trial.kernel;
  }
}

void conclude_tunings(struct device *device, struct tuning *tunings) {
  for (struct tuning *tuning = tunings; tuning; tuning = tuning->next) {
    struct search *search = &tuning->search;
    pthread_mutex_lock(&tuning->lock);
    read_timers(device, tuning, false);
    if (is_thorough())
      note_search(device, search);
    if (search->own_time >= SHORTEST_TUNED)
      record_tuning(device, tuning->region, true,
                    &(struct heddle_tuning_event){
                        search->checksum, search->size_class, search->best_time,
                        search->own_time, search->best, search->is_over});
    pthread_mutex_unlock(&tuning->lock);
  }
}

void free_tunings(struct device *device, struct tuning *tunings) {
  for (struct tuning *next; tunings; tunings = next) {
    next = tunings->next;
    for (enum side side = BEST; side < SIDES; side++)
      if (device->backend->free_timer && !device->is_lost)
        device->backend->free_timer(device, &tunings->timers[side]);
    free(tunings);
  }
}
