/* A region's arguments, as kernel parameters in place of libgomp's array. */
#ifndef HEDDLE_POLICY_INPUTS_H
#define HEDDLE_POLICY_INPUTS_H

#include "image.h"
#include "policy/analyse/scope.h"

struct inputs {
  unsigned slot_count;
  bool reads_slots;
  uint8_t *slot_uses;
  unsigned count;
  struct heddle_input *inputs;
};

/* Returns a function in place of the root's, with one more parameter for each
   input. The scopes are spent. */
LLVMValueRef take_inputs(struct scope *root, const struct nest *nest,
                         struct inputs *inputs);

#endif
