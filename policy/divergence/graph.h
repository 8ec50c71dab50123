/* Cycles of blocks and of calls, and the edits that this folder shares. */
#ifndef HEDDLE_POLICY_DIVERGENCE_GRAPH_H
#define HEDDLE_POLICY_DIVERGENCE_GRAPH_H

#include "policy/ir/ir.h"

/* Goes straight to JOIN, with VALUES for its phis. BRANCH and its arms stay,
   unreachable, for simplifycfg to remove. */
void bypass_branch(LLVMValueRef branch, LLVMBasicBlockRef join,
                   LLVMValueRef *values);

/* The blocks on the cycles through BLOCK. */
struct set cycles_through(LLVMBasicBlockRef block);

/* The functions on the cycles of direct calls through FUNCTION. */
struct set group_of(LLVMValueRef function);

/* FUNCTION's calls of the members of GROUP. */
struct list calls_into(const struct set *group, LLVMValueRef function);

/* Whether a level can make two calls, or choose between two. If not, a warp's
   lanes go down together. */
bool branches(const struct set *group);

/* Whether INSTRUCTION is one of CALLS, or leads to one past none of STOPS. */
bool leads_to(LLVMValueRef instruction, const struct list *calls,
              const struct list *stops);

/* Leaves the builder in a new block, at a place in FUNCTION. */
LLVMBasicBlockRef start_block(LLVMValueRef function);

/* Removes BLOCK's terminator, and leaves the builder where that was. */
void reopen(LLVMBasicBlockRef block);

/* A slot is an alloca that is only loaded and stored whole. */
LLVMValueRef load_slot(LLVMValueRef slot);
void store_slot(LLVMValueRef slot, LLVMValueRef value);

#endif
