/* What the libgomp plugin may assume of a region. */
#ifndef HEDDLE_POLICY_TRAITS_H
#define HEDDLE_POLICY_TRAITS_H

#include "policy/ir/ir.h"

/* Each enum heddle_trait that holds, but for HEDDLE_READS_SLOTS. */
uint32_t traits_of(LLVMValueRef region);

#endif
