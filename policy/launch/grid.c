/* Widths, blocks and grids, for any kind of plan. */
#include "policy/launch/choice.h"

enum {
  REREAD_TRIPS = 15,   /* for each lane */
  WORK_PER_LANE = 512, /* instructions */
  BLOCK_WIDE_TRIPS = 1024,
  GUESSED_LANES = 8,
  GUESSED_WAVES = 8,
  TURN_THREADS = 12 * USUAL_THREADS, /* whole waves of 1 to 4 blocks, or 6 */
  MOST_HEAP_USERS = 32768,
};

uint64_t heddle_clause(const struct choice *choice, enum quantity quantity) {
  int64_t evaluated = quantity == NUM_TEAMS ? choice->request->num_teams
                                            : choice->request->thread_limit;
  /* GCC asks for one team where there is no teams construct. */
  if (quantity == NUM_TEAMS && !choice->menu->has_teams)
    return 0;
  uint64_t value =
      is_unknown(choice, quantity) ? 0 : value_of(choice, quantity);
  if (quantity == NUM_TEAMS && choice->menu->drops_num_teams)
    return value == 1 && !choice->plan->ignores_order;
  bool is_certain = quantity == NUM_TEAMS ? choice->plan->exact_grid
                                          : choice->plan->fits_regions;
  if (evaluated <= 0)
    return value;
  return is_certain && value ? smaller(value, evaluated) : (uint64_t)evaluated;
}

/* A lane takes several light iterations, so that their loads overlap and they
   pay for the loop's start. One heavy iteration does that alone. */
uint64_t heddle_trips_per_lane(uint64_t work) {
  return power_below(smaller(TRIPS_PER_LANE, WORK_PER_LANE / larger(work, 1)));
}

uint64_t heddle_width_for(const struct choice *choice, uint64_t rows,
                          uint64_t length, uint64_t work, bool is_contiguous,
                          uint64_t most) {
  uint64_t share = heddle_trips_per_lane(work);
  uint64_t width = is_contiguous ? power_below(length / share) : 1;
  /* Beyond a warp, teams pay for barriers, and most of all for reductions. */
  if (choice->menu->reduces || length < BLOCK_WIDE_TRIPS)
    width = smaller(width, WARP);
  /* But the fewer the teams, the likelier that what one loop has loaded is
     still in the cache for the next. */
  if (choice->menu->inner_loops > 1 && is_contiguous)
    width = larger(width, power_below(length / REREAD_TRIPS));
  width = smaller(width, USUAL_THREADS);
  /* Every lane repeats the code around the loop. */
  uint64_t around = choice->menu->outer_work;
  while (width > 1 && around > WORK_PER_LANE &&
         around * width / larger(work, 1) > length)
    width /= 2;
  /* An idle device can afford threads that have less than a share each. */
  uint64_t filling = filling_threads(choice);
  while (width < length && width < most &&
         rows < (length / width >= share ? 2 * filling : filling / 4) / width)
    width *= 2;
  return smaller(width, most);
}

uint64_t heddle_simd_lanes(const struct choice *choice, uint64_t threads) {
  const struct menu *menu = choice->menu;
  if (!choice->plan->lanes)
    return 1;
  if (menu->forced_width && choice->plan->scheme == HEDDLE_FLAT)
    return smaller(menu->forced_width, WARP);
  uint64_t length = is_unknown(choice, SIMD_TRIPS)
                        ? (uint64_t)GUESSED_LANES * TRIPS_PER_LANE
                        : value_of(choice, SIMD_TRIPS);
  return heddle_width_for(choice, threads, length, menu->simd_work,
                          menu->simd_contiguous, WARP);
}

void heddle_set_block(struct choice *choice, uint64_t width, uint64_t teams) {
  struct heddle_geometry *geometry = choice->geometry;
  geometry->variant =
      choice->menu->first_variant + (choice->plan - choice->menu->plans);
  geometry->team_width = width;
  geometry->block[0] = width * teams;
  geometry->shared_bytes = heddle_near_layout(choice->plan, teams).end;
  geometry->settings[HEDDLE_SETTING_SHAPE] = width;
}

/* A heavy reduction can afford more blocks than fit at once. They even out its
   work, and its order is then the same under any limit on its registers. */
static bool takes_turns(const struct choice *choice) {
  const struct heddle_plan *plan = choice->plan;
  return plan->scheme == HEDDLE_FLAT && !plan->far_bytes && !plan->bins &&
         !plan->is_resident && !plan->gathered_count &&
         choice->menu->outer_work >= WORK_PER_LANE;
}

/* Blocks that leave something behind are kept few. */
void heddle_set_grid(struct choice *choice, uint64_t blocks) {
  const struct heddle_plan *plan = choice->plan;
  struct heddle_geometry *geometry = choice->geometry;
  uint64_t most = MOST_BLOCKS / geometry->block[0];
  if (heddle_covers_work(plan) && blocks)
    most = MOST_BLOCKS;
  else if (plan->finish_bytes && takes_turns(choice))
    most = (uint64_t)choice->request->multiprocessors * TURN_THREADS /
           geometry->block[0];
  else if (plan->finish_bytes || plan->far_bytes || plan->is_resident)
    most = resident_blocks(choice);
  else if (!blocks) /* Teams with no loop to share out should just fill it. */
    most = resident_blocks(choice) * (choice->menu->depth ? GUESSED_WAVES : 1);
  if (plan->far_bytes)
    most = smaller(most, larger(MOST_FAR_BYTES / plan->far_bytes /
                                    (geometry->block[0] / geometry->team_width),
                                1));
  /* The more iterations a thread has, the more its warp's lanes even out. */
  if (plan->refills)
    most = smaller(smaller(most, resident_blocks(choice)),
                   divide_up(filling_threads(choice), geometry->block[0]));
  if (plan->uses_heap ||
      (plan->shares_arrays && is_unknown(choice, TEAM_ARRAYS)))
    most = smaller(most, divide_up(MOST_HEAP_USERS, geometry->block[0]));
  geometry->grid[0] = blocks ? smaller(blocks, most) : most;
  /* The threads of one team must run, whatever else shares the GPU. */
  if (plan->is_resident && !choice->menu->has_teams && geometry->grid[0] > 1) {
    geometry->cooperative = choice->request->can_cooperate;
    if (!geometry->cooperative)
      geometry->grid[0] = 1;
  }
}

uint64_t heddle_teams_needed(const struct choice *choice, uint64_t threads) {
  const struct heddle_plan *plan = choice->plan;
  uint64_t asked = heddle_clause(choice, NUM_TEAMS);
  if (!choice->menu->has_teams && plan->scheme != HEDDLE_FLAT)
    return 1;
  if (is_unknown(choice, FLAT_TRIPS) || is_unknown(choice, OUTER_TRIPS))
    return asked;
  if (!choice->menu->depth)
    return asked               ? asked
           : plan->has_no_fork ? choice->request->multiprocessors
                               : 0;
  uint64_t teams =
      larger(divide_up(value_of(choice, FLAT_TRIPS), threads * plan->coarsen),
             divide_up(value_of(choice, OUTER_TRIPS), plan->coarsen));
  return larger(asked ? smaller(asked, teams) : teams, 1);
}
