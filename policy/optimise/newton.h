/* Correctly rounded square roots and quotients of ordinary floats and doubles,
   without a branch. For NVPTX only. */
#ifndef HEDDLE_POLICY_NEWTON_H
#define HEDDLE_POLICY_NEWTON_H

#include "policy/ir/ir.h"

bool is_double(LLVMValueRef value);

/* The root of an ordinary radicand is an ordinary operand of a quotient. */
LLVMValueRef build_is_ordinary_radicand(LLVMValueRef x);
LLVMValueRef build_is_ordinary_operand(LLVMValueRef x);

LLVMValueRef build_root(LLVMValueRef x);
LLVMValueRef build_quotient(LLVMValueRef dividend, LLVMValueRef divisor);

#endif
