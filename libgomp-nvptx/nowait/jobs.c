#include "libgomp-nvptx/nowait/jobs.h"

#include "dependences.h"
#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/nowait/forecast.h"
#include "libgomp-nvptx/nowait/hazards.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/run-ahead.h"
#include "libgomp-nvptx/scope.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_HELPERS = 32,
  ALERT_NANOSECONDS = 50000, /* for which a waiting thread stays awake */
  /* Regions that map more than this part of the memory take turns, since they
     might not fit together. */
  SHARE_OF_MEMORY = 8
};

struct job {
  struct job *next;
  pthread_t maker;
  int level;                   /* of parallel regions around it */
  struct construct *construct; /* null once it has ended */
  void *task;
  size_t mapped_bytes;
  size_t obstacles; /* earlier jobs, or else the lack of a task */
  enum job_kind kind;
  unsigned data_depth; /* the target data regions around it */
  bool is_running, may_wait;
  size_t dependence_count;
  struct dependence dependences[];
};

struct board {
  pthread_mutex_t lock;
  pthread_cond_t has_work, job_ended;
  struct job *jobs; /* that have not ended, oldest first */
  int unblocked;    /* of them, that have no obstacles and are not running */
  int helpers, sleepers;
  bool has_alert_helper;
  /* The last job came from a team that fills the processors. */
  bool is_crowded;
  atomic_uint calls, endings; /* for threads that stay awake */
};

#define EMPTY_BOARD                                                            \
  {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,                              \
   .has_work = PTHREAD_COND_INITIALIZER,                                       \
   .job_ended = PTHREAD_COND_INITIALIZER}

static struct board board = EMPTY_BOARD;
static atomic_bool had_host_task;
static _Thread_local bool may_have_jobs;
static _Thread_local unsigned data_depth;

void note_host_task(void) {
  if (!had_host_task)
    had_host_task = true;
}

bool has_host_tasks(void) { return had_host_task; }

bool is_in_crowd(void) {
  static _Thread_local int processors;
  if (!processors)
    processors = omp_get_num_procs();
  return 2 * omp_get_num_threads() > processors;
}

static struct job *job_with_dependences(void **depend) {
  size_t count = dependence_count(depend);
  struct job *job =
      allocate_zeroed(1, sizeof *job + count * sizeof *job->dependences);
  job->maker = pthread_self();
  job->level = omp_get_level();
  job->dependence_count = count;
  for (size_t i = 0; i < count; i++)
    job->dependences[i] = dependence_at(depend, i);
  return job;
}

/* True for some cousins too, and ordering those does no harm. */
static bool are_siblings(const struct job *job, const struct job *other) {
  return other->kind != LAZY_JOB && job->level == other->level &&
         pthread_equal(job->maker, other->maker);
}

/* Programs that never met real asynchrony leave out depend, and count on the
   order of their constructs. */
static bool follows_unasked(const struct job *later,
                            const struct job *earlier) {
  return later->construct && !later->dependence_count &&
         !earlier->dependence_count && !later->may_wait && !earlier->may_wait &&
         is_hazard(earlier->construct, later->construct);
}

static bool waits_for(const struct job *later, const struct job *earlier) {
  if (later->kind == LAZY_JOB || !are_siblings(later, earlier))
    return false;
  for (size_t i = 0; i < later->dependence_count; i++)
    for (size_t j = 0; j < earlier->dependence_count; j++)
      if (are_ordered(later->dependences[i], earlier->dependences[j]))
        return true;
  return follows_unasked(later, earlier);
}

/* The functions from here to submit_job need the board's lock. */

static bool has_room(const struct job *job) {
  int device = job->construct->device;
  size_t others = 0;
  for (const struct job *other = board.jobs; other; other = other->next)
    if (other->is_running && other->construct->device == device)
      others += other->mapped_bytes;
  return !job->mapped_bytes || !others ||
         others + job->mapped_bytes <=
             device_numbered(device)->memory_bytes / SHARE_OF_MEMORY;
}

static bool is_ready(const struct job *job) {
  return !job->obstacles && !job->is_running && has_room(job);
}

static struct job *job_for_helper(void) {
  struct job *job = board.unblocked ? board.jobs : NULL;
  while (job && !is_ready(job))
    job = job->next;
  return job;
}

static void *help(void *unused);

/* A new thread would share the one place that its maker is bound to. */
static void start_helper(void) {
  cpu_set_t processors;
  CPU_ZERO(&processors);
  for (int place = 0; place < omp_get_num_places(); place++) {
    int count = omp_get_place_num_procs(place), numbers[count + 1];
    omp_get_place_proc_ids(place, numbers);
    while (count--)
      CPU_SET(numbers[count], &processors);
  }
  pthread_t thread;
  int error = pthread_create(&thread, NULL, help, NULL);
  if (error && !board.helpers)
    fail("cannot start a thread for 'nowait': %s", strerror(error));
  if (error)
    return;
  board.helpers++;
  if (CPU_COUNT(&processors))
    pthread_setaffinity_np(thread, sizeof processors, &processors);
  pthread_setname_np(thread, "heddle-nowait");
  pthread_detach(thread);
}

/* Each helper that takes a job calls the next. */
static void call_helper(void) {
  if (!job_for_helper())
    return;
  if (board.has_alert_helper)
    board.calls++;
  else if (board.sleepers)
    pthread_cond_signal(&board.has_work);
  else if (board.helpers < MOST_HELPERS)
    start_helper();
}

/* Returns whether COUNTER moved. Waking a thread takes longer than a launch,
   and yielding would lose a whole time slice to an idle OpenMP thread, which
   spins. */
static bool stay_alert(const atomic_uint *counter) {
  if (board.is_crowded)
    return false;
  unsigned seen = *counter;
  pthread_mutex_unlock(&board.lock);
  for (uint64_t start = nanoseconds();
       *counter == seen && nanoseconds() - start < ALERT_NANOSECONDS;)
    __builtin_ia32_pause();
  pthread_mutex_lock(&board.lock);
  return *counter != seen;
}

static struct job *take_job(void) {
  struct job *job;
  for (bool is_drowsy = false; !(job = job_for_helper());)
    if (is_drowsy || board.has_alert_helper) {
      board.sleepers++;
      pthread_cond_wait(&board.has_work, &board.lock);
      board.sleepers--;
      is_drowsy = false;
    } else {
      board.has_alert_helper = true;
      is_drowsy = !stay_alert(&board.calls);
      board.has_alert_helper = false;
    }
  return job;
}

/* libgomp holds no lock when it calls us, so this cannot deadlock. */
static void retire_if_done(struct job *job) {
  if (job->construct)
    return;
  if (job->task)
    GOMP_PLUGIN_target_task_completion(job->task);
  if (job->task || job->kind == LOOSE_JOB)
    free(job);
}

static void end_job(struct job *job) {
  struct job **link = &board.jobs;
  while (*link != job)
    link = &(*link)->next;
  *link = job->next;
  for (struct job *later = job->next; later; later = later->next)
    if (waits_for(later, job) && --later->obstacles == 0)
      board.unblocked++;
  free(job->construct);
  job->construct = NULL;
  retire_if_done(job);
  board.endings++;
  pthread_cond_broadcast(&board.job_ended);
}

static void run_job(struct job *job) {
  board.unblocked--;
  job->is_running = true;
  call_helper();
  pthread_mutex_unlock(&board.lock);
  is_helper = true;
  run_construct(job->construct);
  is_helper = false;
  pthread_mutex_lock(&board.lock);
  end_job(job);
}

static void *help(void *unused) {
  spares_processor = true;
  pthread_mutex_lock(&board.lock);
  for (struct job *job; (job = take_job());)
    run_job(job);
  return unused;
}

struct job *submit_job(const struct construct *construct, void **depend,
                       enum job_kind kind) {
  struct job *job = job_with_dependences(depend);
  job->construct = keep_construct(construct);
  job->kind = kind;
  job->obstacles = kind == LAZY_JOB;
  job->data_depth = data_depth;
  job->may_wait = may_wait_for_others(construct);
  may_have_jobs = true;
  const struct maps *maps = &construct->maps;
  for (size_t i = 0; construct->kind == TARGET && i < maps->count; i++)
    if (is_plain_map(maps->kinds[i]))
      job->mapped_bytes += maps->sizes[i];
  pthread_mutex_lock(&board.lock);
  board.is_crowded = is_in_crowd();
  struct job **link = &board.jobs;
  for (; *link; link = &(*link)->next)
    job->obstacles += waits_for(job, *link);
  *link = job;
  board.unblocked += !job->obstacles;
  call_helper();
  pthread_mutex_unlock(&board.lock);
  return job;
}

void give_task(struct job *job, void *task) {
  pthread_mutex_lock(&board.lock);
  job->task = task;
  if (job->kind == LAZY_JOB) {
    job->obstacles = 0;
    board.unblocked++;
    call_helper();
  }
  retire_if_done(job);
  pthread_mutex_unlock(&board.lock);
}

typedef bool selector(const struct job *wanted, const struct job *job);

static struct job *any_job(selector *is_awaited, const struct job *wanted) {
  struct job *job = board.jobs;
  while (job && !is_awaited(wanted, job))
    job = job->next;
  return job;
}

static bool is_own(const struct job *unused, const struct job *job) {
  (void)unused;
  return pthread_equal(job->maker, pthread_self());
}

/* Doing a job that no helper has taken saves two changes of thread. */
static void await(selector *is_awaited, const struct job *wanted) {
  pthread_mutex_lock(&board.lock);
  bool is_drowsy = false;
  for (struct job *job; (job = any_job(is_awaited, wanted));)
    if (is_ready(job)) {
      do
        run_job(job);
      while ((job = any_job(is_awaited, wanted)) && is_ready(job));
      call_helper();
    } else if (is_drowsy) {
      pthread_cond_wait(&board.job_ended, &board.lock);
    } else {
      is_drowsy = !stay_alert(&board.endings);
    }
  may_have_jobs = any_job(is_own, NULL);
  pthread_mutex_unlock(&board.lock);
}

/* In a parallel region libgomp would do it, but by spinning on a processor that
   a helper needs. It must, though, if there may be host tasks to run. */
static void await_siblings(selector *is_awaited, void **depend) {
  note_step(NULL, depend);
  await_unawaited();
  if (!may_have_jobs || (omp_get_level() > 0 && had_host_task))
    return;
  struct job *waiter = job_with_dependences(depend);
  waiter->kind = EAGER_JOB;
  await(is_awaited, waiter);
  free(waiter);
}

void await_own_jobs(void) { await_siblings(are_siblings, NULL); }

void await_own_dependences(void **depend) {
  if (depend)
    await_siblings(waits_for, depend);
}

bool has_own_jobs(void) {
  if (!may_have_jobs)
    return false;
  pthread_mutex_lock(&board.lock);
  may_have_jobs = any_job(is_own, NULL);
  pthread_mutex_unlock(&board.lock);
  return may_have_jobs;
}

void await_short_jobs(void) {
  pthread_mutex_lock(&board.lock);
  while (any_job(is_own, NULL) && stay_alert(&board.endings))
    continue;
  pthread_mutex_unlock(&board.lock);
}

static bool may_block(const struct job *unused, const struct job *job) {
  return is_own(unused, job) && job->may_wait;
}

static void await_unasked(selector *is_awaited, const struct job *wanted) {
  if (!has_own_jobs())
    return;
  pthread_mutex_lock(&board.lock);
  bool is_safe = !any_job(may_block, NULL);
  pthread_mutex_unlock(&board.lock);
  if (is_safe)
    await(is_awaited, wanted);
}

/* A lazy job with no task may need this thread to give it one. */
static bool is_under_way(const struct job *job) {
  return is_own(NULL, job) && (job->kind != LAZY_JOB || job->task);
}

static bool is_in_the_way(const struct job *wanted, const struct job *job) {
  return is_under_way(job) && is_hazard(job->construct, wanted->construct);
}

void await_hazards(const struct construct *construct) {
  await_unasked(is_in_the_way,
                &(struct job){.construct = (struct construct *)construct});
}

static bool is_in_data_region(const struct job *unused, const struct job *job) {
  (void)unused;
  return is_under_way(job) && job->data_depth >= data_depth;
}

void enter_data_region(void) { data_depth++; }

void leave_data_region(void) {
  await_unawaited();
  await_unasked(is_in_data_region, NULL);
  data_depth--;
}

static bool can_start(const struct job *unused, const struct job *job) {
  (void)unused;
  return !job->obstacles;
}

void await_all_jobs(void) {
  await_unawaited();
  await(can_start, NULL);
}

void forget_jobs(void) { board = (struct board)EMPTY_BOARD; }
