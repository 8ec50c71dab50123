/* The launch's choice among the kernels of a flat region. */
#ifndef HEDDLE_POLICY_CHOOSE_H
#define HEDDLE_POLICY_CHOOSE_H

#include "policy/decide/menu.h"

struct flat_choice {
  const struct heddle_plan *plan;
  uint32_t lanes; /* for plain loops, or 0 */
  uint64_t tiles; /* staged ones, or 0 */
};

/* FILLING threads keep the device busy, and TEAMS is the clause's value or 0.
   The plan is never one of a 3-D grid. */
struct flat_choice heddle_choose_flat(const struct menu *menu,
                                      const struct sizes *sizes,
                                      uint64_t filling, uint64_t teams);

#endif
