/* What the run-time library, the link step and "heddle tune" share about the
   ways to launch a region. docs/tuning.md has the file's format. */
#ifndef HEDDLE_CANDIDATES_H
#define HEDDLE_CANDIDATES_H

#include "image.h"

#include <inttypes.h>
#include <stdio.h>

#define HEDDLE_TUNING_HEADING "heddle tuning "
#define HEDDLE_TUNING_VERSION 1

static const char *const heddle_tunable_names[HEDDLE_TUNABLES] = {
    [HEDDLE_TUNE_PLAN] = "plan",          [HEDDLE_TUNE_WIDTH] = "width",
    [HEDDLE_TUNE_THREADS] = "threads",    [HEDDLE_TUNE_ROW] = "row",
    [HEDDLE_TUNE_SHUT] = "no-windows",    [HEDDLE_TUNE_REVERSE] = "reverse",
    [HEDDLE_TUNE_REGISTERS] = "registers"};

/* Such as "plan=2 width=8". */
struct heddle_candidate_text {
  char text[sizeof " no-windows=65535" * HEDDLE_TUNABLES];
};

static inline struct heddle_candidate_text
heddle_candidate_text(const struct heddle_candidate *candidate) {
  struct heddle_candidate_text out = {""};
  for (size_t i = 0, end = 0; i < HEDDLE_TUNABLES; i++)
    if (candidate->values[i])
      end += snprintf(out.text + end, sizeof out.text - end, "%s%s=%u",
                      end ? " " : "", heddle_tunable_names[i],
                      candidate->values[i]);
  return out;
}

#endif
