/* Single precision under -ffast-math, by the GPU's approximate instructions. */
#include "policy/finish/finish.h"

static bool may_approximate(LLVMValueRef value) {
  return LLVMIsAInstruction(value) &&
         LLVMTypeOf(value) == LLVMFloatTypeInContext(ir.context) &&
         LLVMCanValueUseFastMathFlags(value) &&
         LLVMGetFastMathFlags(value) & LLVMFastMathApproxFunc;
}

static void approximate_function(const char *name, unsigned argument_count) {
  LLVMTypeRef real = LLVMFloatTypeInContext(ir.context);
  LLVMTypeRef type = LLVMFunctionType(real, (LLVMTypeRef[]){real, real},
                                      argument_count, false);
  struct list calls = calls_to(name, NULL);
  FOR_EACH (LLVMValueRef, call, calls)
    if (may_approximate(call) && LLVMIsDeclaration(callee_of(call)) &&
        LLVMGetCalledFunctionType(call) == type)
      LLVMSetOperand(call, argument_count,
                     declare_function(text("heddle_fast_%s", name), type));
}

void approximate_functions(void) {
  static const char *const unary[] = {"expf",  "exp2f",  "exp10f", "logf",
                                      "log2f", "log10f", "sinf",   "cosf"};
  for (size_t i = 0; i < LENGTH(unary); i++)
    approximate_function(unary[i], 1);
  approximate_function("powf", 2);
}

static LLVMValueRef build_flushing(const char *operation, LLVMValueRef x) {
  return build_intrinsic(text("llvm.nvvm.%s.approx.ftz.f", operation), NULL, &x,
                         1);
}

static bool is_approximate_root(LLVMValueRef value) {
  return may_approximate(value) && is_call_to_family(value, "llvm.sqrt.");
}

static void approximate_quotient(LLVMValueRef quotient) {
  LLVMValueRef divisor = LLVMGetOperand(quotient, 1);
  LLVMValueRef inverse =
      is_approximate_root(divisor)
          ? build_flushing("rsqrt", LLVMGetOperand(divisor, 0))
          : build_flushing("rcp", divisor);
  LLVMValueRef product =
      LLVMBuildFMul(ir.builder, LLVMGetOperand(quotient, 0), inverse, "");
  LLVMSetFastMathFlags(product, LLVMGetFastMathFlags(quotient));
  replace_instruction(quotient, product);
}

void approximate_operators(LLVMValueRef function) {
  struct list instructions = instructions_of(function);
  struct list roots = {0};
  FOR_EACH (LLVMValueRef, each, instructions) {
    if (is_approximate_root(each)) {
      list_add(&roots, each);
    } else if (may_approximate(each) &&
               LLVMGetInstructionOpcode(each) == LLVMFDiv &&
               LLVMGetFastMathFlags(each) & LLVMFastMathAllowReciprocal) {
      build_before(each);
      approximate_quotient(each);
    }
  }
  FOR_EACH (LLVMValueRef, root, roots) {
    build_before(root);
    replace_instruction(root, build_flushing("sqrt", LLVMGetOperand(root, 0)));
  }
}
