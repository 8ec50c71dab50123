/* Shared memory that a kernel's plan leaves unused, for the passes that come
   after LLVM's optimiser. */
#ifndef HEDDLE_POLICY_SPARE_H
#define HEDDLE_POLICY_SPARE_H

#include "policy/ir/ir.h"

/* The most threads in a block of KERNEL, or 0 if it has no memory to spare. */
uint32_t threads_sharing(LLVMValueRef kernel);

/* Builds, at the kernel's start, the address of BYTES that belong to a thread,
   or to its warp. Returns null if there is no room. */
LLVMValueRef take_spare_memory(LLVMValueRef kernel, uint64_t bytes,
                               bool is_for_warp);

#endif
