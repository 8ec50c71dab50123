/* The policy's launch-time half: picks a plan and a grid from the sizes. */
#include "policy/launch/choice.h"

static bool (*const placers[HEDDLE_KINDS])(struct choice *) = {
    [HEDDLE_EXACT] = heddle_place_exact,
    [HEDDLE_LARGE_STAGED] = heddle_place_staged,
    [HEDDLE_STAGED] = heddle_place_staged,
    [HEDDLE_ON_LANES] = heddle_place_on_lanes,
    [HEDDLE_ON_OUTER_LANES] = heddle_place_on_lanes,
    [HEDDLE_JAMMED_COLUMNS] = heddle_place_in_boxes,
    [HEDDLE_JAMMED] = heddle_place_jammed,
    [HEDDLE_IN_BOXES] = heddle_place_in_boxes,
    [HEDDLE_IN_LINE] = heddle_place_in_line,
    [HEDDLE_ONE_TEAM] = heddle_place_one_team,
    [HEDDLE_HELPED_TEAMS] = heddle_place_helped_teams,
    [HEDDLE_LONE_TEAMS] = heddle_place_lone_teams};

uint64_t heddle_tune(struct choice *choice, enum heddle_tunable tunable,
                     uint64_t usual, uint64_t least, uint64_t most) {
  uint64_t wanted = choice->wanted[tunable];
  uint64_t value = wanted >= least && wanted <= most && is_power_of_two(wanted)
                       ? wanted
                       : usual;
  choice->geometry->tunables |= 1 << tunable;
  choice->geometry->candidate.values[tunable] = value;
  return value;
}

static bool place_as(struct choice *choice, enum heddle_kind kind) {
  const struct menu *menu = choice->menu;
  for (choice->plan = menu->plans; choice->plan < menu->plans + menu->count;
       choice->plan++) {
    if (choice->plan->kind != kind)
      continue;
    *choice->geometry =
        (struct heddle_geometry){.grid = {1, 1, 1}, .block = {1, 1, 1}};
    if (placers[kind](choice))
      return true;
  }
  return false;
}

/* Among the plans of one kind, the width decides. Every menu has a plan for any
   sizes. */
static const struct heddle_plan *place(struct choice *choice) {
  static const struct heddle_candidate own;
  const struct menu *menu = choice->menu;
  uint32_t wanted = choice->wanted[HEDDLE_TUNE_PLAN] - 1 - menu->first_variant;
  if (menu->is_tunable && wanted < menu->count &&
      place_as(choice, menu->plans[wanted].kind))
    return choice->plan;
  choice->wanted = own.values;
  for (uint32_t kind = 0; kind < HEDDLE_KINDS; kind++)
    if (place_as(choice, kind))
      return choice->plan;
  __builtin_trap();
}

static uint64_t bits_in(uint64_t value) {
  return value ? 64 - __builtin_clzll(value) : 0;
}

/* A byte each for the version, and for the lengths in bits of some counts. */
static uint64_t size_class(const struct menu *menu, const struct sizes *sizes) {
  const uint64_t *values = sizes->values;
  uint64_t counts[] = {larger(values[FLAT_TRIPS], values[OUTER_TRIPS]),
                       values[INNER],
                       larger(values[INNER_TRIPS], values[SIMD_TRIPS]),
                       values[PLAIN_TRIPS], sizes->total_trips};
  uint64_t class = menu->first_variant;
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
    class = class << 8 | bits_in(counts[i]);
  return class;
}

static void describe_tuning(const struct choice *choice) {
  const struct heddle_plan *plan = choice->plan;
  struct heddle_geometry *geometry = choice->geometry;
  bool keeps_to_grid = !heddle_has_queue(plan) && !plan->is_resident;
  geometry->candidate.values[HEDDLE_TUNE_PLAN] = geometry->variant + 1;
  geometry->size_class = size_class(choice->menu, choice->sizes);
  geometry->exact_tunables = plan->may_reverse << HEDDLE_TUNE_REVERSE |
                             (keeps_to_grid && !plan->most_registers)
                                 << HEDDLE_TUNE_REGISTERS;
  geometry->tunables |= geometry->exact_tunables | 1 << HEDDLE_TUNE_PLAN;
  /* Clauses and settings for the teams are obeyed as they stand. */
  if (heddle_clause(choice, NUM_TEAMS))
    geometry->tunables = geometry->exact_tunables;
  if (!choice->menu->order_shows)
    geometry->exact_tunables = geometry->tunables;
  if (!choice->menu->is_tunable)
    geometry->exact_tunables = geometry->tunables = 0;
}

void heddle_choose(const struct menu *menu, const struct sizes *sizes,
                   const struct heddle_request *request,
                   struct heddle_geometry *geometry) {
  struct choice choice = {menu,     sizes, request,
                          geometry, NULL,  request->candidate.values};
  const struct heddle_plan *plan = place(&choice);
  describe_tuning(&choice);
  uint64_t teams = plan->span >= HEDDLE_SPAN_BLOCK
                       ? 1
                       : geometry->block[0] / larger(geometry->team_width, 1);
  if (plan->has_arrays)
    heddle_size_rooms(plan, sizes, request, geometry, teams);
  uint64_t *settings = geometry->settings;
  uint64_t blocks =
      (uint64_t)geometry->grid[0] * geometry->grid[1] * geometry->grid[2];
  uint64_t places = plan->span == HEDDLE_SPAN_GRID ? 1 : blocks * teams;
  uint64_t end = heddle_far_layout(plan, blocks, places).end +
                 places * settings[HEDDLE_SETTING_TEAM_ROOM];
  if (settings[HEDDLE_SETTING_THREAD_ROOMS_AT]) {
    settings[HEDDLE_SETTING_THREAD_ROOMS_AT] = end;
    end += blocks * geometry->block[0] * settings[HEDDLE_SETTING_THREAD_ROOM];
  }
  geometry->scratch_bytes = end - HEDDLE_COUNTER_BYTES;
  if (plan->bins)
    heddle_size_bins(plan, sizes, request, geometry);
}
