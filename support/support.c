#include "support/support.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void say(const char *prefix, const char *format, va_list arguments) {
  fputs(prefix, stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say("heddle: error: ", format, arguments);
  va_end(arguments);
  exit(1);
}

void bug(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say("heddle: internal error: ", format, arguments);
  va_end(arguments);
  exit(4);
}

void warning(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say("heddle: warning: ", format, arguments);
  va_end(arguments);
}

void *checked(void *memory) {
  if (!memory)
    fail("out of memory");
  return memory;
}

void *allocate(size_t count, size_t size) {
  return checked(calloc(count ? count : 1, size));
}

char *text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *result;
  int length = vasprintf(&result, format, arguments);
  va_end(arguments);
  return checked(length < 0 ? NULL : result);
}

bool starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

const char *after(const char *string, const char *prefix) {
  return starts_with(string, prefix) ? string + strlen(prefix) : NULL;
}

void list_add(struct list *list, const void *item) {
  /* The capacity is the next power of two. */
  if ((list->count & (list->count - 1)) == 0)
    list->items = (void **)checked(reallocarray(
        (void *)list->items, list->count ? 2 * list->count : 1, sizeof item));
  list->items[list->count++] = (void *)item;
}

struct pair {
  const void *key;
  const void *value;
};

static int compare_keys(const void *a, const void *b) {
  uintptr_t left = (uintptr_t)((const struct pair *)a)->key;
  uintptr_t right = (uintptr_t)((const struct pair *)b)->key;
  return (left > right) - (left < right);
}

void *map_get(const struct map *map, const void *key) {
  struct pair **found = (struct pair **)tfind(&(struct pair){key, NULL},
                                              &map->root, compare_keys);
  return found ? (void *)(*found)->value : NULL;
}

void map_put(struct map *map, const void *key, const void *value) {
  struct pair *pair = NEW(struct pair);
  pair->key = key;
  struct pair **found =
      (struct pair **)checked(tsearch(pair, &map->root, compare_keys));
  (*found)->value = value;
}

bool map_add(struct map *map, const void *key) {
  if (map_get(map, key))
    return false;
  map_put(map, key, key);
  return true;
}

bool set_add(struct set *set, const void *item) {
  if (!map_add(&set->members, item))
    return false;
  list_add(&set->list, item);
  return true;
}

bool set_has(const struct set *set, const void *item) {
  return map_get(&set->members, item);
}
