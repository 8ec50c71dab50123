/* An entry is named by the digest of its key. It holds the digest of all that
   follows, its own name, and the step's files: for each a name, a NUL, a size
   and the bytes. The messages are a file with no name.

   Links that share the cache take no lock. An entry is renamed into place, so
   a reader sees all of it or nothing, and the digest finds any later damage.

   To add up the entries' sizes would take longer than a small link. So whoever
   stores one appends a byte to a ledger for each of its blocks. Once the ledger
   is too long, the entries that were used longest ago are removed, and it is
   set to what is left. */
#include "driver/link/cache.h"

#include "driver/link/digest.h"
#include "driver/locate.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define FORMAT "heddle link 1"
#define LEDGER "ledger"

enum {
  BLOCK_BYTES = 4096,
  USUAL_LIMIT_BYTES = 1 << 30,
  SPARED_BYTES = 256 << 20 /* of the disk, which the output may need */
};

static const char *cache; /* its folder, or null */
static uint64_t most_blocks;

static uint64_t read_limit(void) {
  static const char units[] = "KMG";
  const char *value = setting(CACHE_VARIABLE);
  if (!value)
    return USUAL_LIMIT_BYTES;
  int digits = (int)strspn(value, "0123456789");
  long number = number_up_to(text("%.*s", digits, value), INT32_MAX);
  if (number == 0 && !value[digits])
    return 0;
  const char *unit = strchr(units, toupper((unsigned char)value[digits]));
  if (number < 0 || !unit || !*unit || value[digits + 1])
    fail(CACHE_VARIABLE " is '%s'; set it to a size such as 500M or 2G, or to "
                        "0 for no cache",
         value);
  return (uint64_t)number << 10 * (unit - units + 1);
}

/* Whoever can write an entry can put code in this user's programs. */
static bool is_private(const struct stat *status) {
  return status->st_uid == geteuid() &&
         !(status->st_mode & (S_IWGRP | S_IWOTH));
}

void open_cache(void) {
  static const char *const choices[][2] = {{"HEDDLE_CACHE_DIR", ""},
                                           {"XDG_CACHE_HOME", "/heddle"},
                                           {"HOME", "/.cache/heddle"}};
  most_blocks = read_limit() / BLOCK_BYTES;
  char *path = NULL;
  for (size_t i = 0; !path && i < LENGTH(choices); i++)
    if (setting(choices[i][0]))
      path = text("%s%s/link/", setting(choices[i][0]), choices[i][1]);
  if (!path || !most_blocks)
    return;
  for (char *slash = path; (slash = strchr(slash + 1, '/'));)
    mkdir(text("%.*s", (int)(slash - path), path), S_IRWXU);
  struct stat status;
  if (stat(path, &status) == 0 && is_private(&status))
    cache = path;
}

const char *identity_of(const char *path) {
  struct stat status;
  if (!path || stat(path, &status) != 0)
    return "absent";
  return text("%s %ld %ld.%ld %ld.%ld", path, status.st_size,
              status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
              status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/* Sorted. Null if the folder cannot be read. */
static struct list *names_in(const char *folder) {
  struct dirent **entries;
  int count = scandir(folder, &entries, NULL, alphasort);
  if (count < 0)
    return NULL;
  struct list *names = NEW(struct list);
  for (int i = 0; i < count; i++)
    if (entries[i]->d_name[0] != '.')
      list_add(names, entries[i]->d_name);
  return names;
}

static struct list files_of_step(const char *folder) {
  const struct list *names = names_in(folder);
  if (!names)
    fail("cannot read %s", folder);
  return *names;
}

static struct bytes read_in(const char *folder, const char *name) {
  struct bytes bytes = read_file(text("%s/%s", folder, name));
  if (!bytes.data)
    fail("cannot read %s/%s", folder, name);
  return bytes;
}

const char *contents_of(const char *folder) {
  if (!cache)
    return "";
  struct list words = {0}, names = files_of_step(folder);
  FOR_EACH (const char *, name, names) {
    struct bytes bytes = read_in(folder, name);
    APPEND(&words, name, digest_of(bytes));
    free(bytes.data);
  }
  return join(words, " ");
}

/* What the first bytes of a sound ENTRY hold. */
static const char *digest_of_rest(struct bytes entry) {
  return digest_of(
      (struct bytes){entry.data + DIGEST_LENGTH, entry.size - DIGEST_LENGTH});
}

/* What follows its digest and its name, or nothing. */
static struct bytes read_entry(const char *name) {
  int file = open(text("%s%s", cache, name),
                  O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
  if (file < 0)
    return (struct bytes){0};
  struct stat status;
  char *entry = NULL;
  size_t heading = 2 * (size_t)DIGEST_LENGTH, size = 0;
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
      is_private(&status) && (size = status.st_size) > heading &&
      size / BLOCK_BYTES <= most_blocks)
    entry = malloc(size);
  bool is_sound = entry && read(file, entry, size) == (ssize_t)size &&
                  memcmp(entry + DIGEST_LENGTH, name, DIGEST_LENGTH) == 0 &&
                  memcmp(entry, digest_of_rest((struct bytes){entry, size}),
                         DIGEST_LENGTH) == 0;
  if (is_sound)
    futimens(file, NULL); /* It is in use. */
  close(file);
  if (is_sound)
    return (struct bytes){entry + heading, size - heading};
  free(entry);
  return (struct bytes){0};
}

static void unpack(struct bytes files, const char *folder) {
  for (char *at = files.data; at < files.data + files.size;) {
    const char *name = at;
    struct bytes bytes;
    at += strlen(name) + 1;
    memcpy(&bytes.size, at, sizeof bytes.size);
    bytes.data = at + sizeof bytes.size;
    at = bytes.data + bytes.size;
    if (*name)
      write_file(text("%s/%s", folder, name), bytes);
    else
      fwrite(bytes.data, 1, bytes.size, stderr);
  }
}

bool begin_step(struct step *step, const char *folder, struct list key) {
  *step = (struct step){.folder = folder};
  if (!cache)
    return true;
  struct bytes words;
  FILE *stream = open_text(&words);
  fputs(FORMAT, stream);
  FOR_EACH (const char *, word, key)
    fprintf(stream, "%c%s", '\0', word);
  fclose(stream);
  step->name = digest_of(words);
  struct bytes files = read_entry(step->name);
  if (files.data) {
    unpack(files, folder);
    return false;
  }
  step->inputs = files_of_step(folder);
  step->messages_start = lseek(STDERR_FILENO, 0, SEEK_CUR);
  return true;
}

struct use {
  const char *name;
  struct timespec time;
  uint64_t blocks;
};

static int newest_first(const void *a, const void *b) {
  struct timespec left = ((const struct use *)a)->time,
                  right = ((const struct use *)b)->time;
  if (left.tv_sec != right.tv_sec)
    return left.tv_sec < right.tv_sec ? 1 : -1;
  return (left.tv_nsec < right.tv_nsec) - (left.tv_nsec > right.tv_nsec);
}

static uint64_t blocks_for(uint64_t bytes) { return bytes / BLOCK_BYTES + 1; }

/* Leaves room to grow, and returns the blocks that are left. The drafts of
   links that were killed go with the entries of their age. */
static uint64_t evict(void) {
  const struct list *names = names_in(cache);
  if (!names)
    return 0;
  struct use *uses = allocate(names->count, sizeof *uses);
  size_t count = 0;
  struct stat status;
  FOR_EACH (const char *, name, *names)
    if (strspn(name, "0123456789abcdef") == DIGEST_LENGTH &&
        lstat(text("%s%s", cache, name), &status) == 0)
      uses[count++] =
          (struct use){name, status.st_mtim, blocks_for(status.st_size)};
  qsort(uses, count, sizeof *uses, newest_first);
  uint64_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (kept + uses[i].blocks <= most_blocks - most_blocks / 4)
      kept += uses[i].blocks;
    else
      unlink(text("%s%s", cache, uses[i].name));
  free(uses);
  return kept;
}

/* Returns whether the ledger now has them. */
static bool reserve(uint64_t blocks) {
  int ledger =
      open(text("%s" LEDGER, cache),
           O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW,
           S_IRUSR | S_IWUSR);
  if (ledger < 0)
    return false;
  /* A new ledger may replace one that was lost. */
  off_t used = lseek(ledger, 0, SEEK_END);
  bool has_room = used > 0 && used + blocks <= most_blocks;
  bool is_noted = (has_room || ftruncate(ledger, (off_t)evict()) == 0) &&
                  write(ledger, allocate(blocks, 1), blocks) == (ssize_t)blocks;
  close(ledger);
  return is_noted;
}

static void store(const char *name, struct bytes entry) {
  struct statvfs disk;
  if (blocks_for(entry.size) > most_blocks / 4 || statvfs(cache, &disk) != 0 ||
      disk.f_bavail * disk.f_frsize < entry.size + SPARED_BYTES ||
      !reserve(blocks_for(entry.size)))
    return;
  char *draft = text("%s%s.XXXXXX", cache, name);
  int file = mkostemp(draft, O_CLOEXEC);
  if (file < 0)
    return;
  bool is_whole = write(file, entry.data, entry.size) == (ssize_t)entry.size;
  if (close(file) != 0 || !is_whole ||
      rename(draft, text("%s%s", cache, name)) != 0)
    unlink(draft);
}

static void pack(FILE *entry, const char *name, struct bytes bytes) {
  fwrite(name, 1, strlen(name) + 1, entry);
  fwrite(&bytes.size, sizeof bytes.size, 1, entry);
  fwrite(bytes.data, 1, bytes.size, entry);
}

void end_step(const struct step *step) {
  if (!step->name)
    return;
  struct bytes messages = read_in("/proc/self/fd", "2"), entry;
  FILE *stream = open_text(&entry);
  fprintf(stream, "%*s%s", DIGEST_LENGTH, "", step->name);
  pack(stream, "",
       (struct bytes){messages.data + step->messages_start,
                      messages.size - step->messages_start});
  struct list names = files_of_step(step->folder);
  FOR_EACH (const char *, name, names)
    if (!is_one_of(name, step->inputs))
      pack(stream, name, read_in(step->folder, name));
  bool is_whole = !ferror(stream);
  if (fclose(stream) != 0 || !is_whole)
    return;
  memcpy(entry.data, digest_of_rest(entry), DIGEST_LENGTH);
  /* An entry may be larger than ulimit lets a file be. */
  void (*handler)(int) = signal(SIGXFSZ, SIG_IGN);
  store(step->name, entry);
  signal(SIGXFSZ, handler);
  free(entry.data);
}
