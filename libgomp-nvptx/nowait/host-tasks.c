/* The program's calls that make host tasks or wait for tasks come through here,
   since libgomp does not know of loose jobs. */
#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/nowait/jobs.h"

#include <stddef.h>

void __wrap_GOMP_task(gomp_body *body, void *data, gomp_copier *copy, long size,
                      long alignment, bool may_defer, unsigned flags,
                      void **depend, int priority, void *event) {
  note_host_task();
  if (flags & GOMP_TASK_DEPENDS)
    await_own_dependences(depend);
  GOMP_task(body, data, copy, size, alignment, may_defer, flags, depend,
            priority, event);
}

void __wrap_GOMP_taskloop(gomp_body *body, void *data, gomp_copier *copy,
                          long size, long alignment, unsigned flags,
                          unsigned long tasks, int priority, long start,
                          long end, long step) {
  note_host_task();
  GOMP_taskloop(body, data, copy, size, alignment, flags, tasks, priority,
                start, end, step);
  await_own_jobs();
}

void __wrap_GOMP_taskloop_ull(gomp_body *body, void *data, gomp_copier *copy,
                              long size, long alignment, unsigned flags,
                              unsigned long tasks, int priority, uint64_t start,
                              uint64_t end, uint64_t step) {
  note_host_task();
  GOMP_taskloop_ull(body, data, copy, size, alignment, flags, tasks, priority,
                    start, end, step);
  await_own_jobs();
}

void __wrap_GOMP_teams_reg(gomp_body *body, void *data, unsigned teams,
                           unsigned thread_limit, unsigned flags) {
  GOMP_teams_reg(body, data, teams, thread_limit, flags);
  await_own_jobs();
}

void __wrap_GOMP_taskwait_depend(void **depend) {
  await_own_dependences(depend);
  GOMP_taskwait_depend(depend);
}

/* Only a program that has libgomp 13 or later calls this. */
void __wrap_GOMP_taskwait_depend_nowait(void **depend) {
  note_host_task();
  await_own_dependences(depend);
  GOMP_taskwait_depend_nowait(depend);
}

void __wrap_GOMP_taskgroup_end(void) {
  if (omp_get_level() == 0) /* Elsewhere libgomp knows which are in it. */
    await_own_jobs();
  GOMP_taskgroup_end();
}

#define WAITS_FOR_ALL(name)                                                    \
  void __wrap_##name(void) {                                                   \
    await_own_jobs();                                                          \
    name();                                                                    \
  }

WAITS_FOR_ALL(GOMP_taskwait)
WAITS_FOR_ALL(GOMP_barrier)
WAITS_FOR_ALL(GOMP_loop_end)
WAITS_FOR_ALL(GOMP_sections_end)
