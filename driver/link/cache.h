/* What earlier links have made, by the content of what they made it from.
   Whatever goes wrong with the cache is only a miss. */
#ifndef HEDDLE_DRIVER_CACHE_H
#define HEDDLE_DRIVER_CACHE_H

#include "driver/words.h"

#define CACHE_VARIABLE "HEDDLE_LINK_CACHE"

/* Until this is called there is no cache. Fails if the setting is malformed. */
void open_cache(void);

/* Words for a key, which change when the file is written or replaced. */
const char *identity_of(const char *path);
/* Likewise, for the names and the contents of the files in FOLDER. */
const char *contents_of(const char *folder);

/* Work that adds files to a folder and writes messages to stderr, which must be
   a file, as it is in a job. */
struct step {
  const char *folder;
  const char *name;   /* of its entry; null if there is no cache */
  struct list inputs; /* the files that were there before */
  long messages_start;
};

/* KEY must name everything that the work depends on. Returns false if the cache
   has supplied its files and messages. Otherwise the caller does the work, and
   ends the step if that succeeds. */
bool begin_step(struct step *step, const char *folder, struct list key);
void end_step(const struct step *step);

#endif
