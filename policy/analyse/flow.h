/* Which blocks of a function must run before, or after, which. */
#ifndef HEDDLE_POLICY_FLOW_H
#define HEDDLE_POLICY_FLOW_H

#include "policy/ir/ir.h"

/* It holds until a branch changes. */
struct flow {
  struct list blocks; /* each after those that dominate it */
  struct map places;  /* by block */
};

struct flow flow_of(LLVMValueRef function);

/* A block dominates and post-dominates itself. */
bool block_dominates(const struct flow *flow, LLVMBasicBlockRef first,
                     LLVMBasicBlockRef second);
bool block_post_dominates(const struct flow *flow, LLVMBasicBlockRef second,
                          LLVMBasicBlockRef first);
LLVMBasicBlockRef common_dominator(const struct flow *flow,
                                   LLVMBasicBlockRef one,
                                   LLVMBasicBlockRef other);

/* Whether SECOND comes after the conditional code that holds FIRST, and so is
   not an alternative to it. */
bool comes_after(const struct flow *flow, LLVMBasicBlockRef second,
                 LLVMBasicBlockRef first);

/* The header of the innermost loop around BLOCK, or null. */
LLVMBasicBlockRef loop_around(const struct flow *flow, LLVMBasicBlockRef block);

/* Whether the innermost loop around OUTER, if any, holds INNER too. */
bool is_as_deep(const struct flow *flow, LLVMBasicBlockRef inner,
                LLVMBasicBlockRef outer);

#endif
