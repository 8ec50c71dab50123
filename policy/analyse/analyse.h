/* From a region's IR to the description of its nest. */
#ifndef HEDDLE_POLICY_ANALYSE_H
#define HEDDLE_POLICY_ANALYSE_H

#include "policy/analyse/scope.h"

struct nest *analyse(struct scope *root);

/* The part of it that lists the loops, their accesses and the reductions. */
void list_loops(struct nest *nest, struct scope *root);

#endif
