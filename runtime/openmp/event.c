/* The events of detached tasks. Those not yet fulfilled are on one list. */
#include "runtime/openmp/task.h"
#include "runtime/stop.h"
#include "runtime/team/spin.h"

static uint32_t list_lock;
static struct event *unfulfilled;
static uint32_t owners;

static bool must_precede(const struct event *event, void *const *depend) {
  for (size_t i = 0; i < dependence_count(depend); i++)
    for (size_t j = 0; j < event->dependence_count; j++)
      if (are_ordered(dependence_at(depend, i), event->dependences[j]))
        return true;
  return false;
}

static OUT_OF_LINE struct event *enlist(struct event model,
                                        void *const *depend) {
  model.dependence_count = dependence_count(depend);
  struct event *event = heddle_construct_memory(
      _Alignof(struct event),
      sizeof *event + model.dependence_count * sizeof(struct dependence));
  model.dependences = (struct dependence *)(event + 1);
  for (size_t i = 0; i < model.dependence_count; i++)
    model.dependences[i] = dependence_at(depend, i);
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

struct event *heddle_event_create(void *const *depend) {
  struct work *work = own_work();
  if (!work->events)
    work->event_owner = ADD(&owners, 1);
  return enlist(describe(work->events++), depend);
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
                       enum awaited awaited, void *const *depend) {
  if (event->owner != waiter->owner)
    return false;
  if (awaited == AWAIT_TASKGROUP)
    return event->taskgroups >= waiter->taskgroups;
  return event->depth == waiter->depth && event->number >= waiter->number &&
         (awaited == AWAIT_CHILDREN || must_precede(event, depend));
}

static OUT_OF_LINE void await(struct event waiter, enum awaited awaited,
                              void *const *depend) {
  for (struct spin spin = {0};; spin_once(&spin)) {
    heddle_lock(&list_lock);
    const struct event *event = unfulfilled;
    while (event && !is_awaited(event, &waiter, awaited, depend))
      event = event->next;
    heddle_unlock(&list_lock);
    if (!event)
      return;
  }
}

void heddle_events_await(enum awaited awaited, void *const *depend) {
  const struct work *work = own_work();
  if (work->events)
    await(describe(work->task.first_event), awaited, depend);
}
