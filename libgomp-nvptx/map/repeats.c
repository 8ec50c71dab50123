/* In a time loop, a region names the same objects at every step, and finds them
   all present. To map them again would take most of the launch's time, and come
   to the same. So a thread remembers what such a mapping has found, for as long
   as the table does not change.

   Values may differ from step to step. The kernel gets those straight from the
   host, unless mapping has put a device address in them, as in a descriptor. */
#include "libgomp-nvptx/devices/recording.h"
#include "libgomp-nvptx/map/mapping.h"

enum { REPEATS = 509, LARGEST_VALUE = 4096 };

struct repeat {
  const struct heddle_region *region; /* null until it is complete */
  uint64_t checksum, version;
  /* As they were read, and as they were mapped. */
  VECTOR(struct item) before, after;
  VECTOR(struct planned) accesses;
  /* For each value that mapping has changed: the host's bytes, and the result.
   */
  VECTOR(char) bytes;
};

#define ASSIGN(to, from)                                                       \
  do {                                                                         \
    (to).count = 0;                                                            \
    APPEND_ALL(&(to), (from).items, (from).count);                             \
  } while (0)

struct repeat *find_repeat(struct mapping *mapping) {
  const struct construct *construct = mapping->construct;
  struct client *client = mapping->client;
  if (construct->kind != TARGET || mapping->has_host_accesses ||
      mapping->device->sharing || isolates_objects(mapping->device) ||
      is_profiled())
    return NULL;
  uint64_t hash = (uintptr_t)construct->region;
  EACH (item, construct->items)
    if (item->role != AS_IS)
      hash = hash * 31 + item->span.start;
  if (!client->repeats)
    client->repeats = allocate_zeroed(REPEATS, sizeof *client->repeats);
  return &client->repeats[hash % REPEATS];
}

static bool is_same(const struct repeat *repeat,
                    const struct construct *construct) {
  if (repeat->before.count != construct->items.count)
    return false;
  const char *bytes = repeat->bytes.items;
  for (size_t i = 0; i < construct->items.count; i++) {
    const struct item *item = &construct->items.items[i];
    const struct item *before = &repeat->before.items[i];
    size_t size = repeat->after.items[i].copy.size;
    if (item->role == AS_IS && before->role == AS_IS)
      continue;
    if (memcmp(item, before, offsetof(struct item, use)) != 0)
      return false;
    if (!repeat->after.items[i].copy.start)
      continue;
    if (memcmp(item->bytes, bytes, size) != 0)
      return false;
    bytes += 2 * size;
  }
  return true;
}

bool map_as_before(struct mapping *mapping, struct repeat *repeat) {
  struct construct *construct = mapping->construct;
  if (repeat->region != construct->region ||
      repeat->checksum != construct->region->checksum ||
      repeat->version != mapping->table->version ||
      !is_same(repeat, construct)) {
    repeat->region = NULL;
    ASSIGN(repeat->before, construct->items);
    return false;
  }
  const char *bytes = repeat->bytes.items;
  for (size_t i = 0; i < construct->items.count; i++) {
    struct item *item = &construct->items.items[i];
    if (item->role == AS_IS) {
      item->use = repeat->after.items[i].use;
      item->device = (char *)item->origin;
      continue;
    }
    *item = repeat->after.items[i];
    size_t size = item->copy.size;
    if (item->copy.start) {
      item->copy.start = (uintptr_t)bytes + size;
      bytes += 2 * size;
    } else if (size) {
      item->copy.start = (uintptr_t)item->bytes;
    }
  }
  EACH (access, repeat->accesses)
    access_storage(mapping, access->storage, access->span, access->flags);
  return true;
}

/* Whether the table alone has decided where it is, and its copy has only its
   own bytes. */
static bool can_repeat(const struct item *before, const struct item *after) {
  if (before->role == AS_IS)
    return true;
  if (after->shape || after->flags & MAY_DIFFER ||
      after->copy.size > LARGEST_VALUE ||
      (after->copy.size && after->copy.size != before->span.size))
    return false;
  if (after->role == OBJECT && after->copy.size)
    return after->flags & COPIES_TO;
  /* Its bounds must be compared. */
  if (after->role == DESCRIPTOR)
    return after->copy.size;
  return after->storage || after->role == PRIVATE || after->role == POINTER;
}

void note_repeat(const struct mapping *mapping, struct repeat *repeat) {
  const struct construct *construct = mapping->construct;
  const struct operation *operation = mapping->operation;
  if (operation->before.count || operation->after.count ||
      operation->objects.count || operation->arguments || operation->reads_host)
    return;
  EACH (access, mapping->accesses)
    if (!access->storage)
      return;
  for (size_t i = 0; i < construct->items.count; i++)
    if (!can_repeat(&repeat->before.items[i], &construct->items.items[i]))
      return;
  ASSIGN(repeat->after, construct->items);
  ASSIGN(repeat->accesses, mapping->accesses);
  repeat->bytes.count = 0;
  EACH (item, repeat->after) {
    const char *copy = (const char *)item->copy.start;
    item->storage = item->target_storage = NULL; /* They may be its own. */
    if (!copy || (item->role != DESCRIPTOR &&
                  memcmp(copy, item->bytes, item->copy.size) == 0)) {
      item->copy.start = 0;
      continue;
    }
    APPEND_ALL(&repeat->bytes, (const char *)item->bytes, item->copy.size);
    APPEND_ALL(&repeat->bytes, copy, item->copy.size);
  }
  repeat->region = construct->region;
  repeat->checksum = construct->region->checksum;
  repeat->version = mapping->table->version;
}
