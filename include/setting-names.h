/* The names of Heddle's environment variables, to tell a misspelt one by. */
#ifndef HEDDLE_SETTING_NAMES_H
#define HEDDLE_SETTING_NAMES_H

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define MISSPELT_SETTING                                                       \
  "%.*s is not one of Heddle's settings; did you mean %s?"

/* How many letters must be added, dropped or changed. NAME is short. */
static inline size_t edit_distance(const char *given, size_t length,
                                   const char *name) {
  size_t count = strlen(name), row[count + 1];
  for (size_t k = 0; k <= count; k++)
    row[k] = k;
  for (size_t i = 0; i < length; i++) {
    size_t diagonal = row[0]++;
    for (size_t k = 1; k <= count; k++) {
      size_t changed =
          diagonal + (toupper((unsigned char)given[i]) != name[k - 1]);
      size_t moved = 1 + (row[k] < row[k - 1] ? row[k] : row[k - 1]);
      diagonal = row[k];
      row[k] = changed < moved ? changed : moved;
    }
  }
  return row[count];
}

/* The setting that ENTRY, from the environment, nearly names; or null. A name
   that is far from all, such as a module file's HEDDLE_ROOT, is the user's. */
static inline const char *meant_setting(const char *entry) {
  static const char *const names[] = {"HEDDLE_ALLOW_STALE_READS",
                                      "HEDDLE_ALWAYS_WAIT",
                                      "HEDDLE_CACHE_DIR",
                                      "HEDDLE_DEVICE",
                                      "HEDDLE_EMULATOR_DEVICES",
                                      "HEDDLE_EMULATOR_SEED",
                                      "HEDDLE_GCC",
                                      "HEDDLE_GPU_PER_RANK",
                                      "HEDDLE_HEAP_SIZE",
                                      "HEDDLE_IGNORE_NOWAIT",
                                      "HEDDLE_JIT_LAUNCHES",
                                      "HEDDLE_LIBGOMP",
                                      "HEDDLE_LINK_CACHE",
                                      "HEDDLE_LINK_JOBS",
                                      "HEDDLE_LLC",
                                      "HEDDLE_SHARE_REGISTERED",
                                      "HEDDLE_SPIN_SECONDS",
                                      "HEDDLE_TRACE",
                                      "HEDDLE_TUNE"};
  enum { PREFIX = sizeof "HEDDLE_" - 1, SHORTEST_STEM = PREFIX + 3 };
  size_t length = strcspn(entry, "="), least = 0;
  const char *meant = NULL;
  if (strncasecmp(entry, "HED", strlen("HED")) != 0)
    return NULL;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    size_t own = strlen(names[i]), shorter = own < length ? own : length;
    size_t distance = edit_distance(entry, length, names[i]);
    if (own == length && strncmp(entry, names[i], own) == 0)
      return NULL;
    bool is_near =
        distance <= (own - PREFIX + 4) / 4 ||
        (shorter > SHORTEST_STEM && strncasecmp(entry, names[i], shorter) == 0);
    if (is_near && (!meant || distance < least)) {
      meant = names[i];
      least = distance;
    }
  }
  return meant;
}

#endif
