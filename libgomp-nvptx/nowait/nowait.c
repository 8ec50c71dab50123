/* libgomp's own target tasks copy on the program's threads, and move on only
   when one of those waits. So a job on a helper thread does the work.

   In a parallel region, libgomp gets a proxy: an empty region with the same
   dependences, which ends when the job does. That keeps barriers and host tasks
   in order. Until the program makes a host task, jobs can depend only on jobs,
   and do not wait for their proxies to start.

   Outside, a proxy would make libgomp give the thread a team for good. It then
   frees each later team while its threads are leaving their barrier, and the
   program can hang. So there a job is loose, and host-tasks.c waits for it. */
#include "libgomp-nvptx/nowait/nowait.h"

#include "libgomp-nvptx/memory/queue.h"
#include "libgomp-nvptx/nowait/forecast.h"
#include "libgomp-nvptx/nowait/hazards.h"
#include "libgomp-nvptx/nowait/jobs.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/run-ahead.h"
#include "libgomp-nvptx/settings.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
  JOB_ARGUMENT = 0xff00 | ARGUMENT_VALUE_FOLLOWS | GOMP_TYPE_NVPTX,
  /* Bounds the backlog. libgomp frees its tasks only where a thread waits. */
  JOBS_BETWEEN_WAITS = 256,
  JOBS_BETWEEN_PAUSES = 8
};

const char proxy_image[] = "proxy";

static atomic_bool is_closed;
static pthread_key_t thread_exit;
static _Thread_local uint64_t job_count;

bool has_deferred(void) { return job_count; }

static void proxy(void *slots) {
  (void)slots;
  fail("a construct with 'nowait' was due after libgomp had shut down");
}

bool start_proxy(void **arguments, void *task) {
  if (!arguments || (intptr_t)arguments[0] != JOB_ARGUMENT)
    return false;
  give_task(arguments[1], task);
  return true;
}

/* Runs before libgomp's exit handler. A region that ends the program does not
   wait for the others. */
static void finish_at_exit(void) {
  if (current_region || is_helper)
    return;
  abandon_host_memory(own_stack());
  is_closed = true;
  await_all_jobs();
}

static void finish_at_thread_exit(void *unused) {
  (void)unused;
  await_own_jobs();
}

static void prepare(void) {
  static void *regions[] = {proxy};
  static const struct gomp_host_table table = {regions, regions + 1, NULL,
                                               NULL};
  GOMP_offload_register_ver(GOMP_FIRST_IMAGE_VERSION, &table, GOMP_TYPE_NVPTX,
                            proxy_image);
  pthread_key_create(&thread_exit, finish_at_thread_exit);
  pthread_atfork(await_own_jobs, NULL, forget_jobs);
  atexit(finish_at_exit);
}

/* libgomp may drop a cancelled task unseen. Where it defers a data construct
   itself, libgomp 12 maps descriptors wrongly. */
static bool can_defer(const struct construct *construct, unsigned habits) {
  bool enters_data = construct->kind == TARGET_ENTER_OR_EXIT_DATA &&
                     !(construct->flags & GOMP_EXIT_DATA);
  if (is_closed || settings()->ignores_nowait || omp_in_final() ||
      (enters_data && maps_temporaries(&construct->maps)))
    return false;
  return omp_get_level() == 0
             ? !habits
             : !(habits & MOVES_DATA_UNSEEN) && !omp_get_cancellation();
}

/* In a crowd, a helper displaces a thread that may hold one of libgomp's locks,
   and the rest spin on that. */
static bool is_best_undeferred(const struct construct *construct) {
  return omp_get_level() > 0 && is_in_crowd() &&
         is_awaited_at_once(construct) && !may_wait_for_others(construct);
}

/* Whether the thread itself can launch it after the last, and not be held up.
 */
static bool needs_no_helper(const struct construct *construct) {
  const struct heddle_region *region = construct->described;
  if (!keeps_to_one_order() || !region || !(region->traits & HEDDLE_QUIET) ||
      !(region->traits & HEDDLE_NEVER_POLLS) || settings()->always_waits ||
      settings()->events_path || copies_objects(construct))
    return false;
  /* The thread makes jobs faster than helpers end even the shortest. */
  if (job_count % JOBS_BETWEEN_PAUSES == 0 && has_own_jobs())
    await_short_jobs();
  return !has_own_jobs();
}

static void begin_loose(void **depend) {
  if (depend) /* A task reduction gives even this thread a team. */
    GOMP_taskwait_depend(depend);
  pthread_setspecific(thread_exit, &thread_exit);
}

static void submit_with_proxy(const struct construct *construct, void **depend,
                              enum job_kind kind) {
  void *arguments[] = {(void *)JOB_ARGUMENT,
                       submit_job(construct, depend, kind), NULL};
  GOMP_target_ext(construct->device, proxy, 0, arguments, NULL, NULL,
                  GOMP_NOWAIT, depend, arguments);
}

bool defer(struct construct *construct, void **depend) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  unsigned habits = habits_of_program();
  if (!can_defer(construct, habits) || is_best_undeferred(construct))
    return false;
  bool is_loose = omp_get_level() == 0, is_eager = !habits && !has_host_tasks();
  bool needs_job = !is_loose || !needs_no_helper(construct);
  if (++job_count % JOBS_BETWEEN_WAITS == 0 && needs_job) {
    if (!is_loose && !is_eager) /* Host tasks may be waiting for this thread. */
      return false;
    await_own_jobs();
    if (!is_loose)
      GOMP_taskwait();
  }
  pthread_once(&once, prepare);
  omp_target_is_present(proxy_image, construct->device); /* opens the device */
  turn_to(construct->device);
  if (is_loose)
    begin_loose(depend);
  if (!needs_job)
    run_unawaited(construct);
  else if (is_loose)
    submit_job(construct, depend, LOOSE_JOB);
  else
    submit_with_proxy(construct, depend, is_eager ? EAGER_JOB : LAZY_JOB);
  return true;
}
