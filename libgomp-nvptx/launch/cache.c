/* An entry is a line with the format and a digest of the rest, then the key and
   a NUL, then the value. Its name is the key's digest. */
#include "libgomp-nvptx/launch/cache.h"

#include "libgomp-nvptx/report.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT "heddle kernel 1 "
#define SUFFIX ".kernel"

enum {
  HEADING_BYTES = sizeof FORMAT - 1 + sizeof(struct digest),
  MOST_ENTRIES = 2048
};

static char *folder; /* null if there is none to use */
static char *refusal;

/* FNV-1a. */
struct digest digest_of(const void *bytes, size_t size) {
  const __uint128_t prime = (__uint128_t)1 << 88 | 0x13b;
  __uint128_t hash = (__uint128_t)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const unsigned char *)bytes)[i]) * prime;
  struct digest digest;
  snprintf(digest.text, sizeof digest.text, "%016" PRIx64 "%016" PRIx64,
           (uint64_t)(hash >> 64), (uint64_t)hash);
  return digest;
}

struct blob read_blob(int file) {
  struct stat status;
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
    return (struct blob){0};
  struct blob blob = {calloc(status.st_size + 1, 1), status.st_size};
  if (blob.data && pread(file, blob.data, blob.size, 0) == status.st_size)
    return blob;
  free(blob.data);
  return (struct blob){0};
}

/* Whoever can write an entry can run code as this user. */
static bool is_private(const struct stat *status) {
  return status->st_uid == geteuid() &&
         !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static char *name_folder(void) {
  static const char *const choices[][2] = {{"HEDDLE_CACHE_DIR", ""},
                                           {"XDG_CACHE_HOME", "/heddle"},
                                           {"HOME", "/.cache/heddle"}};
  for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
    const char *start = secure_getenv(choices[i][0]);
    if (start && *start)
      return format_text("%s%s", start, choices[i][1]);
  }
  return NULL;
}

static void open_folder(void) {
  char *path = name_folder();
  if (!path)
    return;
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
  struct stat status;
  if ((mkdir(path, S_IRWXU) != 0 && errno != EEXIST) ||
      stat(path, &status) != 0)
    refusal = format_text("cannot keep kernels in %s: %s; set HEDDLE_CACHE_DIR",
                          path, strerror(errno));
  else if (!S_ISDIR(status.st_mode) || !is_private(&status))
    refusal = format_text(
        "not keeping kernels in %s, which is not a folder that only you can "
        "write; set HEDDLE_CACHE_DIR",
        path);
  else
    folder = realpath(path, NULL);
  free(path);
}

const char *cache_refusal(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_folder);
  return refusal;
}

static char *path_for(const char *key) {
  cache_refusal();
  return folder ? format_text("%s/%s" SUFFIX, folder,
                              digest_of(key, strlen(key)).text)
                : NULL;
}

static void write_heading(struct blob entry, char *heading) {
  memcpy(stpcpy(heading, FORMAT),
         digest_of(entry.data + HEADING_BYTES, entry.size - HEADING_BYTES).text,
         sizeof(struct digest));
  heading[HEADING_BYTES - 1] = '\n';
}

static bool is_sound(struct blob entry, const char *key) {
  char heading[HEADING_BYTES];
  if (!entry.data || entry.size <= HEADING_BYTES + strlen(key))
    return false;
  write_heading(entry, heading);
  return memcmp(entry.data, heading, sizeof heading) == 0 &&
         strcmp(entry.data + HEADING_BYTES, key) == 0;
}

struct blob read_cache(const char *key) {
  char *path = path_for(key);
  int file = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  free(path);
  if (file < 0)
    return (struct blob){0};
  struct stat status;
  struct blob entry = {0};
  if (fstat(file, &status) == 0 && is_private(&status))
    entry = read_blob(file);
  futimens(file, NULL); /* It is in use. */
  close(file);
  if (!is_sound(entry, key)) {
    free(entry.data);
    return (struct blob){0};
  }
  size_t start = HEADING_BYTES + strlen(key) + 1;
  entry.size -= start;
  memmove(entry.data, entry.data + start, entry.size + 1);
  return entry;
}

/* If the folder is full, drops the entry that was used longest ago. */
static void make_room(void) {
  DIR *listing = opendir(folder);
  int file = listing ? dirfd(listing) : -1;
  if (file < 0)
    return;
  struct dirent oldest = {0};
  time_t oldest_time = 0;
  int count = 0;
  struct stat status;
  for (const struct dirent *each; (each = readdir(listing));)
    if (strstr(each->d_name, SUFFIX) ==
            each->d_name + sizeof(struct digest) - 1 &&
        fstatat(file, each->d_name, &status, 0) == 0 &&
        (!count++ || status.st_mtime < oldest_time)) {
      strcpy(oldest.d_name, each->d_name);
      oldest_time = status.st_mtime;
    }
  if (count >= MOST_ENTRIES)
    unlinkat(file, oldest.d_name, 0);
  closedir(listing);
}

/* A reader sees the old file or the whole of the new one. */
static void replace_file(const char *path, struct blob contents) {
  char *draft = format_text("%s.XXXXXX", path);
  int file = mkostemp(draft, O_CLOEXEC);
  if (file >= 0) {
    bool is_whole =
        write(file, contents.data, contents.size) == (ssize_t)contents.size;
    if (close(file) != 0 || !is_whole || rename(draft, path) != 0)
      unlink(draft);
  }
  free(draft);
}

void write_cache(const char *key, struct blob value) {
  char *path = path_for(key);
  if (!path)
    return;
  size_t size = HEADING_BYTES + strlen(key) + 1 + value.size;
  struct blob entry = {allocate_zeroed(size, 1), size};
  memcpy(stpcpy(entry.data + HEADING_BYTES, key) + 1, value.data, value.size);
  write_heading(entry, entry.data);
  make_room();
  replace_file(path, entry);
  free(entry.data);
  free(path);
}
