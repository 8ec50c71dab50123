#include "libgomp-nvptx/tuning/search.h"

enum { MOST_CHANGES = 8 };

/* A smaller gain may be noise. */
static const float winning_share = 0.98F;

/* Those that risk least come first. Every plan follows, as a step of its own.
 */
static const struct step {
  enum heddle_tunable tunable;
  enum { TOGGLE, DOUBLE, HALVE, ONE_LESS, TWO_LESS } change;
} steps[] = {
    {HEDDLE_TUNE_REVERSE, TOGGLE},     {HEDDLE_TUNE_WIDTH, DOUBLE},
    {HEDDLE_TUNE_WIDTH, HALVE},        {HEDDLE_TUNE_ROW, DOUBLE},
    {HEDDLE_TUNE_ROW, HALVE},          {HEDDLE_TUNE_THREADS, HALVE},
    {HEDDLE_TUNE_THREADS, DOUBLE},     {HEDDLE_TUNE_REGISTERS, ONE_LESS},
    {HEDDLE_TUNE_REGISTERS, TWO_LESS}, {HEDDLE_TUNE_SHUT, TOGGLE}};

enum { FIXED_STEPS = sizeof steps / sizeof *steps };

unsigned count_steps(uint32_t variant_count) {
  return FIXED_STEPS + variant_count;
}

/* Under each of these limits, more warps fit on a multiprocessor. Returns 0
   beyond the last. */
static uint16_t limit_below(uint32_t registers) {
  static const uint16_t limits[] = {168, 128, 96, 80, 64, 48, 40, 32};
  for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
    if (limits[i] < registers)
      return limits[i];
  return 0;
}

enum heddle_tunable take_step(const struct position *position, unsigned step,
                              struct heddle_candidate *rival) {
  const uint16_t *old = position->candidate.values;
  enum heddle_tunable tunable =
      step < FIXED_STEPS ? steps[step].tunable : HEDDLE_TUNE_PLAN;
  *rival = position->candidate;
  uint16_t *value = &rival->values[tunable];
  if (tunable == HEDDLE_TUNE_PLAN)
    *rival = (struct heddle_candidate){
        {[HEDDLE_TUNE_PLAN] = step - FIXED_STEPS + 1,
         [HEDDLE_TUNE_REVERSE] = old[HEDDLE_TUNE_REVERSE]}};
  else if (steps[step].change == TOGGLE)
    *value = !*value;
  else if (steps[step].change == DOUBLE)
    *value *= 2;
  else if (steps[step].change == HALVE)
    *value /= 2;
  else if (steps[step].change == ONE_LESS)
    *value = limit_below(position->registers);
  else
    *value = limit_below(limit_below(position->registers));
  bool is_valid = position->tunables >> tunable & 1 && *value != old[tunable] &&
                  (*value || steps[step].change == TOGGLE);
  return is_valid ? tunable : HEDDLE_TUNABLES;
}

void drop_rival(struct search *search, unsigned step_count) {
  search->wins = 0;
  search->times[BEST] = search->times[RIVAL] = 0;
  search->step = (search->step + 1) % step_count;
  search->is_over = ++search->failures >= step_count;
}

enum verdict end_round(struct search *search, unsigned step_count,
                       unsigned wins) {
  float rivals = search->times[RIVAL];
  /* The work may have grown or shrunk. */
  search->own_time *= search->times[BEST] / search->best_time;
  search->best_time = search->times[BEST];
  if (rivals > search->best_time * winning_share) {
    drop_rival(search, step_count);
    return LOST;
  }
  search->times[BEST] = search->times[RIVAL] = 0;
  if (++search->wins < wins)
    return LEADS;
  /* The same step is tried again, since what has helped may help more. */
  search->best = search->rival;
  search->best_time = rivals;
  search->wins = search->failures = 0;
  search->is_over = ++search->changes == MOST_CHANGES;
  return WON;
}
