/* Messages, lists, maps and text for the driver and the link step. They are
   short-lived, and free nothing. */
#ifndef HEDDLE_SUPPORT_SUPPORT_H
#define HEDDLE_SUPPORT_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at)                                                 \
  __attribute__((format(printf, format_at, (format_at) + 1)))
#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* A fault in the input or the set-up; a fault of ours. */
PRINTF_LIKE(1) _Noreturn void fail(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void bug(const char *format, ...);
PRINTF_LIKE(1) void warning(const char *format, ...);

void *checked(void *memory);               /* fails if it is null */
void *allocate(size_t count, size_t size); /* zeroed */
#define NEW(type) ((type *)allocate(1, sizeof(type)))
PRINTF_LIKE(1) char *text(const char *format, ...);
bool starts_with(const char *string, const char *prefix);

/* What follows PREFIX in STRING, or null if it does not start with that. */
const char *after(const char *string, const char *prefix);

/* Of pointers that are not null. Empty when zeroed. */
struct list {
  void **items;
  size_t count;
};

void list_add(struct list *list, const void *item);

static inline void *list_at(const struct list *list, size_t index) {
  return index < list->count ? list->items[index] : NULL;
}

/* LIST must be an lvalue. The loop also visits what is added meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses): TYPE and NAME form a declaration
#define FOR_EACH(type, name, list)                                             \
  for (size_t name##_index = 0, name##_once = 1; name##_once; name##_once = 0) \
    for (type name; (name = (type)list_at(&(list), name##_index));             \
         name##_index++)
// NOLINTEND(bugprone-macro-parentheses)

/* From pointers to pointers that are not null. Empty when zeroed. */
struct map {
  void *root;
};

void *map_get(const struct map *map, const void *key);
void map_put(struct map *map, const void *key, const void *value);

/* For a map used as a set: returns whether KEY is new. */
bool map_add(struct map *map, const void *key);

/* Keeps the order in which its items were added. Empty when zeroed. */
struct set {
  struct list list;
  struct map members;
};

bool set_add(struct set *set, const void *item); /* whether it is new */
bool set_has(const struct set *set, const void *item);

#endif
