/* What selects.c and tables.c share. */
#ifndef HEDDLE_POLICY_DIVERGENCE_BRANCHES_H
#define HEDDLE_POLICY_DIVERGENCE_BRANCHES_H

#include "policy/ir/ir.h"

/* Where all of BLOCK's ways meet again, or null. They go there directly, or
   through ARMS of up to LIMIT instructions that are safe to run anywhere. */
LLVMBasicBlockRef find_arms(LLVMBasicBlockRef block, unsigned limit,
                            struct list *arms);
void hoist_arms(const struct list *arms, LLVMValueRef branch);

/* Bypasses a switch, if its cases are empty and pick few enough variables. */
bool tabulate(LLVMValueRef branch);

#endif
