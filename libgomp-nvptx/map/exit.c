/* Takes back a construct's references, copies back what has lost its last, and
   lets that go. */
#include "libgomp-nvptx/map/mapping.h"

#include <stdlib.h>

/* A descriptor within a larger object has no count of its own. Where no fact
   says that ITEM is one, its attachment does. */
static bool is_counted(const struct item *item, const struct storage *storage,
                       const struct entry *entry) {
  if (are_one_span(entry->span, item->span))
    return true;
  if (item->role == DESCRIPTOR)
    return false;
  if (!(item->flags & COPIES_FROM) && !item->storage)
    EACH_WITHIN (attachment, storage->attachments, item->span)
      return !attachment->is_fortran ||
             !are_one_span(attachment->span, item->span);
  return true;
}

static void drop_references(struct mapping *mapping, const struct item *item,
                            struct storage *storage) {
  const struct construct *construct = mapping->construct;
  EACH_WITHIN (entry, storage->entries, item->span) {
    struct count *count = entry->count;
    if (count->references == PERMANENT || !is_counted(item, storage, entry))
      continue;
    if (construct->openacc && is_dynamic(construct)) {
      size_t dropped =
          construct->openacc & HEDDLE_FINALIZE
              ? count->dynamic
              : count->dynamic && count->changer != mapping->serial;
      count->references -= dropped;
      count->dynamic -= dropped;
    } else if (item->flags & DELETES) {
      count->references = 0;
    } else if (count->changer != mapping->serial && count->references) {
      count->references--;
    }
    if (count->dynamic > count->references)
      count->dynamic = count->references;
    count->changer = mapping->serial;
    if (!count->references && !storage->is_losing_entries) {
      storage->is_losing_entries = true;
      APPEND(&mapping->losers, storage);
    }
  }
}

static void copy_back(struct mapping *mapping, const struct item *item,
                      struct storage *storage) {
  /* Nothing but the region could have changed it. */
  if (storage->is_new && storage->use <= HEDDLE_SLOT_READ)
    return;
  EACH_WITHIN (entry, storage->entries, item->span) {
    bool is_last = !entry->count->references;
    if (!is_last && !(item->flags & ALWAYS))
      continue;
    struct span part = intersection(entry->span, item->span);
    if (!is_last)
      access_storage(mapping, storage, part, READS);
    copy_item(mapping, item, storage, part, TO_HOST);
  }
}

static void remove_entries(struct mapping *mapping, struct storage *storage) {
  struct operation *operation = mapping->operation;
  storage->is_losing_entries = false;
  size_t kept = 0;
  EACH (entry, storage->entries) {
    if (entry->count->references) {
      storage->entries.items[kept++] = *entry;
      continue;
    }
    /* Whatever is mapped there next must wait for the copy back. */
    access_storage(mapping, storage, entry->span, EXCLUDES | FILLS);
    EACH_WITHIN (attachment, storage->attachments, entry->span) {
      free(attachment->bytes);
      attachment->bytes = NULL;
    }
    if (--entry->count->entries == 0)
      free(entry->count);
  }
  storage->entries.count = kept;
  KEEP(attachment, storage->attachments, attachment->bytes);
  if (kept)
    return;
  EACH (access, storage->accesses)
    add_wait(operation, access->event);
  if (storage->memory) {
    APPEND(&operation->objects, storage->memory);
    operation->object_bytes += storage->span.size;
  }
  APPEND(&mapping->dead, storage);
}

void exit_objects(struct mapping *mapping) {
  struct construct *construct = mapping->construct;
  struct table *table = mapping->table;
  mapping->serial = ++table->serial;
  bool is_region = construct->kind == TARGET;
  EACH (item, construct->items) {
    if (item->role == ADDRESS && !item->storage && !is_region &&
        !(item->flags & IS_ANSWERED)) {
      item->role = OBJECT;
      item->span.size = 1;
    }
    if (!is_object(item))
      continue;
    if (is_region) {
      drop_references(mapping, item, item->storage);
      continue;
    }
    bool is_present = false;
    EACH_STORAGE (storage, table, item->span) {
      is_present |= has_entries(storage, item->span);
      drop_references(mapping, item, storage);
    }
    if (item->flags & MUST_BE_PRESENT && !is_present && !item->storage)
      fail("%s has the modifier 'present', but is not on the device",
           name_of(construct, item));
  }
  EACH (item, construct->items) {
    if (item->role != OBJECT || !(item->flags & COPIES_FROM) ||
        !item->span.size)
      continue;
    if (is_region)
      copy_back(mapping, item, item->storage);
    else
      EACH_STORAGE (storage, table, item->span)
        copy_back(mapping, item, storage);
  }
  EACH (storage, mapping->losers)
    remove_entries(mapping, *storage);
}
