/* A task runs at once, on the thread that meets it. So dependences hold by
   themselves, and only a detached task can outlast its construct. */
#ifndef HEDDLE_RUNTIME_OPENMP_TASK_H
#define HEDDLE_RUNTIME_OPENMP_TASK_H

#include "dependences.h"
#include "runtime/openmp/openmp.h"

void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);

/* Whether a task that starts here is to be discarded. */
bool heddle_tasks_are_cancelled(void);

/* Start task reductions: this thread's, or all of the region's together. */
void GOMP_taskgroup_reduction_register(struct reductions *reductions);
void GOMP_scope_start(struct reductions *reductions);

/* A detached task that is not yet complete. Its address is the event handle. */
struct event {
  struct event *next;
  uint32_t owner;      /* the thread that made it */
  uint32_t number;     /* among that thread's */
  uint32_t depth;      /* of the parent task */
  uint32_t taskgroups; /* open around it */
  size_t dependence_count;
  struct dependence *dependences;
};

enum awaited { AWAIT_CHILDREN, AWAIT_DEPENDENCES, AWAIT_TASKGROUP };

/* For a child of the current task. DEPEND is GCC's list, or null. */
struct event *heddle_event_create(void *const *depend);
void heddle_events_await(enum awaited awaited, void *const *depend);

#endif
