/* A thread runs ahead when it goes on while the device has yet to finish its
   constructs. plugin/run-ahead.cc finds where no program could tell. */
#ifndef HEDDLE_RUN_AHEAD_H
#define HEDDLE_RUN_AHEAD_H

#include "libgomp-nvptx/construct.h"
#include "libgomp-nvptx/memory/queue.h"

/* Whether the host code allows it after the construct that it has just met.
   True only once. */
bool take_permission(void);

/* Catches up with any other device. Work on one keeps its order anyway. */
void turn_to(int device);

/* Runs a construct after the thread's earlier ones, and catches up unless it
   may run ahead. */
void run_in_order(const struct construct *construct);

/* The same for one with nowait. Host code does not catch up with such work
   alone, but with the second function, where it waits for tasks. */
void run_unawaited(struct construct *construct);
void await_unawaited(void);

/* Before a launch, of a kernel that gets SLOTS. Withdraws the queue's leave to
   run ahead if the region is unfit. Returns how many launches are unfinished.
 */
unsigned vet_launch(struct queue *queue, const struct heddle_region *region,
                    const uint64_t *slots, bool has_associations);

#endif
