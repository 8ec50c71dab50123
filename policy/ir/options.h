/* The flags that steer the policy. The driver has validated their values. */
#ifndef HEDDLE_POLICY_OPTIONS_H
#define HEDDLE_POLICY_OPTIONS_H

#include "plan.h"

#include <stdbool.h>

enum recursion { AUTOMATIC_RECURSION, NATIVE_RECURSION, EXPLICIT_RECURSION };

/* Where regions differ, the later of these holds for the program. */
enum partition { BALANCED_PARTS, MOST_PARTS, ONE_PART };

/* Zeros leave everything to the policy. */
struct options {
  bool forces_scheme;
  enum heddle_scheme scheme;
  uint32_t width;
  uint32_t coarsen;
  enum recursion recursion;
  uint32_t select_limit;
  enum partition partition;
  bool remarks;
  bool debug;
  bool jit;
  bool lazy;
};

/* How the whole link is made. Either keeps the code as it was written. */
extern struct modes {
  bool is_checked;      /* -fheddle-check */
  bool keeps_variables; /* for a debugger */
} modes;

static inline bool is_checked(void) { return modes.is_checked; }
static inline bool keeps_variables(void) { return modes.keeps_variables; }

/* Ignores a flag that does not concern the policy. */
void read_option(struct options *options, const char *flag);

const char *scheme_name(enum heddle_scheme scheme);

#endif
