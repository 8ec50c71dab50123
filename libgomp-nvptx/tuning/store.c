/* Many processes may share the entry. Each reads it again just before it
   replaces it, so little is lost, and what is lost is only found again. */
#include "libgomp-nvptx/tuning/store.h"

#include "libgomp-nvptx/launch/cache.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/vector.h"

#include <pthread.h>
#include <stdlib.h>

enum {
  MOST_SEARCHES = 4096, /* the latest come first */
  SECONDS_BETWEEN_SAVES = 30
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct store {
  uint64_t next_saving; /* in seconds; 0 until the entry has been read */
  struct blob old;
  VECTOR(struct search) noted;
} stores[MOST_DEVICES];

/* A thorough search may change results, so it must not reach other runs. */
static char *key_for(const struct device *device) {
  return format_text(
      "%s 1 of %zu bytes on %s with %u multiprocessors",
      settings()->tuning == TUNE_THOROUGHLY ? "search" : "tuning",
      sizeof(struct search), device->model, device->multiprocessors);
}

static struct blob read_searches(const struct device *device) {
  char *key = key_for(device);
  struct blob blob = read_cache(key);
  free(key);
  return blob;
}

static struct search *find(struct search *searches, size_t count,
                           const struct search *wanted) {
  for (size_t i = 0; i < count; i++)
    if (searches[i].checksum == wanted->checksum &&
        searches[i].size_class == wanted->size_class)
      return &searches[i];
  return NULL;
}

void recall_search(const struct device *device, struct search *search) {
  struct store *store = &stores[device->openmp_number];
  pthread_mutex_lock(&lock);
  if (!store->next_saving) {
    store->old = read_searches(device);
    store->next_saving = nanoseconds() / 1000000000 + SECONDS_BETWEEN_SAVES;
  }
  const struct search *found = find((struct search *)store->old.data,
                                    store->old.size / sizeof *found, search);
  if (found)
    *search = *found;
  pthread_mutex_unlock(&lock);
}

void note_search(const struct device *device, const struct search *search) {
  struct store *store = &stores[device->openmp_number];
  pthread_mutex_lock(&lock);
  struct search *old = find(store->noted.items, store->noted.count, search);
  if (old)
    *old = *search;
  else
    APPEND(&store->noted, *search);
  pthread_mutex_unlock(&lock);
}

void save_searches(const struct device *device, bool is_last) {
  struct store *store = &stores[device->openmp_number];
  pthread_mutex_lock(&lock);
  size_t count = store->noted.count;
  uint64_t seconds = nanoseconds() / 1000000000;
  if (count && (is_last || seconds >= store->next_saving)) {
    store->next_saving = seconds + SECONDS_BETWEEN_SAVES;
    struct blob blob = read_searches(device);
    struct search *others = (struct search *)blob.data;
    for (size_t i = 0; i < blob.size / sizeof *others; i++) {
      struct search *own = find(store->noted.items, count, &others[i]);
      if (own && others[i].is_over && !own->is_over)
        *own = others[i];
      else if (!own && store->noted.count < MOST_SEARCHES)
        APPEND(&store->noted, others[i]);
    }
    char *key = key_for(device);
    write_cache(key, (struct blob){(char *)store->noted.items,
                                   store->noted.count * sizeof *others});
    free(key);
    free(blob.data);
    store->noted.count = 0;
  }
  pthread_mutex_unlock(&lock);
}
