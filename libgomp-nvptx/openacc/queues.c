/* Activity queues. To order/, a construct with async(q) is one with nowait and
   depend(inout: q), so queues share the thread's streams as those do.

   A program may ask for a queue's CUDA stream, and add work that we never see.
   The queue then keeps that stream, and its constructs are issued at once. */
#include "libgomp-nvptx/openacc/openacc.h"

#include <stdarg.h>
#include <stdlib.h>

struct queue {
  struct queue *next;
  int number;
  struct device *device;
  pthread_mutex_t lock; /* held while a construct joins it */
  /* Dependences order only one thread's constructs. */
  const struct client *_Atomic client;
  struct event last;
  struct stream *_Atomic stream; /* if the program has it */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue *_Atomic queues[MOST_DEVICES];

enum { NO_VALUE = -1 }; /* acc_async_noval */
static _Thread_local int default_async = NO_VALUE;

/* Null for acc_async_sync. A queue lasts for ever. */
static struct queue *queue_of(struct device *device, int word) {
  int number = word & HEDDLE_QUEUE_MASK;
  if (number == (word_for(NO_VALUE) & HEDDLE_QUEUE_MASK))
    number = word_for(default_async) & HEDDLE_QUEUE_MASK;
  if (!device || !number)
    return NULL;
  pthread_mutex_lock(&lock);
  struct queue *queue = queues[device->openmp_number];
  while (queue && queue->number != number)
    queue = queue->next;
  if (!queue) {
    struct queue added = {.next = queues[device->openmp_number],
                          .number = number,
                          .device = device,
                          .lock = PTHREAD_MUTEX_INITIALIZER};
    queue = queues[device->openmp_number] = duplicate(&added, sizeof added);
  }
  pthread_mutex_unlock(&lock);
  return queue;
}

static struct queue *current_queue(int async) {
  if (async < HEDDLE_SYNCHRONOUS)
    fail("%d is not a queue; 'async' takes a number from 0 up, acc_async_noval "
         "or acc_async_sync",
         async);
  return queue_of(ready_current_device(), word_for(async));
}

static struct queue *first_queue(const struct device *device) {
  return device ? queues[device->openmp_number] : NULL;
}

static struct event last_in(struct queue *queue) {
  pthread_mutex_lock(&queue->lock);
  struct event last = queue->last;
  pthread_mutex_unlock(&queue->lock);
  return last;
}

static void await_queue(struct queue *queue) {
  if (!queue)
    return;
  await_dependences((void *[]){(void *)1, (void *)1, queue});
  await_event(last_in(queue));
  if (queue->stream)
    queue->device->backend->finish(queue->device, queue->stream->handle);
}

void await_queues(struct device *device) {
  for (struct queue *queue = first_queue(device); queue; queue = queue->next)
    await_queue(queue);
}

/* CONSTRUCT follows all that is in QUEUE, and in EARLIER unless that is null.
 */
static void join(struct queue *queue, struct construct *construct,
                 struct queue *earlier) {
  const struct client *client = own_client(construct->device);
  pthread_mutex_lock(&queue->lock);
  if (queue->client != client)
    await_event(queue->last);
  queue->client = client;
  construct->has_nowait = !settings()->ignores_nowait;
  construct->has_depend = true;
  construct->stream = queue->stream;
  struct event event =
      run_construct(construct, (void *[]){earlier ? (void *)2 : (void *)1,
                                          (void *)1, queue, earlier});
  if (event.stream)
    queue->last = event;
  pthread_mutex_unlock(&queue->lock);
}

void run_on_queue(struct construct *construct) {
  struct queue *queue = queue_of(construct->device, construct->openacc);
  bool is_awaited = returns_pointers(construct);
  construct->may_run_ahead &= !is_awaited;
  if (queue) {
    join(queue, construct, NULL);
  } else {
    /* A count may change while a queue uses the data. */
    construct->has_depend =
        construct->kind == ENTER_DATA || construct->kind == EXIT_DATA;
    run_construct(construct, NULL);
  }
  if (is_awaited) {
    await_queue(queue);
    return_pointers(construct);
  }
}

/* QUEUE is null for the host's thread. */
static void make_wait(struct queue *queue, struct queue *earlier) {
  if (!earlier || earlier == queue)
    return;
  if (!queue || earlier->stream ||
      earlier->client != own_client(earlier->device))
    await_queue(earlier);
  else
    join(queue, &(struct construct){.kind = COPY, .device = queue->device},
         earlier);
}

/* Any other negative value is some compiler's acc_async_default. */
ROUTINE(void, acc_set_default_async, int async) {
  default_async = async < HEDDLE_SYNCHRONOUS ? NO_VALUE : async;
}

ROUTINE(int, acc_get_default_async, void) { return default_async; }

ROUTINE(void, acc_wait_async, int earlier, int async) {
  make_wait(current_queue(async), current_queue(earlier));
}

ROUTINE(void, acc_wait_all_async, int async) {
  struct queue *queue = current_queue(async);
  for (struct queue *earlier = first_queue(current_device(false)); earlier;
       earlier = earlier->next)
    make_wait(queue, earlier);
}

ROUTINE(void, acc_wait, int async) { await_queue(current_queue(async)); }
ROUTINE(void, acc_async_wait, int async) { __wrap_acc_wait(async); }
ROUTINE(void, acc_wait_all, void) { await_queues(current_device(false)); }
ROUTINE(void, acc_async_wait_all, void) { __wrap_acc_wait_all(); }

/* The directive, and the clause. With no queues, it is for all. */
ROUTINE(void, GOACC_wait, int async, int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  if (!count)
    __wrap_acc_wait_all_async(async);
  for (int i = 0; i < count; i++)
    __wrap_acc_wait_async(va_arg(arguments, int), async);
  va_end(arguments);
}

static bool is_idle(struct queue *queue) {
  if (!queue)
    return true;
  struct device *device = queue->device;
  struct event last = last_in(queue);
  if (!has_ended(last) &&
      (last.stream->issued < last.ticket ||
       !device->backend->is_idle(device, last.stream->handle)))
    return false;
  if (queue->stream && !device->backend->is_idle(device, queue->stream->handle))
    return false;
  await_queue(queue);
  return true;
}

ROUTINE(int, acc_async_test, int async) {
  return is_idle(current_queue(async));
}

ROUTINE(int, acc_async_test_all, void) {
  for (struct queue *queue = first_queue(current_device(false)); queue;
       queue = queue->next)
    if (!is_idle(queue))
      return false;
  return true;
}

/* Null if the queue can have no CUDA stream. HANDLE is null for our own. */
static void *expose(struct queue *queue, void *handle) {
  if (!queue || queue->device->backend != &gpu_backend)
    return NULL;
  if (handle || !queue->stream) {
    await_queue(queue);
    queue->stream = reserve_stream(own_client(queue->device), handle);
  }
  return queue->stream->handle;
}

ROUTINE(void *, acc_get_cuda_stream, int async) {
  return expose(current_queue(async), NULL);
}

ROUTINE(int, acc_set_cuda_stream, int async, void *stream) {
  return expose(current_queue(async), stream) != NULL;
}

ROUTINE(int, acc_async_test_h_, const int *async) {
  return __wrap_acc_async_test(*async);
}

ROUTINE(int, acc_async_test_all_h_, void) {
  return __wrap_acc_async_test_all();
}

ROUTINE(void, acc_wait_h_, const int *async) { __wrap_acc_wait(*async); }
ROUTINE(void, acc_wait_all_h_, void) { __wrap_acc_wait_all(); }

ROUTINE(void, acc_wait_async_h_, const int *earlier, const int *async) {
  __wrap_acc_wait_async(*earlier, *async);
}

ROUTINE(void, acc_wait_all_async_h_, const int *async) {
  __wrap_acc_wait_all_async(*async);
}
