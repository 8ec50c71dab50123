/* Runs jobs side by side: on all processors, or within make's jobserver. */
#ifndef HEDDLE_DRIVER_JOBS_H
#define HEDDLE_DRIVER_JOBS_H

#include "driver/files.h"
#include "driver/words.h"

/* The wrapper's copy of MAKEFLAGS. GCC drops from that variable a jobserver of
   a kind that it does not know. */
#define MAKE_FLAGS_VARIABLE "HEDDLE_MAKEFLAGS"

struct job {
  void (*action)(const void *argument); /* runs in a copy of this process */
  const void *argument;
  bool has_succeeded;
  struct bytes messages; /* all that it wrote to stdout and stderr */
};

/* Starts them in their order, and returns when all have ended. A failure stops
   no other job, so the outcome does not depend on timing. */
void run_jobs(struct list jobs);

#endif
