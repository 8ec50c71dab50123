#include "support.h"

#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void report(const char *kind, const char *pattern, va_list arguments) {
  fprintf(stderr, "heddle: %s: ", kind);
  vfprintf(stderr, pattern, arguments);
  fputc('\n', stderr);
}

void fail(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report("error", pattern, arguments);
  va_end(arguments);
  exit(1);
}

void warning(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report("warning", pattern, arguments);
  va_end(arguments);
}

static void *allocated(void *memory) {
  if (!memory)
    fail("out of memory");
  return memory;
}

char *format(const char *pattern, ...) {
  va_list arguments;
  char *text;
  va_start(arguments, pattern);
  int length = vasprintf(&text, pattern, arguments);
  va_end(arguments);
  return allocated(length < 0 ? NULL : text);
}

const char *after(const char *text, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool ends_with(const char *text, const char *suffix) {
  size_t length = strlen(text), tail = strlen(suffix);
  return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

char *directory_of(const char *path) { return dirname(format("%s", path)); }

void append_all(struct list *list, const char *const *items) {
  for (; items && *items; items++) {
    list->items = (const char **)allocated(reallocarray(
        (void *)list->items, list->count + 2, sizeof *list->items));
    list->items[list->count++] = *items;
    list->items[list->count] = NULL;
  }
}

struct list split(const char *text, const char *separators) {
  struct list fields = {0};
  for (char *rest = format("%s", text); rest;)
    APPEND(&fields, strsep(&rest, separators));
  return fields;
}

char *join(struct list list, const char *separator) {
  struct bytes text;
  FILE *stream = open_text(&text);
  for (size_t i = 0; i < list.count; i++)
    fprintf(stream, "%s%s", i ? separator : "", list.items[i]);
  fclose(stream);
  return text.data;
}

bool is_one_of(const char *text, const char *const *choices) {
  for (; *choices; choices++)
    if (strcmp(text, *choices) == 0)
      return true;
  return false;
}

FILE *open_text(struct bytes *bytes) {
  return allocated(open_memstream(&bytes->data, &bytes->size));
}

struct bytes read_file(const char *path) {
  struct bytes bytes = {0};
  FILE *file = fopen(path, "rbe");
  if (!file)
    return bytes;
  FILE *stream = open_text(&bytes);
  char block[BUFSIZ];
  while (!feof(file) && !ferror(file))
    fwrite(block, 1, fread(block, 1, sizeof block, file), stream);
  bool failed = ferror(file);
  fclose(stream);
  fclose(file);
  return failed ? (struct bytes){0} : bytes;
}

FILE *create_file(const char *path) {
  FILE *file = fopen(path, "wbe");
  if (!file)
    fail("cannot write %s: %s", path, strerror(errno));
  return file;
}

void close_file(FILE *file, const char *path) {
  bool failed = ferror(file);
  if (fclose(file) != 0 || failed)
    fail("cannot write %s: %s", path, strerror(errno));
}

void write_file(const char *path, struct bytes bytes) {
  FILE *file = create_file(path);
  fwrite(bytes.data, 1, bytes.size, file);
  close_file(file, path);
}
