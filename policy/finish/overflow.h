/* Stack overflow as an error that says where, and which setting to raise. */
#ifndef HEDDLE_POLICY_OVERFLOW_H
#define HEDDLE_POLICY_OVERFLOW_H

#include "policy/ir/ir.h"

bool has_dynamic_alloca(LLVMValueRef function);
uint64_t frame_size(LLVMValueRef function); /* of its static allocas */

/* Keeps FUNCTION's name and line for the message, past the debug information.
 */
void note_place(LLVMValueRef function);
void copy_place(LLVMValueRef to, LLVMValueRef from);

/* Before the runtime is added: keeps the parts of it that guard_stacks needs.
 */
void reserve_stack_routines(void);

/* Needs: final IR. Gives: a check for room at each recursive call and each
   dynamic alloca, and the calls surveyed. */
void guard_stacks(void);

/* Lets KERNEL use OMP_STACKSIZE_DEV, its functions' variables and EXTRA_BYTES.
   Returns what it needs beyond the first. */
uint64_t size_stack_of(LLVMValueRef kernel, uint64_t extra_bytes);

void inline_guards(void);

#endif
