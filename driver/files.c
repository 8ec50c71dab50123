#include "driver/files.h"

#include "support/support.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

char *directory_of(const char *path) { return dirname(text("%s", path)); }

bool exists(const char *path) { return access(path, F_OK) == 0; }

bool contains(struct bytes bytes, const char *string) {
  return bytes.data && memmem(bytes.data, bytes.size, string, strlen(string));
}

FILE *open_text(struct bytes *bytes) {
  return checked(open_memstream(&bytes->data, &bytes->size));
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
