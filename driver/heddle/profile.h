/* The events of a profiled run, and what is made of them. */
#ifndef HEDDLE_DRIVER_PROFILE_H
#define HEDDLE_DRIVER_PROFILE_H

#include "driver/files.h"
#include "driver/words.h"
#include "events.h"

/* A region, or a call that moves data. */
struct place {
  const char *name;
  /* profile-report.c fills in the rest. */
  uint64_t bytes[HEDDLE_EVENT_KERNEL], copy_time, kernel_time;
  struct list kernels;
};

struct record {
  const struct heddle_event *event;
  struct place *place;
};

struct profile {
  struct list records, places;
  struct list tunings; /* records too, of the tries and the choices */
};

/* profile.c */
/* Takes "-o FILE" from before the program. The default is its name and SUFFIX.
 */
const char *take_output(struct list *arguments, const char *suffix,
                        const char *usage);
/* Returns the exit status. */
int run_profiled(struct list command, struct profile *profile);

/* profile-events.c */
struct profile read_profile(struct bytes events);
/* Such as 256, or 16x16. */
const char *shape_of(const uint32_t *sizes);

/* profile-report.c */
const char *describe_choice(const struct heddle_tuning_event *choice);
void print_report(struct profile *profile);

/* profile-timeline.c */
void write_timeline(const struct profile *profile, const char *path);

#endif
