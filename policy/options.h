/* The flags that steer the policy. The driver has validated their values. */
#ifndef HEDDLE_POLICY_OPTIONS_H
#define HEDDLE_POLICY_OPTIONS_H

#include "plan.h"

#include <stdbool.h>

enum recursion { AUTOMATIC_RECURSION, NATIVE_RECURSION, EXPLICIT_RECURSION };

/* Zeros leave everything to the policy. */
struct options {
  bool forces_scheme;
  enum heddle_scheme scheme;
  uint32_t width;
  uint32_t coarsen;
  enum recursion recursion;
  uint32_t select_limit;
  bool remarks;
  bool debug;
  bool jit;
};

/* Ignores a flag that does not concern the policy. */
void read_option(struct options *options, const char *flag);

const char *scheme_name(enum heddle_scheme scheme);

#endif
