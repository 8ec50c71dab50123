/* OpenACC, on the table and the streams that serve OpenMP. Its constructs come
   in by OpenMP's entries, with a word of directives.h for a device's number. */
#ifndef HEDDLE_OPENACC_H
#define HEDDLE_OPENACC_H

#include "directives.h"
#include "libgomp-nvptx/entries/entries.h"

/* Starts the definition of a routine in include/wrapped.h. It has only the
   linker's name: code that Heddle did not link runs its regions on the host,
   and so needs libgomp's routines. */
#define ROUTINE(result, name, ...)                                             \
  result __wrap_##name(__VA_ARGS__);                                           \
  result __wrap_##name(__VA_ARGS__)

/* acc_device_t */
enum device_type {
  TYPE_CURRENT = -1,
  TYPE_NONE = 0,
  TYPE_DEFAULT = 1,
  TYPE_HOST = 2,
  TYPE_NOT_HOST = 4,
  TYPE_NVIDIA = 5
};

/* 0 for a construct of OpenMP's. */
static inline int openacc_word(int number) {
  return (number & HEDDLE_OPENACC_MASK) == HEDDLE_OPENACC ? number : 0;
}

static inline int word_for(int async) {
  return HEDDLE_OPENACC |
         (int)(((unsigned)async - HEDDLE_SYNCHRONOUS) & HEDDLE_QUEUE_MASK);
}

/* devices.c. Both are null for the host. The second has been readied. */
struct device *current_device(bool is_for_region);
struct device *ready_current_device(void);

/* rules.c. Each is for a construct whose clauses have been read. */
void apply_openacc_rules(struct construct *construct);
/* Once a 'host_data' has been run. */
void check_device_addresses(const struct construct *construct);

/* Makes those of a region that has ended lead to the host's data. */
void return_pointers(const struct construct *construct);

/* queues.c. Runs a construct on the queue that its word names. */
void run_on_queue(struct construct *construct);
void await_queues(struct device *device);

#endif
