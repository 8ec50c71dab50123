/* The plans that a region's kernels follow, and what the choice between them at
   each launch goes by. */
#ifndef HEDDLE_POLICY_MENU_H
#define HEDDLE_POLICY_MENU_H

#include "plan.h"
#include "port.h"

#include <stdbool.h>

enum {
  MOST_PLANS = 6,
  USUAL_THREADS = 256,
  WARP = HEDDLE_WARP,
  MOST_THREADS = HEDDLE_MOST_THREADS
};

/* Only uint32_t, so that the link step can store it as an array. */
struct menu {
  uint32_t first_variant; /* the number of its first plan's kernel */
  uint32_t has_teams;
  uint32_t drops_num_teams; /* unless 1 would order the iterations */
  uint32_t has_free_region; /* one takes all the threads that it can */
  uint32_t forced_width;
  uint32_t forced_coarsen;
  uint32_t depth; /* of the outer loop */
  uint32_t reduces;
  uint32_t is_tunable;  /* the program cannot tell how it is launched */
  uint32_t order_shows; /* but for the rounding of reals */
  uint32_t inner_loops; /* that the threads of a team share */
  uint32_t inner_is_collapsed;
  uint32_t inner_contiguous; /* lanes along the inner loop would coalesce */
  uint32_t simd_contiguous;  /* and along a simd loop inside a region */
  /* Instructions in an iteration: of the outer loop, outside the others; of the
     costliest loop within a team; of the costliest simd loop in a region. */
  uint32_t outer_work, inner_work, simd_work;
  uint32_t count;
  struct heddle_plan plans[MOST_PLANS];
};

static inline bool is_flat_menu(const struct menu *menu) {
  return menu->count &&
         menu->plans->scheme == HEDDLE_FLAT; /* as all are then */
}

/* The first, or null. */
static inline const struct heddle_plan *plan_of_kind(const struct menu *menu,
                                                     enum heddle_kind kind) {
  for (uint32_t i = 0; i < menu->count; i++)
    if (menu->plans[i].kind == kind)
      return &menu->plans[i];
  return NULL;
}

enum quantity {
  /* The outer loop's axes come first, as in enum heddle_axis. */
  FLAT_TRIPS = AXES, /* of a loop over teams and threads at once */
  OUTER_TRIPS,       /* of a loop over teams alone */
  INNER_TRIPS,       /* of a loop within a team */
  SIMD_TRIPS,        /* of a loop within a thread */
  PLAIN_TRIPS,       /* of a plain loop that lanes could share */
  OUTER_PLAIN_TRIPS, /* and of one around that */
  THREAD_ARRAYS,     /* bytes of variable size, that one thread has at once */
  TEAM_ARRAYS,       /* and that a team's threads share */
  NUM_THREADS,
  THREAD_LIMIT,
  NUM_TEAMS,
  QUANTITIES
};

/* The largest value of each quantity, as far as the host can tell. It is 0 if
   the nest has no such thing. */
struct sizes {
  uint64_t values[QUANTITIES];
  bool unknown[QUANTITIES];
  /* Where inner loops' lengths depend on data: their sum, going by the arrays
     that they walk through. It is 0 if nothing tells. */
  uint64_t total_trips;
  uint64_t bin_bytes; /* of one copy of the binned arrays, for certain */
};

void heddle_choose(const struct menu *menu, const struct sizes *sizes,
                   const struct heddle_request *request,
                   struct heddle_geometry *geometry);

/* rooms.c. A block has TEAMS teams. It may shrink the grid. */
void heddle_size_rooms(const struct heddle_plan *plan,
                       const struct sizes *sizes,
                       const struct heddle_request *request,
                       struct heddle_geometry *geometry, uint64_t teams);

/* rooms.c. Adds the bins to a finished geometry. It may shrink the grid. */
void heddle_size_bins(const struct heddle_plan *plan, const struct sizes *sizes,
                      const struct heddle_request *request,
                      struct heddle_geometry *geometry);

#endif
