/* task, taskloop, taskgroup and taskwait. */
#include "runtime/openmp/task.h"

/* GCC's flags. */
enum {
  FINAL = 1 << 1,
  DEPEND = 1 << 3,
  UP = 1 << 8,
  GRAINSIZE = 1 << 9,
  NOGROUP = 1 << 11,
  REDUCTION = 1 << 12,
  DETACH = 1 << 13,
  STRICT = 1 << 14
};

typedef void task_body(void *data);
typedef void task_copier(void *to, void *from);

/* A task as GCC describes it. Without a copier, the body can use DATA. Copies
   go in the arena, since a parallel region in the task may share them. */
struct recipe {
  task_body *body;
  void *data;
  task_copier *copier;
  uint64_t size, alignment;
  uint32_t flags;
};

void *heddle_arena_push(uint64_t size, uint64_t alignment);
void *heddle_arena_mark(void);
void heddle_arena_pop(char *mark);

INLINE void run(const struct recipe *recipe, void *data) {
  struct region *region = &heddle_self()->region;
  struct task parent = region->work.task;
  struct icvs icvs = region->icvs;
  region->work.task =
      (struct task){.depth = parent.depth + 1,
                    .first_event = region->work.events,
                    .is_final = parent.is_final || recipe->flags & FINAL};
  recipe->body(data);
  region->work.task = parent;
  region->icvs = icvs;
}

void GOMP_task(task_body *body, void *data, task_copier *copier, uint64_t size,
               uint64_t alignment, UNUSED gcc_bool is_deferrable,
               uint32_t flags, void **depend, UNUSED int32_t priority,
               struct event **handle) {
  struct recipe recipe = {body, data, copier, size, alignment, flags};
  if (heddle_tasks_are_cancelled() && !(flags & DETACH))
    return;
  if (flags & DEPEND)
    heddle_events_await(AWAIT_DEPENDENCES, depend);
  if (flags & DETACH) {
    *handle = heddle_event_create(flags & DEPEND ? depend : NULL);
    if (data)
      *(struct event **)data = *handle;
  }
  char *mark = NULL;
  if (copier) {
    mark = heddle_arena_mark();
    data = heddle_arena_push(size, alignment);
    copier(data, recipe.data);
  }
  run(&recipe, data);
  if (copier)
    heddle_arena_pop(mark);
}

/* How the data of a taskloop begins. */
struct taskloop_head {
  uint64_t start, end;
  struct reductions *reductions;
};

/* AMOUNT is the grainsize or num_tasks clause's value, or 0. */
INLINE uint64_t count_tasks(uint64_t trips, uint64_t amount, uint32_t flags) {
  if (!amount)
    return 1;
  if (!(flags & GRAINSIZE))
    return smaller(amount, trips);
  if (flags & STRICT)
    return (trips - 1) / amount + 1;
  return trips < amount ? 1 : trips / amount;
}

INLINE void run_tasks(const struct recipe *recipe, uint64_t amount,
                      uint64_t lower, uint64_t step, uint64_t trips) {
  bool is_exact =
      (recipe->flags & (GRAINSIZE | STRICT)) == (GRAINSIZE | STRICT);
  uint64_t tasks = count_tasks(trips, amount, recipe->flags);
  uint64_t share = is_exact ? amount : trips / tasks;
  uint64_t longer = is_exact ? 0 : trips % tasks;

  /* Every task's copy is made first: a task may change an original. */
  char *mark = NULL;
  char *data = recipe->data;
  uint64_t stride = 0;
  if (recipe->copier) {
    mark = heddle_arena_mark();
    stride = heddle_round_up(recipe->size, recipe->alignment);
    data = heddle_arena_push(tasks * stride, recipe->alignment);
    for (uint64_t task = 0; task < tasks; task++)
      recipe->copier(data + task * stride, recipe->data);
  }
  for (uint64_t task = 0; task < tasks; task++, data += stride) {
    uint64_t length = smaller(share + (task < longer), trips);
    struct taskloop_head *head = (struct taskloop_head *)data;
    head->start = lower;
    head->end = lower += length * step;
    trips -= length;
    /* A task destroys its own copies. */
    if (recipe->copier || !heddle_tasks_are_cancelled())
      run(recipe, data);
  }
  if (recipe->copier)
    heddle_arena_pop(mark);
}

INLINE void taskloop(const struct recipe *recipe, uint64_t amount,
                     uint64_t lower, uint64_t step, uint64_t trips) {
  bool is_group = !(recipe->flags & NOGROUP);
  if (is_group)
    GOMP_taskgroup_start();
  if (is_group && recipe->flags & REDUCTION)
    GOMP_taskgroup_reduction_register(
        ((struct taskloop_head *)recipe->data)->reductions);
  if (trips)
    run_tasks(recipe, amount, lower, step, trips);
  if (is_group)
    GOMP_taskgroup_end();
}

void GOMP_taskloop(task_body *body, void *data, task_copier *copier,
                   uint64_t size, uint64_t alignment, uint32_t flags,
                   uint64_t amount, UNUSED int32_t priority, int64_t lower,
                   int64_t upper, int64_t step) {
  taskloop(&(struct recipe){body, data, copier, size, alignment, flags}, amount,
           lower, step, signed_trips(lower, upper, step));
}

void GOMP_taskloop_ull(task_body *body, void *data, task_copier *copier,
                       uint64_t size, uint64_t alignment, uint32_t flags,
                       uint64_t amount, UNUSED int32_t priority, uint64_t lower,
                       uint64_t upper, uint64_t step) {
  taskloop(&(struct recipe){body, data, copier, size, alignment, flags}, amount,
           lower, step, unsigned_trips(flags & UP, lower, upper, step));
}

void GOMP_taskgroup_start(void) { own_work()->taskgroups++; }

void GOMP_taskgroup_end(void) {
  heddle_events_await(AWAIT_TASKGROUP, NULL);
  struct work *work = own_work();
  if (work->cancelled_taskgroup == work->taskgroups--)
    work->cancelled_taskgroup = 0;
}

void GOMP_taskwait(void) { heddle_events_await(AWAIT_CHILDREN, NULL); }

void GOMP_taskwait_depend(void **depend) {
  heddle_events_await(AWAIT_DEPENDENCES, depend);
}

void GOMP_taskwait_depend_nowait(void **depend) {
  GOMP_taskwait_depend(depend);
}

/* Programs call it while they spin. */
void GOMP_taskyield(void) { heddle_port_pause(); }
