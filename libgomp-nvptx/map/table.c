/* The storages form a treap: a search tree by address, and a heap by random
   priority, which keeps it shallow. */
#include "libgomp-nvptx/map/table.h"

#include "libgomp-nvptx/map/map.h"
#include "libgomp-nvptx/settings.h"

#include <assert.h>
#include <stdlib.h>

/* Zeros are an unlocked mutex. */
static struct table tables[MOST_DEVICES];

struct table *lock_table_as_is(const struct device *device) {
  struct table *table = &tables[device->openmp_number];
  pthread_mutex_lock(&table->lock);
  return table;
}

struct table *lock_table(const struct device *device) {
  struct table *table = lock_table_as_is(device);
  table->version++;
  return table;
}

struct storage *storage_from(const struct table *table, uintptr_t address) {
  struct storage *found = NULL;
  for (struct storage *node = table->root; node;) {
    if (end_of(node->span) <= address) {
      node = node->right;
    } else if (node->span.start <= address) {
      return node;
    } else {
      found = node;
      node = node->left;
    }
  }
  return found;
}

struct storage *add_storage(struct table *table, struct span span) {
  static _Thread_local unsigned seed;
  struct storage *storage = storage_from(table, span.start);
  assert(span.size && (!storage || storage->span.start >= end_of(span)));
  storage = reallocate(NULL, 1, sizeof *storage);
  *storage = (struct storage){
      .priority = rand_r(&seed), .span = span, .base = span.start};
  struct storage **link = &table->root;
  while (*link && (*link)->priority > storage->priority)
    link = span.start < (*link)->span.start ? &(*link)->left : &(*link)->right;
  struct storage **lower = &storage->left, **higher = &storage->right;
  for (struct storage *node = *link; node;)
    if (node->span.start < span.start) {
      *lower = node;
      node = *(lower = &node->right);
    } else {
      *higher = node;
      node = *(higher = &node->left);
    }
  *lower = *higher = NULL;
  return *link = storage;
}

void remove_storage(struct table *table, struct storage *storage) {
  struct storage **link = &table->root;
  while (*link != storage)
    link = storage->span.start < (*link)->span.start ? &(*link)->left
                                                     : &(*link)->right;
  struct storage *lower = storage->left, *higher = storage->right;
  while (lower && higher)
    if (lower->priority > higher->priority) {
      *link = lower;
      lower = *(link = &lower->right);
    } else {
      *link = higher;
      higher = *(link = &higher->left);
    }
  *link = lower ? lower : higher;
  EACH (entry, storage->entries)
    if (--entry->count->entries == 0)
      free(entry->count);
  EACH (attachment, storage->attachments)
    free(attachment->bytes);
  free(storage->entries.items);
  free(storage->attachments.items);
  free(storage->accesses.items);
  free(storage);
}

size_t index_from(const void *items, size_t count, size_t size,
                  uintptr_t address) {
  size_t low = 0;
  while (low < count) {
    size_t middle = low + (count - low) / 2;
    const struct span *span =
        (const void *)((const char *)items + middle * size);
    if (end_of(*span) <= address)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

struct entry *entry_at(const struct storage *storage, uintptr_t address) {
  if (storage)
    EACH_WITHIN (entry, storage->entries, ((struct span){address, 1}))
      return entry;
  return NULL;
}

bool has_entries(const struct storage *storage, struct span within) {
  EACH_WITHIN (entry, storage->entries, within)
    return true;
  return false;
}

enum presence presence_of(const struct device *device, struct span span) {
  enum presence presence = ABSENT;
  struct table *table = lock_table_as_is(device);
  EACH_STORAGE (storage, table, span) {
    EACH_WITHIN (entry, storage->entries, span)
      if (presence == ABSENT)
        presence =
            entry->count->references == PERMANENT ? IS_PERMANENT : PRESENT;
    EACH_WITHIN (attachment, storage->attachments, span)
      if (attachment->is_lasting) {
        presence = HAS_ATTACHMENTS;
        break;
      }
  }
  pthread_mutex_unlock(&table->lock);
  return presence;
}

void *mapped_address(const struct device *device, const void *host) {
  struct table *table = lock_table_as_is(device);
  struct storage *storage = storage_from(table, (uintptr_t)host);
  struct operation waiter = {0};
  void *address = NULL;
  if (entry_at(storage, (uintptr_t)host)) {
    address = (char *)host + storage->shift;
    EACH (access, storage->accesses)
      if (access->flags & FILLS && !(access->flags & MAY_POLL))
        add_wait(&waiter, access->event);
  }
  pthread_mutex_unlock(&table->lock);
  EACH (wait, waiter.waits)
    await_event(*wait);
  free(waiter.waits.items);
  return address;
}

/* What a storage has only kept a place for gives way. */
bool make_way(struct table *table, struct span span) {
  EACH_STORAGE (storage, table, span)
    if (has_entries(storage, span) ||
        (has_entries(storage, span_between(0, span.start)) &&
         has_entries(storage, span_between(span.start, UINTPTR_MAX))))
      return false;
  for (struct storage *storage; (storage = storage_from(table, span.start)) &&
                                storage->span.start < end_of(span);)
    storage->span = has_entries(storage, span_between(0, span.start))
                        ? span_between(storage->span.start, span.start)
                        : span_between(end_of(span), end_of(storage->span));
  return true;
}

bool add_permanent(const struct device *device, struct span host, void *memory,
                   bool is_associated) {
  struct table *table = lock_table(device);
  struct storage *storage = storage_from(table, host.start);
  uintptr_t shift = (uintptr_t)memory - host.start;
  bool is_there =
      storage && span_holds(storage->span, host) && storage->shift == shift;
  bool has_room = !is_there && make_way(table, host);
  if (has_room) {
    storage = add_storage(table, host);
    storage->shift = shift;
    storage->is_associated = is_associated;
    struct count count = {.references = PERMANENT, .entries = 1};
    APPEND(&storage->entries,
           (struct entry){host, duplicate(&count, sizeof count)});
  }
  pthread_mutex_unlock(&table->lock);
  return is_there || has_room;
}

bool remove_permanent(const struct device *device, const void *host,
                      bool is_associated) {
  struct table *table = lock_table(device);
  struct storage *storage = storage_from(table, (uintptr_t)host);
  struct entry *entry = entry_at(storage, (uintptr_t)host);
  bool is_there = entry && entry->span.start == (uintptr_t)host &&
                  entry->count->references == PERMANENT &&
                  storage->is_associated == is_associated;
  if (is_there)
    remove_storage(table, storage);
  KEEP(link, table->links,
       is_associated || link->span.start != (uintptr_t)host);
  pthread_mutex_unlock(&table->lock);
  return is_there;
}

void add_link(const struct device *device, struct span host, void *pointer) {
  struct table *table = lock_table(device);
  APPEND(&table->links, (struct link){.span = host, .pointer = pointer});
  pthread_mutex_unlock(&table->lock);
}
