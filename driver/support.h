/* Messages, strings, lists and files. Memory is never freed, since these
   programs are short-lived. */
#ifndef HEDDLE_DRIVER_SUPPORT_H
#define HEDDLE_DRIVER_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

PRINTF_LIKE _Noreturn void fail(const char *pattern, ...);
PRINTF_LIKE void warning(const char *pattern, ...);

PRINTF_LIKE char *format(const char *pattern, ...);
/* What follows PREFIX in TEXT, or null if TEXT does not start with it. */
const char *after(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
char *directory_of(const char *path);

/* An argument vector: a null follows the last item. */
struct list {
  const char **items;
  size_t count;
};

void append_all(struct list *list, const char *const *items);
#define APPEND(list, ...)                                                      \
  append_all(list, (const char *const[]){__VA_ARGS__, NULL})

/* Empty fields are kept. */
struct list split(const char *text, const char *separators);
char *join(struct list list, const char *separator);
bool is_one_of(const char *text, const char *const *choices);
#define IS_ONE_OF(text, ...)                                                   \
  is_one_of(text, (const char *const[]){__VA_ARGS__, NULL})

struct bytes {
  char *data;
  size_t size;
};

/* A NUL follows the data, which is null if PATH cannot be read. */
struct bytes read_file(const char *path);
void write_file(const char *path, struct bytes bytes);
FILE *create_file(const char *path);
void close_file(FILE *file, const char *path);

/* A stream whose text is in BYTES once it has been closed. */
FILE *open_text(struct bytes *bytes);

#endif
