/* What the files of the launch's choice share. They are linked into users'
   programs. A kernel is right for any grid unless its counts are exact, so a
   wrong estimate costs only time. docs/internals/schemes.md and
   docs/internals/loops.md explain the main constants. */
#ifndef HEDDLE_POLICY_CHOICE_H
#define HEDDLE_POLICY_CHOICE_H

#include "arithmetic.h"
#include "policy/launch/menu.h"

enum {
  FILLING_THREADS = 1024, /* on each multiprocessor, to hide latency */
  TRIPS_PER_LANE = 8,
  MOST_FAR_BYTES = 1 << 30,
  MOST_BLOCKS = 0x7fffffff,
};

struct choice {
  const struct menu *menu;
  const struct sizes *sizes;
  const struct heddle_request *request;
  struct heddle_geometry *geometry;
  const struct heddle_plan *plan;
  const uint16_t *wanted; /* a candidate's values; all 0 for the policy's own */
};

/* Then a placer asks only whether its plan is legal, and not far too slow. */
static inline bool is_wanted(const struct choice *choice) {
  return choice->wanted[HEDDLE_TUNE_PLAN];
}

/* Returns the wanted value, or else USUAL, and notes it in the geometry. It is
   a power of two from LEAST to MOST. */
uint64_t heddle_tune(struct choice *choice, enum heddle_tunable tunable,
                     uint64_t usual, uint64_t least, uint64_t most);

static inline uint64_t power_below(uint64_t value) {
  return (uint64_t)1 << (63 - __builtin_clzll(value | 1));
}

static inline uint64_t power_above(uint64_t value) {
  return value <= 1 ? 1 : power_below(smaller(value, INT64_MAX) - 1) * 2;
}

static inline bool is_unknown(const struct choice *choice,
                              enum quantity quantity) {
  return choice->sizes->unknown[quantity];
}

static inline uint64_t value_of(const struct choice *choice,
                                unsigned quantity) {
  return choice->sizes->values[quantity];
}

static inline uint64_t filling_threads(const struct choice *choice) {
  return (uint64_t)choice->request->multiprocessors * FILLING_THREADS;
}

static inline uint64_t resident_blocks(const struct choice *choice) {
  const struct heddle_geometry *geometry = choice->geometry;
  return choice->request->resident_blocks(
      choice->request, geometry->variant,
      geometry->block[0] * geometry->block[1] * geometry->block[2],
      geometry->shared_bytes);
}

/* grid.c */

/* 0 without the clause, or if the host cannot tell. */
uint64_t heddle_clause(const struct choice *choice, enum quantity quantity);

uint64_t heddle_trips_per_lane(uint64_t work);
/* The lanes that each of ROWS loops should have, with LENGTH trips of WORK. */
uint64_t heddle_width_for(const struct choice *choice, uint64_t rows,
                          uint64_t length, uint64_t work, bool is_contiguous,
                          uint64_t most);
uint64_t heddle_simd_lanes(const struct choice *choice, uint64_t threads);

/* How many teams of THREADS to provide, or 0 for "many". */
uint64_t heddle_teams_needed(const struct choice *choice, uint64_t threads);
void heddle_set_block(struct choice *choice, uint64_t width, uint64_t teams);
/* BLOCKS is 0 for "many". */
void heddle_set_grid(struct choice *choice, uint64_t blocks);

/* One for each kind of plan, in flat.c and teams.c. It fills in the geometry
   for the choice's plan, or returns false if another plan suits the sizes
   better. */
bool heddle_place_staged(struct choice *choice);
bool heddle_place_on_lanes(struct choice *choice);
bool heddle_place_in_boxes(struct choice *choice);
bool heddle_place_jammed(struct choice *choice);
bool heddle_place_in_line(struct choice *choice);
bool heddle_place_exact(struct choice *choice);
bool heddle_place_one_team(struct choice *choice);
bool heddle_place_helped_teams(struct choice *choice);
bool heddle_place_lone_teams(struct choice *choice);

#endif
