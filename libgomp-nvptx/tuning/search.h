/* The search for a region's fastest candidate, at one class of sizes. It climbs
   a hill: a rival differs from the best so far in one tunable, and replaces it
   by winning several rounds in a row. A round times each of them once. The
   search is over when every step from the best has failed. */
#ifndef HEDDLE_SEARCH_H
#define HEDDLE_SEARCH_H

#include "image.h"

#include <stdbool.h>

enum side { BEST, RIVAL, SIDES };

/* Plain data, which the cache keeps from one run to the next. */
struct search {
  uint64_t checksum, size_class;
  struct heddle_candidate best; /* zeros for the policy's own */
  struct heddle_candidate rival;
  uint8_t step;     /* that leads to the rival */
  uint8_t failures; /* of steps, since the best last changed */
  uint8_t wins;     /* the rival's */
  uint8_t changes;
  bool is_over;
  /* In nanoseconds, or 0: the policy's own, the best's, and this round's. */
  float own_time, best_time, times[SIDES];
};

/* What a step may go by. */
struct position {
  struct heddle_candidate candidate; /* as it has turned out */
  unsigned tunables;                 /* a mask of those that may change */
  uint32_t variant_count;
  uint32_t registers; /* that its kernel has */
};

unsigned count_steps(uint32_t variant_count);

/* Takes a STEP from POSITION, to *RIVAL. Returns the tunable that has changed,
   or HEDDLE_TUNABLES if that step leads nowhere. */
enum heddle_tunable take_step(const struct position *position, unsigned step,
                              struct heddle_candidate *rival);

/* Goes on to the next step, of so many. */
void drop_rival(struct search *search, unsigned step_count);

enum verdict { LOST, LEADS, WON };

/* Needs: both times. WINS make the rival the best. */
enum verdict end_round(struct search *search, unsigned step_count,
                       unsigned wins);

#endif
