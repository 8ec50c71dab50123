/* A block takes a square of a collapsed loop's last two dimensions, and each of
   its threads runs several rows and columns of that in lockstep. Shared memory
   stages what a whole row or column loads in an inner loop, and the accesses
   that run down the columns. */
#ifndef HEDDLE_POLICY_TILE_H
#define HEDDLE_POLICY_TILE_H

#include "policy/analyse/plain.h"
#include "policy/kernel/variant.h"
#include "policy/sequential/lockstep.h"

enum {
  BOTH_AXES = ALONG_ROW | ALONG_COLUMN,
  TILE_THREADS = HEDDLE_TILE_SIDE * HEDDLE_TILE_SIDE,
  MOST_STAGED_BYTES = 44 * 1024
};

/* One of two dimensions. A thread's RUN iterations are THREADS apart. */
struct side {
  unsigned threads, run;
  LLVMValueRef start, count; /* the tile's first index; the loop's count */
  LLVMValueRef thread;       /* its number along the side */

  /* These vary in the lockstep. */
  LLVMValueRef place; /* in the tile */
  LLVMValueRef own;   /* START + PLACE, which may lie beyond the loop's end */
  LLVMValueRef index; /* OWN, or the last; what the body uses */
};

struct staged_loop {
  struct plain_loop *loop;
  struct list loads;
  unsigned weight; /* of what it repeats for every iteration of the tile */
  uint64_t carried_bytes; /* likewise, from one trip to the next */
};

struct tile {
  const struct parallel_loop *parallel;
  struct lockstep lockstep;
  struct side row, column; /* in which the index varies along a row; a column */

  /* What find_tile learns. */
  struct list forks;      /* branches that iterations may take differently */
  struct set conditional; /* what must not run for the other iterations */
  struct map under_vote;  /* blocks in a fork's arm that has a loop */
  struct list staged;     /* loops */
  struct list accumulators;
  struct map is_accumulator;           /* phis of the header */
  struct list transposed;              /* accesses */
  struct map has_computable_address;   /* accesses; any thread can compute it */
  struct map has_computable_condition; /* likewise */

  /* What tile_loop builds. */
  LLVMValueRef thread;   /* in the block */
  LLVMValueRef is_valid; /* whether the iteration is one of the loop's */
  LLVMValueRef area;     /* shared memory; each use starts with a barrier */
  struct list votes;
  struct map flags; /* by block: those of the nearest vote around it */
};

/* tileable.c */

/* Whether it loads or stores a scalar of 1, 2, 4 or 8 bytes. */
bool moves_a_word(LLVMValueRef access);

/* Whether ACCESS would coalesce along DIMENSION, but not along the last. */
bool runs_along(struct scope *scope, const struct marked_loop *loop,
                LLVMValueRef access, unsigned dimension);

/* Null if tiles cannot serve, or would stage nothing. Changes no code. */
struct tile *find_tile(const struct parallel_loop *parallel);
struct staging_facts facts_of_tile(const struct tile *tile);

/* The same for every thread, and for every iteration of LOOP if there is one.
 */
bool is_fixed(const struct tile *tile, const struct plain_loop *loop,
              LLVMValueRef value);
bool is_induction(const struct plain_loop *loop, LLVMValueRef value);

/* tile.c */

void tile_loop(struct variant *variant, struct tile *tile);

/* Makes COPIES stand for the iteration at PLACE along SIDE. */
void choose_place(struct map *copies, const struct side *side,
                  LLVMValueRef place);

/* A computable VALUE, for the places that COPIES has, in iteration NUMBER of
   LOOP if there is one. */
LLVMValueRef build_for(const struct tile *tile, const struct plain_loop *loop,
                       LLVMValueRef value, LLVMValueRef number,
                       struct map *copies);
LLVMValueRef build_scaled(LLVMValueRef pointer, LLVMValueRef index,
                          uint64_t bytes);

/* accumulators.c */

/* Returns false if iterations pass on anything else. Changes no code. */
bool find_accumulators(struct tile *tile);
/* The first comes before the forks are flattened, and the second between
   replicate and apply_conditions. */
void store_accumulators(const struct tile *tile);
void order_updates(const struct tile *tile);

/* predicate.c */

/* Traces the variation, and finds the forks. Returns false if iterations may
   part in a way that cannot be flattened. */
bool find_forks(struct tile *tile);
bool is_in_arm(LLVMValueRef fork, LLVMValueRef instruction);

/* Needs: is_valid, and a fresh lockstep. Gives that its conditions. */
void flatten_forks(struct variant *variant, struct tile *tile);

/* Whether a vote's FLAGS say that an arm runs for iteration NUMBER of THREAD
   along SIDE. */
LLVMValueRef build_is_needed(const struct tile *tile, LLVMValueRef flags,
                             const struct side *side, LLVMValueRef thread,
                             LLVMValueRef number);

/* Needs: replicated code. */
void cast_votes(const struct tile *tile);

/* stage.c */

uint64_t staged_bytes(const struct tile *tile,
                      const struct staged_loop *staged);
void stage_loop(struct tile *tile, const struct staged_loop *staged);

/* transpose.c */

uint64_t transposed_bytes(const struct tile *tile, LLVMValueRef access);

/* ACCESSES are all in the body that touch memory, in order. */
void stage_transposed(struct tile *tile, const struct list *accesses);

#endif
