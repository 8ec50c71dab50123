/* The host's end of the mailbox in include/image.h. Mapping runs backwards: an
   object that the host has mapped is present, at its original, and any other
   gets a temporary copy. The slots are as plain GCC makes them. */
#include "libgomp-nvptx/map/ancestor.h"

#include "libgomp-nvptx/devices/output.h"
#include "libgomp-nvptx/map/table.h"
#include "libgomp-nvptx/report.h"

#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

enum { SHORTEST_NAP_NANOSECONDS = 2000, LONGEST_NAP_NANOSECONDS = 1000000 };

/* Of some of a device's memory. */
struct host_copy {
  struct span on_device;
  char *start;
  struct event last_use; /* of an original */
  void *memory;          /* of a temporary */
};

/* A pointer in a temporary, which goes back with the device's value. */
struct moved_pointer {
  char **place, *value;
};

struct server {
  struct device *device;
  struct heddle_mailbox *mailbox;
  /* Of the construct that is being served. */
  char **addresses, **on_host;
  size_t *sizes;
  unsigned short *kinds;
  VECTOR(struct host_copy) temporaries;
  VECTOR(struct moved_pointer) pointers;
};

static pthread_mutex_t originals_lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(struct host_copy) originals;

void remember_originals(const struct construct *construct, struct event event) {
  pthread_mutex_lock(&originals_lock);
  KEEP(original, originals, !has_ended(original->last_use));
  EACH (item, construct->items)
    if (item->span.size && item->role != POINTER &&
        (item->storage || item->flags & IS_IN_PLACE))
      APPEND(&originals,
             (struct host_copy){
                 {item->span.start + (uintptr_t)item->device - item->origin,
                  item->span.size},
                 (char *)item->span.start,
                 .last_use = event});
  pthread_mutex_unlock(&originals_lock);
}

static char *place_in(const struct host_copy *copy, const char *address) {
  return is_in_span(copy->on_device, address)
             ? copy->start + ((uintptr_t)address - copy->on_device.start)
             : NULL;
}

static char *original_of(const struct device *device, const char *address) {
  char *found = NULL;
  pthread_mutex_lock(&originals_lock);
  EACH (original, originals)
    if (!found && !has_ended(original->last_use) &&
        original->last_use.stream->device == device)
      found = place_in(original, address);
  pthread_mutex_unlock(&originals_lock);
  struct table *table = lock_table(device);
  EACH_STORAGE (storage, table, span_between(0, UINTPTR_MAX))
    if (!found && entry_at(storage, (uintptr_t)address - storage->shift))
      found = (char *)address - storage->shift;
  pthread_mutex_unlock(&table->lock);
  return found;
}

static char *temporary_at(const struct server *server, const char *address) {
  EACH (temporary, server->temporaries)
    if (place_in(temporary, address))
      return place_in(temporary, address);
  return NULL;
}

static char *find_on_host(const struct server *server, const char *address) {
  char *place = temporary_at(server, address);
  return place ? place : original_of(server->device, address);
}

/* It has the device's alignment, up to a page. */
static char *add_temporary(struct server *server, const char *address,
                           size_t size, bool is_private) {
  enum { PAGE_BYTES = 4096 };
  char *memory = reallocate(NULL, size + PAGE_BYTES, 1);
  char *start = memory + ((uintptr_t)address - (uintptr_t)memory) % PAGE_BYTES;
  APPEND(&server->temporaries,
         (struct host_copy){{(uintptr_t)address, is_private ? 0 : size},
                            start,
                            .memory = memory});
  return start;
}

/* The device's thread bounds the wait for a copy: it ends the program. */
static void await_turn(const struct heddle_mailbox *mailbox) {
  for (long nap = SHORTEST_NAP_NANOSECONDS;
       __atomic_load_n(&mailbox->request, __ATOMIC_ACQUIRE) !=
       HEDDLE_HOSTS_TURN;
       nap = MIN(nap + nap / 8, LONGEST_NAP_NANOSECONDS))
    nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
}

static void exchange(const struct server *server, enum heddle_mail request,
                     void *on_host, void *on_device, size_t size) {
  struct heddle_mailbox *mailbox = server->mailbox;
  for (size_t done = 0; done < size; done += mailbox->size) {
    mailbox->place = (char *)on_device + done;
    mailbox->size = MIN(size - done, sizeof mailbox->bytes);
    if (request == HEDDLE_RECEIVE)
      memcpy(mailbox->bytes, (char *)on_host + done, mailbox->size);
    __atomic_store_n(&mailbox->request, request, __ATOMIC_RELEASE);
    await_turn(mailbox);
    if (request == HEDDLE_SEND)
      memcpy((char *)on_host + done, mailbox->bytes, mailbox->size);
  }
}

static void *fetch(const struct server *server, void *on_device, size_t size) {
  void *copy = reallocate(NULL, size + 1, 1);
  exchange(server, HEDDLE_SEND, copy, on_device, size);
  return copy;
}

static void enter_pointer(struct server *server, size_t i) {
  char *address = server->addresses[i], *value;
  /* A firstprivate array's descriptor is named by its slot. */
  size_t slot = (char **)address - (char **)server->mailbox->addresses;
  if (slot < i) {
    *(char **)(server->on_host[slot] + server->sizes[i]) =
        server->on_host[i - 1];
    return;
  }
  char *place = temporary_at(server, address);
  if (!place && (server->on_host[i] = original_of(server->device, address)))
    return;
  place = server->on_host[i] =
      place ? place : add_temporary(server, address, sizeof value, false);
  exchange(server, HEDDLE_SEND, &value, address, sizeof value);
  APPEND(&server->pointers, (struct moved_pointer){(char **)place, value});
  char *target = find_on_host(server, value + server->sizes[i]);
  *(char **)place = value && target ? target - server->sizes[i] : value;
}

static void enter_slot(struct server *server, size_t i) {
  char *address = server->on_host[i] = server->addresses[i];
  size_t size = server->sizes[i];
  struct item item = item_of_kind(server->kinds[i]);
  if (!address || item.role == AS_IS)
    return;
  if (item.role == POINTER) {
    enter_pointer(server, i);
    return;
  }
  char *place = item.role != PRIVATE ? find_on_host(server, address) : NULL;
  /* A container's size is the count of its members, which alone may be there.
   */
  if (item.role == CONTAINER) {
    char *first = server->addresses[i + 1],
         *member = find_on_host(server, first);
    place = member ? member - (first - address) : NULL;
    size = server->addresses[i + size] + server->sizes[i + size] - address;
  }
  if (!place && item.flags & MUST_BE_PRESENT)
    fail("an object of a construct with 'device(ancestor: 1)' has the modifier "
         "'present', but is not on the host");
  if (!place && item.role == ADDRESS)
    return;
  server->on_host[i] =
      place ? place
            : add_temporary(server, address, size, item.role == PRIVATE);
  bool is_new = !place || temporary_at(server, address);
  if (item.flags & COPIES_TO
          ? is_new || item.flags & ALWAYS
          : is_new && (item.role == PRIVATE || item.role == DESCRIPTOR))
    exchange(server, HEDDLE_SEND, server->on_host[i], address, size);
}

static void serve(struct server *server) {
  const struct heddle_mailbox *mailbox = server->mailbox;
  size_t count = mailbox->count;
  server->addresses = fetch(server, mailbox->addresses, count * sizeof(void *));
  server->sizes = fetch(server, mailbox->sizes, count * sizeof(size_t));
  server->kinds = fetch(server, mailbox->kinds, count * sizeof(short));
  server->on_host = allocate_zeroed(count + 1, sizeof(void *));
  for (size_t i = 0; i < count; i++)
    enter_slot(server, i);
  flush_device_output(false);
  ((void (*)(void *))mailbox->region)(server->on_host);

  EACH (pointer, server->pointers)
    *pointer->place = pointer->value;
  for (size_t i = 0; i < count; i++) {
    struct item item = item_of_kind(server->kinds[i]);
    if (item.flags & COPIES_FROM && server->addresses[i] &&
        (item.flags & ALWAYS || temporary_at(server, server->addresses[i])))
      exchange(server, HEDDLE_RECEIVE, server->on_host[i], server->addresses[i],
               server->sizes[i]);
  }
  EACH (temporary, server->temporaries)
    free(temporary->memory);
  server->temporaries.count = server->pointers.count = 0;
  free(server->addresses);
  free(server->sizes);
  free(server->kinds);
  free(server->on_host);
}

static void *keep_serving(void *argument) {
  struct server *server = argument;
  for (;;) {
    await_turn(server->mailbox);
    serve(server);
    __atomic_store_n(&server->mailbox->request, HEDDLE_IDLE, __ATOMIC_RELEASE);
  }
  return NULL;
}

struct heddle_mailbox *open_mailbox(struct device *device) {
  void *on_device;
  struct server server = {.device = device,
                          .mailbox = device->backend->allocate_shared(
                              device, sizeof *server.mailbox, &on_device)};
  start_thread(keep_serving, duplicate(&server, sizeof server), "heddle-host");
  return on_device;
}
