/* Whether a thread should take several iterations of a loop at once, and what
   it can load ahead for them. apply/batch.c makes it do so. */
#ifndef HEDDLE_ANALYSE_BATCHES_H
#define HEDDLE_ANALYSE_BATCHES_H

#include "policy/analyse/marks.h"

/* Why a thread should not take several iterations; null for a light loop. */
const char *heaviness_of(const struct marked_loop *loop);

/* What an iteration can compute before the one ahead of it has run: its
   indices, and then block by block its loads, what they need, and the branches
   that lead to them. A block comes after all those that lead to it. */
struct list early_part(const struct marked_loop *loop);
unsigned fetched_bytes(const struct marked_loop *loop); /* by that part */

/* Whether the usual batch has too few bytes in flight to fill the bus. */
bool loads_little(const struct marked_loop *loop);

/* Whether a thread may run that part of other threads' iterations. */
bool can_overlap(const struct marked_loop *loop);

#endif
