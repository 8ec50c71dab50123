/* The events of detached tasks. Those not yet fulfilled are on one list. */
#include "runtime/openmp/task.h"
#include "runtime/stop.h"
#include "runtime/team/spin.h"

static uint32_t list_lock;
static struct event *unfulfilled;
static uint32_t owners;

static OUT_OF_LINE struct event *enlist(struct event model) {
  struct event *event =
      heddle_construct_memory(_Alignof(struct event), sizeof *event);
  heddle_lock(&list_lock);
  model.next = unfulfilled;
  *event = model;
  unfulfilled = event;
  heddle_unlock(&list_lock);
  return event;
}

/* An event as the current task would make it now. */
INLINE struct event describe(uint32_t number) {
  const struct work *work = own_work();
  return (struct event){.owner = work->event_owner,
                        .number = number,
                        .depth = work->task.depth,
                        .taskgroups = work->taskgroups};
}

struct event *heddle_event_create(bool has_dependences) {
  struct work *work = own_work();
  if (!work->events)
    work->event_owner = ADD(&owners, 1);
  struct event model = describe(work->events++);
  model.has_dependences = has_dependences;
  return enlist(model);
}

OUT_OF_LINE void omp_fulfill_event(uintptr_t handle) {
  struct event *event = (struct event *)handle;
  heddle_lock(&list_lock);
  struct event **link = &unfulfilled;
  while (*link && *link != event)
    link = &(*link)->next;
  if (!*link)
    heddle_fail("omp_fulfill_event was given an event that is already "
                "fulfilled, or that no task on this device made");
  *link = event->next;
  heddle_unlock(&list_lock);
  free(event);
}

void omp_fulfill_event_(uintptr_t handle) { omp_fulfill_event(handle); }

static bool is_awaited(const struct event *event, const struct event *waiter,
                       enum awaited awaited) {
  if (event->owner != waiter->owner)
    return false;
  if (awaited == AWAIT_TASKGROUP)
    return event->taskgroups >= waiter->taskgroups;
  return event->depth == waiter->depth && event->number >= waiter->number &&
         (awaited == AWAIT_CHILDREN || event->has_dependences);
}

static OUT_OF_LINE void await(struct event waiter, enum awaited awaited) {
  for (struct spin spin = {0};; spin_once(&spin)) {
    heddle_lock(&list_lock);
    const struct event *event = unfulfilled;
    while (event && !is_awaited(event, &waiter, awaited))
      event = event->next;
    heddle_unlock(&list_lock);
    if (!event)
      return;
  }
}

void heddle_events_await(enum awaited awaited) {
  const struct work *work = own_work();
  if (work->events)
    await(describe(work->task.first_event), awaited);
}
