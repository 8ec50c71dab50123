/* What follows if the arrays behind a region's slots do not overlap. */
#ifndef HEDDLE_POLICY_APART_H
#define HEDDLE_POLICY_APART_H

#include "policy/analyse/scope.h"
#include "policy/launch/arrays.h"

/* Whether, within BLOCKS, a load can follow a store to another array. */
bool has_waiting_load(struct scope *root, const struct list *blocks);

/* Tells LLVM and are_apart that ROOT's arrays do not overlap, and returns them.
   The count is 0 if a write cannot be traced to one. */
struct arrays assume_apart(struct scope *root);
bool are_apart(LLVMValueRef access, LLVMValueRef other);

#endif
