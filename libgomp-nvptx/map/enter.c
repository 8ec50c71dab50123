/* Makes a construct's objects present. The rules:

   - An object that lies in a storage uses it. Any part that has no entry yet
     gets one.
   - Of the rest, those that overlap or share a container get one storage.
   - An implicit object that is present in part makes do with that part. An
     explicit one is an error.
   - An address that is the device's already, or that it shares, stays as it is.
 */
#include "libgomp-nvptx/map/mapping.h"

#include <stdlib.h>

enum {
  ADDRESS_BITS = 47,
  /* Up to this size, a storage keeps a place for a container's other members.
   */
  LARGEST_WHOLE_CONTAINER = 64 << 10
};

/* A region may name members of a small container that no clause does. It gets
   the host's values of those. */
static bool is_stand_in(const struct mapping *mapping,
                        const struct item *item) {
  return item->role == CONTAINER && mapping->construct->kind == TARGET &&
         item->flags & IS_IMPLICIT && item->span.size <= LARGEST_SMALL_OBJECT;
}

static _Noreturn void refuse(const struct mapping *mapping,
                             const struct item *item, const char *why) {
  fail("%s, of %zu bytes at %p, %s", name_of(mapping->construct, item),
       item->span.size, (void *)item->span.start, why);
}

static void check_size(const struct mapping *mapping, const struct item *item) {
  bool is_suspect = item->span.size >> ADDRESS_BITS ||
                    (item->flags & MAY_BE_UNDEFINED &&
                     item->flags & (COPIES_TO | COPIES_FROM));
  if (is_suspect && !is_host_memory((void *)item->span.start, item->span.size))
    fail("%s is mapped as %td bytes at %p, which the program does not have; %s",
         name_of(mapping->construct, item), (ptrdiff_t)item->span.size,
         (void *)item->span.start,
         item->flags & MAY_BE_UNDEFINED
             ? "if it is a pointer, nullify or associate it first"
             : "check the bounds in its map clause");
}

bool is_device_address(struct device *device, const void *address) {
  return pool_holds(&device->pool, address, 0) ||
         (device->backend->is_own_memory &&
          device->backend->is_own_memory(device, address));
}

/* Returns whether ITEM still needs a storage. */
static bool find_storage(struct mapping *mapping, struct item *item) {
  struct storage *part = NULL;
  EACH_STORAGE (storage, mapping->table, item->span) {
    if (span_holds(storage->span, item->span)) {
      item->storage = storage;
      return false;
    }
    if (!has_entries(storage, item->span))
      continue;
    if (!(item->flags & IS_IMPLICIT))
      refuse(mapping, item,
             "is on the device in part, and cannot grow there; map all of it "
             "first, or look for a missing 'exit data'");
    if (part && part->shift != storage->shift && item->role == OBJECT)
      refuse(mapping, item,
             "is on the device in separate parts; name the one that the region "
             "uses in a map clause");
    part = part ? part : storage;
  }
  if (part) {
    item->flags &= ~IS_IMPLICIT;
    if (item->role != CONTAINER)
      item->storage = part;
    if (item->role == OBJECT) {
      item->role = ADDRESS;
      item->span = intersection(item->span, part->span);
    }
    return false;
  }
  const void *address = (void *)item->span.start;
  if (is_shared(mapping->device, address)) {
    item->role = AS_IS;
    item->flags |= IS_IN_PLACE;
    return false;
  }
  if (item->span.size > LARGEST_SMALL_OBJECT
          ? is_device_address(mapping->device, address)
          : pool_holds(&mapping->device->pool, address, 0)) {
    item->role = AS_IS;
    return false;
  }
  check_size(mapping, item);
  return true;
}

static int compare_items(const void *left, const void *right) {
  struct span a = (*(struct item *const *)left)->span;
  struct span b = (*(struct item *const *)right)->span;
  return a.start != b.start ? (a.start > b.start) - (a.start < b.start)
                            : (a.size < b.size) - (a.size > b.size);
}

/* ITEMS overlap or share a container, and need NEEDED. */
static void add_group(struct mapping *mapping, struct item **items,
                      size_t count, struct span needed,
                      const struct item *first) {
  struct table *table = mapping->table;
  if (!make_way(table, needed))
    refuse(mapping, first,
           "lies between parts of an object that is on the "
           "device; map all of that first");
  struct span wanted = needed;
  size_t alignment = 1;
  for (size_t i = 0; i < count; i++) {
    struct item *item = items[i];
    if (item->role == CONTAINER && item->span.size <= LARGEST_WHOLE_CONTAINER &&
        mapping->construct->kind != TARGET)
      wanted = hull(wanted, item->span);
    if (alignment >> item->alignment_log == 0)
      alignment = (size_t)1 << item->alignment_log;
  }
  EACH_STORAGE (other, table, wanted)
    wanted = other->span.start < needed.start
                 ? span_between(end_of(other->span), end_of(wanted))
                 : span_between(wanted.start, other->span.start);
  struct storage *storage = add_storage(table, wanted);
  storage->is_new = true;
  storage->alignment = alignment;
  APPEND(&mapping->new_storages, storage);

  struct item *previous = NULL;
  for (size_t i = 0; i < count; i++) {
    struct item *item = items[i];
    if (item->role == CONTAINER && !is_stand_in(mapping, item))
      continue;
    item->storage = storage;
    /* One array that is passed twice is copied once. */
    if (previous && are_one_span(previous->span, item->span) &&
        !previous->shape && !item->shape && previous->role == item->role) {
      previous->flags |= item->flags & (COPIES_TO | COPIES_FROM);
      item->flags &= ~(COPIES_TO | COPIES_FROM);
    } else {
      previous = item;
    }
  }
}

static void add_storages(struct mapping *mapping, struct item **items,
                         size_t count) {
  qsort(items, count, sizeof *items, compare_items);
  for (size_t first = 0, next = 0; first < count; first = next) {
    struct span reach = items[first]->span, needed = {0};
    const struct item *member = NULL;
    for (; next < count &&
           (next == first || items[next]->span.start < end_of(reach));
         next++) {
      struct item *item = items[next];
      bool is_needed = item->role != CONTAINER || is_stand_in(mapping, item);
      /* A member that is present apart from these comes between them. */
      struct storage *between =
          member && is_needed && item->span.start >= end_of(needed)
              ? storage_from(mapping->table, end_of(needed))
              : NULL;
      if (between && between->span.start < item->span.start)
        break;
      reach = hull(reach, item->span);
      if (is_needed) {
        needed = member ? hull(needed, item->span) : item->span;
        member = member ? member : item;
      }
    }
    if (member)
      add_group(mapping, items + first, next - first, needed, member);
  }
}

static void add_entry(struct mapping *mapping, const struct item *item,
                      size_t index, struct span span) {
  struct storage *storage = item->storage;
  if (item->flags & MUST_BE_PRESENT)
    refuse(mapping, item, why_present(mapping->construct));
  /* OpenMP's members that come together go together, but a descriptor goes
     with its data. */
  struct count *count = storage->new_count;
  if (!count || storage->new_count_serial != mapping->serial ||
      item->role == DESCRIPTOR || mapping->construct->openacc) {
    struct count fresh = {1, 0, mapping->serial, mapping->serial,
                          is_dynamic(mapping->construct)};
    count = duplicate(&fresh, sizeof fresh);
  }
  if (item->role != DESCRIPTOR) {
    storage->new_count = count;
    storage->new_count_serial = mapping->serial;
  }
  count->entries++;
  mapping->changes_table |=
      !storage->is_new || mapping->construct->kind != TARGET;
  INSERT(&storage->entries, index, (struct entry){span, count});
}

static void count_references(struct mapping *mapping, struct item *item) {
  struct storage *storage = item->storage;
  struct span rest = item->span;
  for (size_t index = INDEX_FROM(storage->entries, rest.start); rest.size;
       index++) {
    struct entry *entry =
        index < storage->entries.count ? &storage->entries.items[index] : NULL;
    if (!entry || entry->span.start > rest.start) {
      add_entry(mapping, item, index,
                entry ? intersection(rest, span_between(0, entry->span.start))
                      : rest);
      entry = &storage->entries.items[index];
    }
    struct count *count = entry->count;
    if (count->references != PERMANENT && count->changer != mapping->serial &&
        (item->role != DESCRIPTOR || are_one_span(entry->span, item->span))) {
      count->references++;
      count->dynamic += is_dynamic(mapping->construct);
      count->changer = mapping->serial;
    }
    rest = span_between(end_of(entry->span), end_of(rest));
  }
}

void enter_objects(struct mapping *mapping) {
  struct construct *construct = mapping->construct;
  VECTOR(struct item *) missing = {0};
  EACH (item, construct->items) {
    /* In a data construct, an empty section counts as what it points into. */
    if (item->role == ADDRESS && !(item->flags & IS_ANSWERED) &&
        construct->kind != TARGET) {
      item->span.size = 1;
      item->role = entry_at(storage_from(mapping->table, item->span.start),
                            item->span.start)
                       ? OBJECT
                       : AS_IS;
    }
    if ((is_object(item) || (is_stand_in(mapping, item) && item->span.size)) &&
        find_storage(mapping, item))
      APPEND(&missing, item);
  }
  if (missing.count) {
    EACH (item, construct->items)
      if (item->role == CONTAINER && item->span.size && !item->storage &&
          !is_stand_in(mapping, item))
        APPEND(&missing, item);
    add_storages(mapping, missing.items, missing.count);
    free(missing.items);
  }

  /* A descriptor in an object of the same construct needs no entry. */
  EACH (item, construct->items) {
    if (item->storage && is_stand_in(mapping, item)) {
      item->role = OBJECT;
      item->flags = COPIES_TO | IS_IMPLICIT;
    }
    if (item->storage && item->role == OBJECT)
      count_references(mapping, item);
  }
  EACH (item, construct->items)
    if (item->storage && item->role == DESCRIPTOR)
      count_references(mapping, item);
}
