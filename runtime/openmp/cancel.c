/* cancel and cancellation points. The threads leave a cancelled parallel region
   together: each attends one more barrier, after which all see the flag. */
#include "runtime/openmp/loop.h"
#include "runtime/openmp/task.h"
#include "runtime/stop.h"
#include "runtime/team/spin.h"

/* A region of one thread may be nested, so it keeps out of the team's state. */
INLINE uint32_t *flag_for(uint32_t kind) {
  struct cancelled *flags = thread_count() == 1
                                ? &own_work()->cancelled
                                : &team_state(heddle_self())->work.cancelled;
  return kind == HEDDLE_CANCEL_PARALLEL ? &flags->region : &flags->worksharing;
}

/* A barrier or the region's start lies between this and any use of the flag by
   an earlier construct. */
void heddle_cancellable(uint32_t kind) {
  if (!heddle_device.cancellation)
    return;
  own_work()->cancellable |= kind;
  if (own_number() == 0)
    POKE(flag_for(kind), false);
  GOMP_barrier(); /* publishes the cleared flag */
}

INLINE bool is_cancelled(uint32_t kind) {
  return own_work()->cancellable & kind && PEEK(flag_for(kind));
}

bool heddle_tasks_are_cancelled(void) {
  return own_work()->cancelled_taskgroup ||
         is_cancelled(HEDDLE_CANCEL_PARALLEL);
}

gcc_bool GOMP_barrier_cancel(void) {
  GOMP_barrier(); /* the program's own; publishes the flag */
  if (!(own_work()->cancellable & HEDDLE_CANCEL_PARALLEL))
    return false;
  bool is_over = is_cancelled(HEDDLE_CANCEL_PARALLEL);
  GOMP_barrier(); /* all have read the flag before any can set it */
  return is_over;
}

/* The link step puts this before whatever else makes the threads wait. */
int32_t heddle_cancel_at_barrier(void) {
  return own_work()->cancellable & HEDDLE_CANCEL_PARALLEL &&
         GOMP_barrier_cancel();
}

gcc_bool GOMP_cancellation_point(uint32_t kind) {
  if (!heddle_device.cancellation)
    return false;
  heddle_port_pause(); /* programs wait in a loop round one */
  if (kind == HEDDLE_CANCEL_TASKGROUP)
    return heddle_tasks_are_cancelled();
  return is_cancelled(kind) &&
         (kind != HEDDLE_CANCEL_PARALLEL || GOMP_barrier_cancel());
}

gcc_bool GOMP_cancel(uint32_t kind, gcc_bool condition) {
  if (!heddle_device.cancellation)
    return false;
  struct work *work = own_work();
  if (condition && kind != HEDDLE_CANCEL_TASKGROUP)
    POKE(flag_for(kind), true);
  else if (condition && !work->cancelled_taskgroup)
    work->cancelled_taskgroup = work->taskgroups;
  return GOMP_cancellation_point(kind);
}

gcc_bool GOMP_loop_end_cancel(void) {
  GOMP_loop_end_nowait();
  return GOMP_barrier_cancel();
}

gcc_bool GOMP_sections_end_cancel(void) { return GOMP_loop_end_cancel(); }
