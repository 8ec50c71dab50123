/* A block takes a square of a collapsed loop's last two dimensions, and each of
   its threads runs several rows and columns of that in lockstep. What a whole
   row or column loads in an inner loop is staged in shared memory. */
#ifndef HEDDLE_POLICY_TILE_H
#define HEDDLE_POLICY_TILE_H

#include "policy/apply/variant.h"
#include "policy/sequential/lockstep.h"
#include "policy/sequential/plain.h"

/* One of two dimensions. A thread's iterations are HEDDLE_TILE_SIDE apart. */
struct side {
  LLVMValueRef index;       /* of the thread's first iteration; a seed */
  LLVMValueRef start, last; /* the tile's first index, and the loop's last */
  LLVMValueRef thread;      /* its place along the side */
  LLVMValueRef *validity;   /* for each of its iterations */
};

struct tile {
  const struct parallel_loop *parallel;
  struct lockstep lockstep;
  struct side row, column; /* in which the index varies along a row; a column */
};

/* tile.c */

/* The line of a loop that a tile would stage, or 0 if tiles cannot serve. */
unsigned staged_line(const struct parallel_loop *parallel);
void tile_loop(struct variant *variant, const struct parallel_loop *parallel);

/* The index of the thread's iteration NUMBER along SIDE, if it had place
   THREAD. It may lie beyond the loop's end. */
LLVMValueRef build_tile_index(const struct side *side, LLVMValueRef thread,
                              unsigned number);

/* stage.c */

struct list stageable_loads(const struct tile *tile,
                            const struct plain_loop *loop);

/* Returns the new block that holds phis for the lockstep. */
LLVMBasicBlockRef stage_loop(struct variant *variant, struct tile *tile,
                             const struct plain_loop *loop);

#endif
