/* From a region's IR to the description of its nest. */
#ifndef HEDDLE_POLICY_ANALYSE_H
#define HEDDLE_POLICY_ANALYSE_H

#include "policy/analyse/scope.h"

struct nest *analyse(struct scope *root);

/* Its parts follow. relax_clauses needs what the nest observes, and forgets the
   clauses that make no difference to it. */
void read_clauses(struct nest *nest, struct scope *root);
void relax_clauses(struct nest *nest, const struct scope *root);

/* Lists the loops, their accesses and the reductions. */
void list_loops(struct nest *nest, struct scope *root);

#endif
