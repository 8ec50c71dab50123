/* Reading and writing whole files. */
#ifndef HEDDLE_DRIVER_FILES_H
#define HEDDLE_DRIVER_FILES_H

#include <stdbool.h>
#include <stdio.h>

char *directory_of(const char *path);
bool exists(const char *path);

struct bytes {
  char *data;
  size_t size;
};

bool contains(struct bytes bytes, const char *string);

/* A NUL follows the data, which is null if PATH cannot be read. */
struct bytes read_file(const char *path);
void write_file(const char *path, struct bytes bytes);
FILE *create_file(const char *path);
void close_file(FILE *file, const char *path);

/* A stream whose text is in BYTES once it has been closed. */
FILE *open_text(struct bytes *bytes);

#endif
