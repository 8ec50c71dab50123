/* All work on a device is done as operations: some copies, perhaps a kernel,
   and more copies. Each joins a stream, and starts after the one before it and
   after the events that it names. An event is the end of an operation.

   An operation passes three stages, each of which a stream counts:

     enqueued   it has its place, so later ones can name its event
     issued     the back end has all of its work
     ended      the host knows that this is done, and has freed its memory

   Whoever enqueues it also issues it, unless that thread must not be held up
   and the back end might do so. Then the stream's worker thread does. */
#ifndef HEDDLE_STREAMS_H
#define HEDDLE_STREAMS_H

#include "libgomp-nvptx/devices/device.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/vector.h"

/* Zeros stand for one that has always ended. */
struct event {
  struct stream *stream;
  uint64_t ticket;
};

struct transfer {
  struct copy copy;
  bool is_on_host;    /* both ends are, so it is only a memcpy */
  struct span object; /* the program's, for the profile; or nothing */
};

struct operation {
  struct operation *next;
  struct event event;
  VECTOR(struct event) waits;
  VECTOR(struct transfer) before, after;
  const struct heddle_region *region; /* null unless it has a kernel */
  struct kernel_call kernel;
  struct heddle_geometry geometry;
  uint32_t constants; /* that the kernel is specialised for */
  const void *call;   /* in the program, for the profile */
  bool is_deferred;   /* its thread must not be held up */
  bool may_be_held;   /* its thread will say before anything could tell */
  bool reads_host;    /* the program's memory, and not a snapshot of it */
  /* Something may yet wait for the operation before it, and not for this. */
  bool marks_predecessor;
  /* What goes when it has ended. */
  VECTOR(void *) buffers, objects; /* the host's, and the device's */
  void *arguments;                 /* on the device too */
  size_t object_bytes;
};

enum { MARKS = 16, PINNED_BYTES = 16 << 10 };

struct stream {
  struct stream *_Atomic next;
  struct device *device;
  struct client *client;
  void *handle;
  struct replay *replay; /* may hold launches back; or null */
  void *scratch;
  size_t scratch_bytes;
  bool has_reversed;    /* the order of its last kernel's blocks */
  uint64_t last_nowait; /* by its thread's count of such constructs */
  _Atomic uint64_t enqueued, issued, ended;
  _Atomic uint64_t polling; /* the last that may wait for the host */
  const struct heddle_region *_Atomic region; /* which may be running */
  _Atomic size_t object_bytes;                /* to be freed */

  pthread_mutex_t lock; /* of the rest */
  pthread_cond_t changed;
  struct operations {
    struct operation *first, *last;
    unsigned count;
  } backlog, unretired;
  bool has_worker;
  /* The back end's events are made on demand, since one costs half as much as a
     launch. */
  struct mark {
    uint64_t ticket;
    void *event;
  } marks[MARKS];
  unsigned mark_count;
};

/* What one host thread has on one device. Only that thread enqueues in its
   streams. When it exits, another takes them over. */
struct client {
  struct client *_Atomic next;
  struct device *device;
  _Atomic bool is_taken;
  VECTOR(struct stream *) streams;
  struct repeat *repeats; /* of its regions' mappings */
  void *spare;            /* a stream of the back end's, for no operation */
  char *pinned; /* PINNED_BYTES, for an operation that the thread waits for */
};

struct client *own_client(struct device *device);
/* For each of the calling thread's, until it returns null. */
struct client *own_client_at(size_t index);

static inline bool has_ended(struct event event) {
  return !event.stream || event.ticket <= event.stream->ended;
}

static inline struct event last_of(struct stream *stream) {
  return (struct event){stream, stream->enqueued};
}

/* Whether it neither waits for the host nor needs the host once it has begun.
 */
static inline bool is_self_contained(const struct heddle_region *region) {
  return region->traits & HEDDLE_NEVER_POLLS && region->traits & HEDDLE_QUIET;
}

static inline bool may_be_polling(const struct stream *stream) {
  return stream->polling > stream->ended;
}

struct operation *new_operation(void);
void add_wait(struct operation *operation, struct event event);
/* A copy of the bytes that lasts as long as the operation. */
void *snapshot(struct operation *operation, const void *bytes, size_t size);

/* One for only those operations that ask for it, which holds none back. HANDLE
   is the program's own, or null. */
struct stream *reserve_stream(struct client *client, void *handle);

/* Gives it a place in the stream that its event names; else after one that it
   waits for, or in an idle stream. */
void enqueue(struct client *client, struct operation *operation);
/* Whether this thread will issue it, and no other stream has work. */
bool runs_alone(const struct operation *operation);
/* Once it has its place. It then belongs to the stream. */
void submit(struct operation *operation);
/* For one that has no place. */
void discard(struct operation *operation);

void await_event(struct event event);
/* Those of the calling thread, on all devices. */
void await_own_streams(void);
/* Every thread's, as far as they have been enqueued. */
void await_streams(struct device *device);
/* Until the operations that can end without the host have freed their memory.
 */
void await_releases(struct device *device);

/* A copy that follows no operation, and is complete on return. */
void copy_apart(struct device *device, struct copy copy);

static inline void fill_unused_memory(struct device *device, void *to,
                                      const void *from, size_t size) {
  copy_apart(device, plain_copy(TO_DEVICE, to, from, size));
}

/* Nothing more is copied to STACK: main may have returned. */
void abandon_host_memory(struct span stack);

#endif
