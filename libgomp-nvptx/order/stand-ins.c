/* In a parallel region, libgomp's barriers and tasks must wait for a construct
   with nowait. So it gets a stand-in there: a task with the same dependences,
   which waits for the construct's event. If the construct depends on a host
   task, the stand-in runs it too.

   A stand-in is a target region for the host. libgomp always defers those,
   while it runs other tasks at once when it has many, and then overlooks that
   their predecessors are detached.

   Outside a parallel region, libgomp would give the thread a team for good. It
   then frees each later team while its threads are leaving their barrier, and
   the program can hang. So there entries/tasks.c does the waiting. */
#include "libgomp-nvptx/checks/checks.h"
#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/order/order.h"
#include "libgomp-nvptx/settings.h"

#include <stdlib.h>

/* libgomp frees its tasks only where a thread waits. */
enum { STAND_INS_BETWEEN_WAITS = 256 };

static void add_stand_in(gomp_body *body, void *first, void *second,
                         void **depend) {
  void *values[] = {first, second}, *no_arguments[] = {NULL};
  size_t sizes[] = {0, 0};
  unsigned short kinds[] = {MAP_FIRSTPRIVATE_INT, MAP_FIRSTPRIVATE_INT};
  libgomp()->GOMP_target_ext(GOMP_HOST_FALLBACK, body, 2, values, sizes, kinds,
                             GOMP_NOWAIT, depend, no_arguments);
}

static void await_construct(void *data) {
  void **values = data;
  await_event((struct event){values[0], (uintptr_t)values[1]});
}

static void run_deferred(void *data) {
  struct construct *construct = *(void **)data;
  if (use_device(construct->device))
    run_construct(construct, NULL);
  free_construct(construct);
  free(construct);
}

static void do_nothing(void *data) { (void)data; }

static void await_host_tasks(void **depend) {
  if (!has_detached_tasks() || omp_get_level() == 0) {
    libgomp()->GOMP_taskwait_depend(depend);
    return;
  }
  GOMP_taskgroup_start();
  add_stand_in(do_nothing, NULL, NULL, depend);
  libgomp()->GOMP_taskgroup_end();
}

/* libgomp may drop a cancelled task unseen. Outside a parallel region, code
   that Heddle did not link could wait unseen. */
static bool can_defer(bool is_in_team) {
  return !settings()->ignores_nowait && !omp_in_final() &&
         !(is_in_team ? omp_get_cancellation() : libgomp()->comes_first);
}

void start_construct(struct construct *construct, void **depend) {
  static _Thread_local unsigned stand_in_count;
  bool is_in_team = construct->has_nowait && omp_get_level() > 0;
  construct->has_nowait = construct->has_nowait && can_defer(is_in_team);
  construct->has_depend = depend;
  bool follows_host_task = may_follow_host_task(depend);
  /* The program's tasks may run here, or on other threads that wait for it. */
  if (is_in_team || follows_host_task) {
    heddle_catch_up(false);
    construct->may_run_ahead = false;
  }
  if (follows_host_task) {
    keep_values(construct); /* Other tasks run first. */
    if (construct->has_nowait && is_in_team) {
      note_host_task(depend, false);
      watch_construct(construct, NULL, depend);
      construct->has_nowait = false;
      add_stand_in(run_deferred, duplicate(construct, sizeof *construct), NULL,
                   depend);
      *construct = (struct construct){0};
      return;
    }
    await_host_tasks(depend);
  }
  struct event event = run_construct(construct, depend);
  if (!is_in_team || has_ended(event))
    return;
  add_stand_in(await_construct, event.stream, (void *)(uintptr_t)event.ticket,
               depend);
  if (++stand_in_count % STAND_INS_BETWEEN_WAITS == 0 && !has_host_tasks())
    libgomp()->GOMP_taskwait();
}
