/* Makes pointers lead to the device's copies of their targets.

   A descriptor that is not part of a mapped object is only a value: each launch
   gets the host's present one, with the device's address in it. So none can go
   stale, and the frame that holds it may end.

   A pointer in a mapped object is attached. It stays so for as long as it is
   mapped, and is written again only when it would differ. */
#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/map/mapping.h"

#include <assert.h>
#include <stdlib.h>

/* The storage that ADDRESS lies in. Failing that, one with a section of the
   array that starts at ADDRESS. */
static struct storage *storage_for(const struct table *table,
                                   uintptr_t address) {
  struct storage *storage = storage_from(table, address);
  return storage && (storage->span.start <= address || storage->base <= address)
             ? storage
             : NULL;
}

/* Failing that too, one that ends there. */
static struct storage *storage_near(const struct table *table,
                                    uintptr_t address) {
  struct storage *storage = storage_for(table, address);
  if (storage)
    return storage;
  storage = storage_from(table, address - 1);
  return storage && end_of(storage->span) == address ? storage : NULL;
}

static struct storage *storage_at(const struct table *table,
                                  uintptr_t address) {
  struct storage *storage = storage_from(table, address);
  return storage && storage->span.start <= address ? storage : NULL;
}

static struct storage *present_at(const struct table *table,
                                  uintptr_t address) {
  struct storage *storage = storage_from(table, address);
  return entry_at(storage, address) ? storage : NULL;
}

static void find_address(struct mapping *mapping, struct item *item) {
  uintptr_t address = item->span.start;
  /* To OpenMP, a region's pointer to the end of an object is not into it. */
  struct storage *storage =
      item->role == ADDRESS && !(item->flags & IS_ANSWERED)
          ? storage_for(mapping->table, address)
          : storage_near(mapping->table, address);
  struct storage *next =
      storage && storage->span.start > address
          ? storage_from(mapping->table, end_of(storage->span))
          : NULL;
  if (next && next->base == storage->base && next->shift != storage->shift &&
      item->use != HEDDLE_SLOT_UNUSED)
    fail("%s points to an array that is on the device in separate parts; name "
         "the one that the region uses in a map clause",
         name_of(mapping->construct, item));
  item->storage = storage;
}

/* A region reaches all of a container's members from its one address. */
static void find_members(struct mapping *mapping, struct item *container) {
  EACH (item, mapping->construct->items) {
    if (!item->storage || item->role == CONTAINER || item->role == ADDRESS ||
        item->role == POINTER || item->root != container->root ||
        !span_holds(container->span, item->span))
      continue;
    if (container->storage && container->storage->shift != item->storage->shift)
      fail("%s has members that are on the device apart from each other; map "
           "them in one construct, or map all of it first",
           name_of(mapping->construct, container));
    container->storage = item->storage;
  }
  EACH_STORAGE (storage, mapping->table, container->span)
    if (!container->storage)
      container->storage = storage;
}

static void extend_base(struct mapping *mapping, struct storage *section,
                        const char *array) {
  if (section && (uintptr_t)array < section->base) {
    section->base = (uintptr_t)array;
    mapping->changes_table = true;
  }
}

void find_targets(struct mapping *mapping) {
  struct table *table = mapping->table;
  EACH (item, mapping->construct->items)
    if (item->role == CONTAINER && mapping->construct->kind == TARGET &&
        (item->flags & IS_BOUND))
      find_members(mapping, item);
  EACH (item, mapping->construct->items) {
    if (item->role == DESCRIPTOR && !item->storage)
      item->storage = present_at(table, item->span.start);
    if (item->role == OBJECT && item->value)
      extend_base(mapping, item->storage, item->value);
    if (item->role != POINTER)
      continue;
    struct item *holder = item_at(mapping, item->holder);
    struct item *target = item_at(mapping, item->target);
    uintptr_t address = (uintptr_t)item->value + item->bias;
    /* A class's second pointer is left to the construct that mapped it. */
    if (!holder ||
        (holder->role != PRIVATE && holder->span.start == item->span.start))
      item->storage = present_at(table, item->span.start);
    if (target && target->storage && target->role != POINTER)
      item->target_storage = target->storage;
    else if (item->value &&
             (!target || (target->role == OBJECT && target->span.size)))
      item->target_storage =
          item->flags & IS_OPTIONAL && !(item->flags & IS_FORTRAN)
              ? storage_near(table, address)
              : storage_at(table, address);
    else if (item->value &&
             (target->role == ADDRESS ||
              (target->role == OBJECT && mapping->construct->openacc)))
      item->target_storage = storage_near(table, address);
    if (item->bias > 0)
      extend_base(mapping, item->target_storage, item->value);
  }
  EACH (item, mapping->construct->items)
    if (!item->storage &&
        (item->role == ADDRESS || (item->role == OBJECT && !item->span.size)))
      find_address(mapping, item);
}

static void write_attachment(struct mapping *mapping, struct storage *storage,
                             const struct attachment *attachment) {
  assert(attachment->span.size >= sizeof attachment->value);
  char bytes[attachment->span.size];
  memcpy(bytes, attachment->bytes, sizeof bytes);
  memcpy(bytes, &attachment->value, sizeof attachment->value);
  access_storage(mapping, storage, attachment->span, WRITES | FILLS | EXCLUDES);
  write_storage(mapping, storage, attachment->span, bytes);
}

void refresh_attachment(struct mapping *mapping, struct storage *storage,
                        struct attachment *attachment) {
  char *value = *(char **)attachment->span.start;
  struct storage *target =
      value ? storage_at(mapping->table, (uintptr_t)value + attachment->bias)
            : NULL;
  value += target ? target->shift : 0;
  size_t compared = value ? attachment->span.size : sizeof value;
  if (value == attachment->value &&
      memcmp(attachment->bytes, (void *)attachment->span.start, compared) == 0)
    return;
  memcpy(attachment->bytes, (void *)attachment->span.start,
         attachment->span.size);
  attachment->value = value;
  write_attachment(mapping, storage, attachment);
}

/* OpenMP 5.0 makes a pointer to nothing mapped null. */
static bool becomes_null(const struct mapping *mapping,
                         const struct item *item) {
  return item->role == ADDRESS && !(item->flags & IS_ANSWERED) &&
         !libgomp()->keeps_unmapped_pointers && !mapping->construct->openacc &&
         !mapping->device->sharing &&
         !is_device_address(mapping->device, (void *)item->span.start);
}

static void attach(struct mapping *mapping, const struct item *pointer,
                   char *value) {
  struct storage *storage = pointer->storage;
  struct item *holder = item_at(mapping, pointer->holder);
  const struct entry *entry = entry_at(storage, pointer->span.start);
  bool has_bounds = holder && holder->role == DESCRIPTOR &&
                    span_holds(entry->span, holder->span);
  struct attachment wanted = {.span = has_bounds ? holder->span : pointer->span,
                              .bytes = has_bounds ? (char *)holder->bytes
                                                  : (char *)&pointer->value,
                              .value = value,
                              .bias = pointer->bias,
                              .is_fortran = pointer->flags & IS_FORTRAN,
                              .is_lasting = mapping->construct->kind != TARGET,
                              .is_devices = pointer->flags & MAY_DIFFER};
  size_t index = INDEX_FROM(storage->attachments, wanted.span.start);
  struct attachment *old = index < storage->attachments.count
                               ? &storage->attachments.items[index]
                               : NULL;
  if (old && !spans_overlap(old->span, wanted.span))
    old = NULL;
  bool is_new = entry->count->creator == mapping->serial;
  bool is_unchanged = old && span_holds(old->span, wanted.span) &&
                      memcmp(old->bytes, wanted.bytes,
                             value ? wanted.span.size : sizeof value) == 0;
  wanted.count = (old ? old->count : 0) + wanted.is_lasting;
  wanted.is_reassigned = holder && holder->use == HEDDLE_SLOT_ANY &&
                         returns_pointers(mapping->construct);
  if (is_unchanged && holder && old->is_reassigned)
    holder->flags |= MAY_DIFFER;
  if (old) {
    old->is_lasting |= wanted.is_lasting;
    old->is_reassigned |= wanted.is_reassigned;
    old->count = wanted.count;
  }
  if (old && !old->value && !value && holder && old->is_devices)
    holder->flags |= MAY_DIFFER;
  if (is_unchanged && (old->value == value || (pointer->flags & IS_OPTIONAL &&
                                               !pointer->target_storage)))
    return;
  /* With no target, the pointer is plain data, which the device may have set.
   */
  if (!old && !pointer->target_storage) {
    bool is_devices = !value && entry->count->references == PERMANENT;
    if (holder && is_devices)
      holder->flags |= MAY_DIFFER;
    if (!is_new &&
        (!wanted.is_fortran || pointer->flags & IS_OPTIONAL || is_devices))
      return;
    const struct item *target = item_at(mapping, pointer->target);
    if (target && becomes_null(mapping, target)) {
      wanted.value = NULL;
    } else if (!wanted.is_fortran) {
      if (!(pointer->flags & IS_OPTIONAL))
        write_attachment(mapping, storage, &wanted);
      return;
    }
  }
  write_attachment(mapping, storage, &wanted);
  wanted.bytes = duplicate(wanted.bytes, wanted.span.size);
  if (old) {
    free(old->bytes);
    wanted.is_lasting = old->is_lasting;
    *old = wanted;
  } else {
    INSERT(&storage->attachments, index, wanted);
  }
}

void detach_pointers(struct mapping *mapping) {
  EACH (item, mapping->construct->items) {
    struct span place = {item->span.start, sizeof(void *)};
    struct storage *storage =
        item->role == DETACHED ? present_at(mapping->table, place.start) : NULL;
    if (!storage)
      continue;
    EACH_WITHIN (attachment, storage->attachments, place) {
      if (attachment->count > 1 &&
          !(mapping->construct->openacc & HEDDLE_FINALIZE)) {
        attachment->count--;
        continue;
      }
      access_storage(mapping, storage, attachment->span,
                     WRITES | FILLS | EXCLUDES);
      write_storage(mapping, storage, attachment->span,
                    (void *)attachment->span.start);
      free(attachment->bytes);
      attachment->bytes = NULL;
    }
    KEEP(attachment, storage->attachments, attachment->bytes);
  }
}

void translate_items(struct mapping *mapping) {
  struct construct *construct = mapping->construct;
  EACH (item, construct->items) {
    const struct span *span = item->storage ? &item->storage->span : NULL;
    uintptr_t passed = span ? item->origin - (uintptr_t)span->start : 0;
    item->present_bytes =
        !span ? 0 : span->size - (passed < span->size ? passed : 0);
    if (item->storage)
      item->device = (char *)(item->origin + item->storage->shift);
    else if (item->offset)
      item->device = mapping->arguments.device + item->offset - 1;
    else if (!becomes_null(mapping, item))
      item->device = (char *)item->origin;
    else if (item->flags & HAS_BASE) /* which the region steps back to */
      item->device = (char *)(item->origin - (uintptr_t)item->value);
  }

  EACH (item, construct->items) {
    if (item->role != POINTER)
      continue;
    struct item *holder = item_at(mapping, item->holder);
    struct item *target = item_at(mapping, item->target);
    char *value = item->value;
    if (item->target_storage)
      value += item->target_storage->shift;
    else if (target && target->offset && !target->storage)
      value += (uintptr_t)target->device - target->origin;
    else if (target && target->role == POINTER && target->storage)
      value += target->storage->shift;
    if (item->storage)
      attach(mapping, item, value);
    if (holder && holder->offset)
      memcpy(mapping->arguments.image + holder->offset - 1 +
                 (item->span.start - holder->span.start),
             &value, sizeof value);
  }
}
