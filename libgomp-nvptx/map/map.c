/* A region enters its objects and exits them under one lock, so to every other
   construct it is one step. What it alone maps is never seen to be present. */
#include "libgomp-nvptx/checks/checks.h"
#include "libgomp-nvptx/map/mapping.h"

#include <stdlib.h>

static void fill_objects(struct mapping *mapping) {
  EACH (item, mapping->construct->items) {
    struct storage *storage = item->storage;
    if (item->role != OBJECT || !storage || !(item->flags & COPIES_TO))
      continue;
    EACH_WITHIN (entry, storage->entries, item->span) {
      bool is_new = entry->count->creator == mapping->serial;
      struct span part = intersection(entry->span, item->span);
      if (!part.size || (!is_new && !(item->flags & ALWAYS)))
        continue;
      access_storage(mapping, storage, part, WRITES | (is_new ? FILLS : 0));
      copy_item(mapping, item, storage, part, TO_DEVICE);
    }
  }
}

/* By the kernel, or by the code that 'target data' surrounds. */
static void access_objects(struct mapping *mapping) {
  bool is_region = mapping->construct->kind == TARGET;
  EACH (item, mapping->construct->items) {
    struct storage *storage = item->role == POINTER && item->target == NO_ITEM
                                  ? item->target_storage
                              : item->role != POINTER ? item->storage
                                                      : NULL;
    /* Reductions without atomics take turns. */
    if (item->flags & IS_IN_PLACE && item->use == HEDDLE_SLOT_RESULT)
      access_host(mapping, item->span, WRITES);
    if (!storage || storage->is_new)
      continue;
    unsigned use = item->role == POINTER || item->flags & IS_ANSWERED
                       ? HEDDLE_SLOT_ANY
                       : item->use;
    unsigned flags = !is_region && !(item->flags & IS_ANSWERED) ? 0
                     : use == HEDDLE_SLOT_RESULT ? WRITES | REDUCES
                     : use == HEDDLE_SLOT_ANY    ? WRITES
                                                 : READS;
    /* A pointer may be used for all that it leads into. */
    bool is_whole = item->role == POINTER || !item->span.size;
    access_storage(mapping, storage, is_whole ? storage->span : item->span,
                   flags);
  }
}

static void update_objects(struct mapping *mapping) {
  EACH (item, mapping->construct->items) {
    if (item->role != OBJECT || !item->span.size)
      continue;
    size_t present = 0;
    bool is_to = item->flags & COPIES_TO;
    EACH_STORAGE (storage, mapping->table, item->span)
      EACH_WITHIN (entry, storage->entries, item->span) {
        struct span part = intersection(entry->span, item->span);
        present += part.size;
        access_storage(mapping, storage, part, is_to ? WRITES : READS);
        copy_item(mapping, item, storage, part, is_to ? TO_DEVICE : TO_HOST);
      }
    if (item->flags & MUST_BE_PRESENT && present < item->span.size &&
        !is_shared(mapping->device, (void *)item->span.start))
      fail("%s %s", name_of(mapping->construct, item),
           why_present(mapping->construct));
  }
}

static void add_copies(struct mapping *mapping) {
  struct operation *operation = mapping->operation;
  EACH (copy, mapping->construct->copies) {
    bool is_back = copy->direction == TO_HOST;
    uintptr_t host = (uintptr_t)(is_back ? copy->to : copy->from);
    size_t pitch = is_back ? copy->to_pitch : copy->from_pitch;
    struct transfer transfer = {.copy = *copy};
    if (copy->direction != BETWEEN_DEVICES) {
      transfer.object = (struct span){host, copy->rows * copy->size};
      access_host(mapping,
                  (struct span){host, (copy->rows - 1) * pitch + copy->size},
                  is_back ? WRITES : READS);
    }
    operation->reads_host |= copy->direction == TO_DEVICE;
    if (is_back)
      APPEND(&operation->after, transfer);
    else
      APPEND(&operation->before, transfer);
  }
}

/* The copies from the block's image need that brought back first. */
static void download_arguments(struct mapping *mapping) {
  struct operation *operation = mapping->operation;
  struct span image = {(uintptr_t)mapping->arguments.image,
                       mapping->argument_bytes};
  EACH (transfer, operation->after)
    if (transfer->is_on_host && is_in_span(image, transfer->copy.from)) {
      INSERT(&operation->after, 0,
             (struct transfer){.copy = plain_copy(TO_HOST, (void *)image.start,
                                                  mapping->arguments.device,
                                                  image.size)});
      return;
    }
}

static void take_uses(struct construct *construct) {
  const struct heddle_region *region = construct->region;
  for (size_t i = 0; i < construct->slot_count; i++) {
    struct item *item = &construct->items.items[i];
    bool is_known = i < region->slot_count;
    item->use =
        is_known ? region->slot_uses[i] & HEDDLE_USE_MASK : HEDDLE_SLOT_ANY;
    item->pointee_use = is_known ? region->slot_uses[i] >> HEDDLE_POINTEE_SHIFT
                                 : HEDDLE_SLOT_ANY;
  }
}

static void map_in_full(struct mapping *mapping) {
  struct construct *construct = mapping->construct;
  enum construct_kind kind = construct->kind;
  if (kind == TARGET)
    take_uses(construct);
  if (kind == TARGET || kind == ENTER_DATA) {
    enter_objects(mapping);
    find_targets(mapping);
    place_objects(mapping);
    point_links(mapping);
    fill_objects(mapping);
    translate_items(mapping);
    access_objects(mapping);
  }
  watch_objects(mapping);
  if (kind == TARGET)
    upload_arguments(mapping);
  if (kind == EXIT_DATA)
    detach_pointers(mapping);
  if (kind == TARGET || kind == EXIT_DATA)
    exit_objects(mapping);
  if (kind == TARGET)
    download_arguments(mapping);
  if (kind == UPDATE)
    update_objects(mapping);
  if (kind == COPY)
    add_copies(mapping);
}

/* Counts of references do not matter here. */
static bool has_changed_table(const struct mapping *mapping) {
  EACH (access, mapping->accesses)
    if (access->storage && access->flags & (FILLS | EXCLUDES))
      return true;
  return mapping->changes_table || mapping->links.count;
}

bool map_construct(struct construct *construct, struct operation *operation,
                   char **slots) {
  struct mapping mapping = {.construct = construct,
                            .operation = operation,
                            .device = construct->device,
                            .client = own_client(construct->device),
                            .table = lock_table_as_is(construct->device)};
  enum construct_kind kind = construct->kind;
  mapping.serial = ++mapping.table->serial;
  begin_accesses(&mapping);
  struct repeat *repeat = find_repeat(&mapping);
  if (!repeat || !map_as_before(&mapping, repeat)) {
    map_in_full(&mapping);
    if (has_changed_table(&mapping))
      mapping.table->version++;
    else if (repeat)
      note_repeat(&mapping, repeat);
  }

  bool has_work = kind == TARGET || operation->waits.count ||
                  operation->before.count || operation->after.count ||
                  operation->objects.count;
  if (has_work) {
    enqueue(mapping.client, operation);
    note_accesses(&mapping);
  }
  EACH (storage, mapping.new_storages)
    (*storage)->is_new = false;
  EACH (storage, mapping.dead)
    remove_storage(mapping.table, *storage);
  pthread_mutex_unlock(&mapping.table->lock);
  free(mapping.new_storages.items);
  free(mapping.losers.items);
  free(mapping.dead.items);
  free(mapping.accesses.items);
  free(mapping.links.items);
  *slots = mapping.argument_bytes ? mapping.arguments.device : NULL;
  return has_work;
}
