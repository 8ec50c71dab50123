/* A thread runs ahead when it goes on while the device has yet to finish its
   constructs. plugin/run-ahead.cc finds where no program could tell. */
#ifndef HEDDLE_RUN_AHEAD_H
#define HEDDLE_RUN_AHEAD_H

#include "libgomp-nvptx/memory/queue.h"

/* Whether the host code allows it after the construct that it has just met.
   True only once. */
bool take_permission(void);

/* Around a construct on DEVICE. The second catches up unless it may not. */
void begin_construct(struct device *device);
void end_construct(bool may_run_ahead);

/* Before a launch, of a kernel that gets SLOTS. Withdraws the queue's leave to
   run ahead if the region is unfit. Returns how many launches are unfinished.
 */
unsigned vet_launch(struct queue *queue, const struct heddle_region *region,
                    const uint64_t *slots, bool has_associations);

#endif
