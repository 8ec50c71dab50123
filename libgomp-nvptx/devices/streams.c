#include "libgomp-nvptx/devices/streams.h"

#include "libgomp-nvptx/devices/recording.h"
#include "libgomp-nvptx/devices/replay.h"
#include "libgomp-nvptx/settings.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The first is for each client. The second bounds the memory of operations that
   wait for a worker, or to be freed. */
enum { MOST_STREAMS = 32, LONGEST_BACKLOG = 256 };

static _Thread_local struct client *own_clients[MOST_DEVICES + 1];
static pthread_key_t thread_exit;
static _Atomic uintptr_t abandoned_start, abandoned_size;

void abandon_host_memory(struct span stack) {
  abandoned_start = stack.start;
  abandoned_size = stack.size;
}

struct operation *new_operation(void) {
  /* Unlike calloc, malloc takes no lock. */
  static const struct operation empty;
  return duplicate(&empty, sizeof empty);
}

void add_wait(struct operation *operation, struct event event) {
  if (has_ended(event))
    return;
  EACH (wait, operation->waits)
    if (wait->stream == event.stream) {
      wait->ticket = event.ticket > wait->ticket ? event.ticket : wait->ticket;
      return;
    }
  APPEND(&operation->waits, event);
}

void *snapshot(struct operation *operation, const void *bytes, size_t size) {
  return *APPEND(&operation->buffers, duplicate(bytes, size));
}

void discard(struct operation *operation) {
  EACH (buffer, operation->buffers)
    free(*buffer);
  free(operation->kernel.parameters);
  free(operation->waits.items);
  free(operation->before.items);
  free(operation->after.items);
  free(operation->buffers.items);
  free(operation->objects.items);
  free(operation);
}

/* For any use but a launch that may be held back. */
static void *handle_of(const struct stream *stream) {
  end_sequence(stream->replay);
  return stream->handle;
}

static void push(struct operations *list, struct operation *operation) {
  operation->next = NULL;
  *(list->count++ ? &list->last->next : &list->first) = operation;
  list->last = operation;
}

static struct operation *pop(struct operations *list) {
  struct operation *first = list->first;
  list->first = first->next;
  list->count--;
  return first;
}

/* Memory goes first, since whoever sees the end may be waiting for that. */
static void note_end(struct stream *stream, uint64_t ticket) {
  pthread_mutex_lock(&stream->lock);
  while (stream->unretired.count &&
         stream->unretired.first->event.ticket <= ticket) {
    struct operation *operation = pop(&stream->unretired);
    EACH (object, operation->objects)
      release_on_device(stream->device, *object);
    if (operation->arguments)
      release_on_device(stream->device, operation->arguments);
    stream->object_bytes -= operation->object_bytes;
    discard(operation);
  }
  if (ticket > stream->ended)
    stream->ended = ticket;
  if (ticket == stream->enqueued)
    stream->region = NULL;
  pthread_mutex_unlock(&stream->lock);
}

static void await_issue(struct event event) {
  struct stream *stream = event.stream;
  if (stream->issued >= event.ticket)
    return;
  pthread_mutex_lock(&stream->lock);
  while (stream->issued < event.ticket)
    pthread_cond_wait(&stream->changed, &stream->lock);
  pthread_mutex_unlock(&stream->lock);
}

/* The first at or after EVENT, which has been issued. */
static struct mark mark_for(struct event event) {
  struct stream *stream = event.stream;
  pthread_mutex_lock(&stream->lock);
  struct mark *first = NULL;
  for (struct mark *mark = stream->marks; mark < stream->marks + MARKS; mark++)
    if (mark->ticket >= event.ticket &&
        (!first || mark->ticket < first->ticket))
      first = mark;
  if (!first) {
    first = &stream->marks[stream->mark_count++ % MARKS];
    first->ticket = stream->issued;
    stream->device->backend->record(stream->device, handle_of(stream),
                                    &first->event);
  }
  struct mark found = *first;
  pthread_mutex_unlock(&stream->lock);
  return found;
}

static bool is_own(const struct stream *stream) {
  for (struct client **client = own_clients; *client; client++)
    if (*client == stream->client)
      return true;
  return false;
}

void await_event(struct event event) {
  if (has_ended(event))
    return;
  await_issue(event);
  if (has_ended(event))
    return;
  struct stream *stream = event.stream;
  struct device *device = stream->device;
  const struct heddle_region *outer = current_region;
  current_region = stream->region;
  /* Later work must not hold this thread up, and only its owner adds any. */
  if (event.ticket == stream->enqueued && is_own(stream)) {
    device->backend->finish(device, handle_of(stream));
  } else {
    struct mark mark = mark_for(event);
    device->backend->await(device, mark.event);
    event.ticket = mark.ticket;
  }
  current_region = outer;
  note_end(stream, event.ticket);
}

static void transfer(const struct operation *operation,
                     const struct transfer *each) {
  struct stream *stream = operation->event.stream;
  struct device *device = stream->device;
  const struct copy *copy = &each->copy;
  size_t abandoned = abandoned_size;
  if (is_worker && copy->direction == TO_HOST &&
      is_in_span((struct span){abandoned_start, abandoned}, copy->to))
    return;
  bool is_recorded = each->object.size && is_profiled();
  uint64_t start = is_recorded ? nanoseconds() : 0;
  if (!each->is_on_host)
    device->backend->copy(device, handle_of(stream), copy);
  else if (memcmp(copy->to, copy->from, copy->size) != 0)
    memcpy(copy->to, copy->from, copy->size); /* A constant never differs. */
  if (is_recorded) {
    device->backend->finish(device, handle_of(stream));
    record_copy(device, operation->call, copy->direction, each->object, start);
  }
}

static bool polls(const struct operation *operation) {
  return operation->region && !(operation->region->traits & HEDDLE_NEVER_POLLS);
}

/* Whether the host has a part in it, after it has begun. */
static bool needs_attention(const struct operation *operation) {
  return operation->after.count || polls(operation) ||
         (operation->region && !(operation->region->traits & HEDDLE_QUIET));
}

static bool may_be_held(const struct operation *operation) {
  const struct kernel_call *call = &operation->kernel;
  return operation->may_be_held && !is_worker &&
         is_self_contained(operation->region) && !call->timer &&
         !call->geometry->cooperative && !call->geometry->stack_bytes &&
         !call->variant->stack_bytes && !call->variant->prints &&
         !operation->event.stream->device->settings.stack_bytes &&
         !is_profiled();
}

static void issue(struct operation *operation) {
  struct event event = operation->event;
  struct stream *stream = event.stream;
  struct device *device = stream->device;
  const struct backend *backend = device->backend;
  assert(stream->issued + 1 == event.ticket);
  if ((operation->marks_predecessor || polls(operation)) &&
      stream->ended < stream->issued)
    mark_for((struct event){stream, stream->issued});
  EACH (wait, operation->waits) {
    if (wait->stream == stream)
      continue;
    await_issue(*wait);
    if (wait->stream->device != device)
      await_event(*wait);
    else if (!has_ended(*wait))
      backend->follow(device, handle_of(stream), mark_for(*wait).event);
  }

  const struct heddle_region *outer = current_region;
  current_region = operation->region;
  EACH (each, operation->before)
    transfer(operation, each);
  if (operation->region) {
    stream->region = operation->region;
    if (stream->replay && may_be_held(operation))
      launch_in_turn(stream->replay, &operation->kernel);
    else
      launch_and_record(device, handle_of(stream), &operation->kernel,
                        operation->constants);
  }
  bool ends =
      needs_attention(operation) || (is_worker && operation->objects.count);
  /* A queued copy holds up those of other streams that share its channel, and
     the kernel may be waiting for one of them. The driver also spins there. */
  bool is_finished = ends && (is_worker || polls(operation));
  if (is_finished)
    backend->finish(device, handle_of(stream));
  EACH (each, operation->after) {
    if (each->is_on_host && !is_finished)
      backend->finish(device, handle_of(stream));
    transfer(operation, each);
    is_finished = each->is_on_host;
  }
  if (ends && !is_finished)
    backend->finish(device, handle_of(stream));
  current_region = outer;

  bool holds_memory = operation->buffers.count || operation->objects.count ||
                      operation->arguments;
  pthread_mutex_lock(&stream->lock);
  if (holds_memory)
    push(&stream->unretired, operation);
  bool is_long = stream->unretired.count >= LONGEST_BACKLOG;
  pthread_mutex_unlock(&stream->lock);
  if (!holds_memory)
    discard(operation);
  if (is_long && !ends)
    backend->finish(device, handle_of(stream));
  if (ends || is_long)
    note_end(stream, event.ticket);
  pthread_mutex_lock(&stream->lock);
  stream->issued = event.ticket;
  pthread_cond_broadcast(&stream->changed);
  pthread_mutex_unlock(&stream->lock);
}

static void *work(void *argument) {
  struct stream *stream = argument;
  is_worker = true;
  for (;;) {
    pthread_mutex_lock(&stream->lock);
    while (!stream->backlog.count)
      pthread_cond_wait(&stream->changed, &stream->lock);
    struct operation *operation = pop(&stream->backlog);
    pthread_mutex_unlock(&stream->lock);
    issue(operation);
  }
  return NULL;
}

/* Whether issuing it could take as long as the work before it, or its own. */
static bool may_hold_up(const struct operation *operation) {
  struct stream *stream = operation->event.stream;
  EACH (wait, operation->waits)
    if (!has_ended(*wait) && (wait->stream->device != stream->device ||
                              wait->stream->issued < wait->ticket))
      return true;
  return stream->issued + 1 < operation->event.ticket ||
         needs_attention(operation) || operation->reads_host ||
         operation->objects.count || is_profiled() ||
         (operation->region && stream->device->backend->launch_waits);
}

bool runs_alone(const struct operation *operation) {
  struct stream *own = operation->event.stream;
  for (struct stream *other = own->device->streams; other; other = other->next)
    if (other != own && !has_ended(last_of(other)))
      return false;
  return !may_hold_up(operation);
}

void submit(struct operation *operation) {
  struct event event = operation->event;
  struct stream *stream = event.stream;
  stream->object_bytes += operation->object_bytes;
  if (!operation->is_deferred || !may_hold_up(operation)) {
    await_issue((struct event){stream, event.ticket - 1});
    issue(operation);
    return;
  }
  if (event.ticket > LONGEST_BACKLOG)
    await_issue((struct event){stream, event.ticket - LONGEST_BACKLOG});
  pthread_mutex_lock(&stream->lock);
  push(&stream->backlog, operation);
  if (!stream->has_worker)
    start_thread(work, stream, "heddle-stream");
  stream->has_worker = true;
  pthread_cond_broadcast(&stream->changed);
  pthread_mutex_unlock(&stream->lock);
}

struct stream *reserve_stream(struct client *client, void *handle) {
  struct device *device = client->device;
  struct stream *stream = allocate_zeroed(1, sizeof *stream);
  *stream = (struct stream){
      .device = device,
      .client = client,
      .handle = handle ? handle : device->backend->create_stream(device),
      .lock = PTHREAD_MUTEX_INITIALIZER,
      .changed = PTHREAD_COND_INITIALIZER};
  struct stream *next = device->streams;
  do
    stream->next = next;
  while (!atomic_compare_exchange_weak(&device->streams, &next, stream));
  return stream;
}

static struct stream *add_stream(struct client *client) {
  struct stream *stream = reserve_stream(client, NULL);
  stream->replay = new_replay(client->device, stream->handle);
  return *APPEND(&client->streams, stream);
}

static struct stream *stream_for(struct client *client,
                                 const struct operation *operation) {
  struct device *device = client->device;
  EACH (wait, operation->waits)
    if (wait->stream->client == client &&
        wait->ticket == wait->stream->enqueued)
      return wait->stream;
  EACH (stream, client->streams)
    if (has_ended(last_of(*stream)))
      return *stream;
  struct stream *least_busy = NULL;
  EACH (each, client->streams) {
    struct stream *stream = *each;
    if (stream->issued == stream->enqueued &&
        device->backend->is_idle(device, handle_of(stream))) {
      note_end(stream, stream->enqueued);
      return stream;
    }
    if (!may_be_polling(stream) &&
        (!least_busy || stream->enqueued - stream->ended <
                            least_busy->enqueued - least_busy->ended))
      least_busy = stream;
  }
  return least_busy && client->streams.count >= MOST_STREAMS
             ? least_busy
             : add_stream(client);
}

void enqueue(struct client *client, struct operation *operation) {
  struct stream *stream = operation->event.stream
                              ? operation->event.stream
                              : stream_for(client, operation);
  operation->event = (struct event){stream, ++stream->enqueued};
  if (polls(operation))
    stream->polling = stream->enqueued;
}

void await_own_streams(void) {
  for (struct client **client = own_clients; *client; client++)
    EACH (stream, (*client)->streams)
      await_event(last_of(*stream));
}

void await_streams(struct device *device) {
  for (struct stream *stream = device->streams; stream; stream = stream->next)
    await_event(last_of(stream));
}

void await_releases(struct device *device) {
  for (struct stream *stream = device->streams; stream; stream = stream->next)
    if (!may_be_polling(stream))
      await_event(last_of(stream));
}

static void leave_clients(void *unused) {
  (void)unused;
  await_own_streams();
  for (struct client **client = own_clients; *client; client++) {
    (*client)->is_taken = false;
    *client = NULL;
  }
}

/* The child has no workers, and none of the other threads. */
static void start_child(void) {
  for (int number = 0; number < MOST_DEVICES; number++)
    for (struct stream *stream = device_numbered(number)->streams; stream;
         stream = stream->next) {
      stream->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
      stream->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
      stream->has_worker = false;
      stream->replay = NULL;
      stream->backlog.count = stream->unretired.count = 0;
      stream->ended = stream->issued = stream->enqueued;
    }
}

static void watch_threads(void) {
  pthread_key_create(&thread_exit, leave_clients);
  pthread_atfork(await_own_streams, NULL, start_child);
}

struct client *own_client_at(size_t index) { return own_clients[index]; }

struct client *own_client(struct device *device) {
  struct client **own = own_clients;
  while (*own && (*own)->device != device)
    own++;
  if (*own)
    return *own;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_threads);
  pthread_setspecific(thread_exit, own);
  for (struct client *client = device->clients; client; client = client->next)
    if (!atomic_exchange(&client->is_taken, true))
      return *own = client;
  struct client *client = allocate_zeroed(1, sizeof *client);
  client->device = device;
  client->is_taken = true;
  client->pinned = device->backend->allocate_pinned(device, PINNED_BYTES);
  struct client *next = device->clients;
  do
    client->next = next;
  while (!atomic_compare_exchange_weak(&device->clients, &next, client));
  return *own = client;
}

void copy_apart(struct device *device, struct copy copy) {
  struct client *client = own_client(device);
  /* The thread may have enqueued an operation that it has yet to submit. */
  if (!client->spare)
    client->spare = device->backend->create_stream(device);
  device->backend->copy(device, client->spare, &copy);
  device->backend->finish(device, client->spare);
}
