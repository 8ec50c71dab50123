/* Programs often leave out the taskwait before a construct that uses what a
   region with nowait makes, since other compilers let them. These tell when to
   wait in its place. */
#ifndef HEDDLE_HAZARDS_H
#define HEDDLE_HAZARDS_H

#include "libgomp-nvptx/construct.h"

/* Whether they map the same data on one device, and one may change it. */
bool is_hazard(const struct construct *first, const struct construct *second);

/* If so, waiting for it unasked could be a deadlock. */
bool may_wait_for_others(const struct construct *construct);

#endif
