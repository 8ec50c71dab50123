/* Loops that the program leaves sequential, inside a flat loop.
   docs/internals/loops.md says what is done to them, and when. */
#ifndef HEDDLE_POLICY_SEQUENTIAL_H
#define HEDDLE_POLICY_SEQUENTIAL_H

#include "policy/analyse/apart.h"
#include "policy/analyse/plain.h"
#include "policy/ir/options.h"
#include "policy/kernel/variant.h"

/* study.c */

/* What the host computes before a launch. */
struct study {
  struct scope *scope; /* a copy of the body */
  struct list lengths; /* in it, of the loops that lanes could share */
  struct list outer_lengths;
  struct list sweeps; /* that those make */
};

/* Whether BODY, the nest's only one, is a loop that spans the grid. */
bool is_flat_loop(const struct scope *body, const struct nest *nest);

/* Gives: nest->plain. Leaves hints and tags in ROOT's code. */
struct study study_plain_loops(struct scope *root, struct nest *nest,
                               const struct options *options);

/* Does what the plan asks to the variant's code, which must be fresh, or notes
   it in variant->spreads. */
void reshape_plain_loops(struct variant *variant);

/* spread.c: comes after the body is gated. */
void spread_loops(struct variant *variant);

#endif
