#include "libgomp-nvptx/order/order.h"

#include "libgomp-nvptx/checks/checks.h"
#include "libgomp-nvptx/devices/recording.h"
#include "libgomp-nvptx/devices/replay.h"
#include "libgomp-nvptx/launch/launch.h"
#include "libgomp-nvptx/launch/registry.h"
#include "libgomp-nvptx/map/ancestor.h"
#include "libgomp-nvptx/settings.h"

#include <stdlib.h>

/* Of a device's memory, for what a thread's unfinished constructs will free. */
enum { HELD_SHARE_OF_MEMORY = 8 };

/* What this thread has run ahead of. */
static _Thread_local struct {
  struct event event;
  unsigned launches;
  bool is_exposed; /* to memory that the host can reach */
} ahead;
/* Where it may have had constructs with nowait held back, for a replay. */
static _Thread_local struct stream *holding;
static _Thread_local uint64_t permitted, nowait_count;
static _Atomic bool is_exiting;

/* A region that ends the program does not wait for the others. */
static void finish_at_exit(void) {
  abandon_host_memory(own_stack());
  is_exiting = true;
  watch_wait_for_all();
  for (int number = 0; number < MOST_DEVICES; number++) {
    struct device *device = device_numbered(number);
    if (!device->is_open)
      continue;
    if (use_device(device))
      await_streams(device);
    else
      device->is_lost = true;
    destroy_objects(device);
  }
}

static void watch_exit(void) { atexit(finish_at_exit); }

bool use_device(struct device *device) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  const struct backend *backend = device->backend;
  if (device->is_open &&
      ((device->stop->kind != HEDDLE_RUNNING && is_ending_here()) ||
       (is_exiting && (device->is_lost ||
                       (backend->was_reset && backend->was_reset(device))))))
    return false;
  load_images(device);
  pthread_once(&once, watch_exit); /* after CUDA's, so as to run before it */
  return true;
}

void heddle_run_ahead(uint64_t token) { permitted = token; }

int heddle_may_run_ahead(uint64_t token) {
  bool is_permitted = permitted == token;
  permitted = 0;
  return is_permitted;
}

bool take_permission(void) {
  return heddle_may_run_ahead(HEDDLE_NEXT_CONSTRUCT) &&
         !settings()->always_waits && !is_profiled();
}

static void hold_in(struct stream *stream) {
  if (holding && holding != stream)
    end_sequence(holding->replay);
  holding = stream;
}

void heddle_catch_up(int is_excused) {
  if (!is_excused)
    hold_in(NULL);
  if (is_excused || !ahead.event.stream)
    return;
  await_event(ahead.event);
  ahead = (__typeof__(ahead)){0};
  unfinished.count = 0;
}

void heddle_guard_memory(void) { heddle_catch_up(!ahead.is_exposed); }

/* A pointer that a kernel gets as it is may be to managed or pinned memory. */
static bool gets_foreign_memory(const struct construct *construct) {
  EACH (item, construct->items)
    if (item->use && item->origin && (uintptr_t)item->device == item->origin &&
        !pool_holds(&construct->device->pool, item->device, 0))
      return true;
  return false;
}

static void limit_held_memory(struct client *client) {
  size_t held = 0;
  EACH (stream, client->streams)
    held += (*stream)->object_bytes;
  /* The stream whose last construct is the oldest will end first. */
  while (held > client->device->memory_bytes / HELD_SHARE_OF_MEMORY) {
    struct stream *oldest = NULL;
    held = 0;
    EACH (each, client->streams) {
      struct stream *stream = *each;
      if (!stream->object_bytes || may_be_polling(stream))
        continue;
      held += stream->object_bytes;
      if (!oldest || stream->last_nowait < oldest->last_nowait)
        oldest = stream;
    }
    if (held > client->device->memory_bytes / HELD_SHARE_OF_MEMORY)
      await_event(last_of(oldest));
  }
}

struct event run_construct(struct construct *construct, void **depend) {
  struct device *device = construct->device;
  const struct loaded_region *loaded = construct->loaded;
  const struct heddle_region *outer = current_region;
  construct->has_nowait &= !is_exiting;
  if (construct->has_nowait)
    limit_held_memory(own_client(device));

  struct operation *operation = new_operation();
  current_region = operation->region = construct->region;
  operation->call = construct->call;
  operation->is_deferred = construct->has_nowait && !construct->stream;
  operation->event.stream = construct->stream;
  add_wait(operation, ahead.event);
  add_dependences(operation, depend);
  char *slots;
  bool has_work = map_construct(construct, operation, &slots);
  watch_construct(construct, operation, depend);
  if (!has_work) {
    discard(operation);
    current_region = outer;
    heddle_catch_up(construct->may_run_ahead);
    return (struct event){0};
  }
  struct event event = operation->event;
  operation->marks_predecessor =
      note_dependences(event, construct->has_nowait ? depend : NULL);
  if (has_ended(ahead.event)) {
    ahead.launches = 0;
    unfinished.count = 0;
  }
  if (loaded && loaded->home->image->traits & HEDDLE_CALLS_HOST)
    remember_originals(construct, event);
  if (loaded)
    add_kernel(operation, construct, loaded, slots, ahead.launches);

  bool runs_ahead =
      construct->may_run_ahead && !construct->has_nowait && !device->sharing &&
      !operation->reads_host && !operation->objects.count &&
      !(loaded && (has_associations || gets_foreign_memory(construct)));
  if (loaded && !construct->has_nowait && !is_unfinished(loaded->region) &&
      unfinished.count < MOST_UNFINISHED)
    unfinished.regions[unfinished.count++] = loaded->region;
  operation->may_be_held = !construct->has_nowait || construct->may_run_ahead;
  hold_in(construct->has_nowait && construct->may_run_ahead ? event.stream
                                                            : NULL);
  submit(operation);
  current_region = outer;
  if (construct->has_nowait) {
    event.stream->last_nowait = ++nowait_count;
    hasten_construct(construct, event);
    heddle_catch_up(construct->may_run_ahead);
    return event;
  }
  ahead.event = event;
  ahead.launches += loaded != NULL;
  ahead.is_exposed |= loaded && !(loaded->region->traits & HEDDLE_CONFINED);
  heddle_catch_up(runs_ahead);
  return event;
}

uint64_t count_nowaits(void) { return nowait_count; }

void await_nowaits_since(uint64_t count) {
  watch_wait_since(count);
  struct client *client;
  for (size_t i = 0; count < nowait_count && (client = own_client_at(i)); i++)
    EACH (stream, client->streams)
      if ((*stream)->last_nowait > count && !may_be_polling(*stream))
        await_event(last_of(*stream));
}
