/* In C and C++, a complex product that comes out as NaN is computed again by a
   library routine, which recovers infinities:

     re = a * c - b * d, im = a * d + b * c;
     if (isunordered(re, im)) (re, im) = __muldc3(a, b, c, d);

   A loop full of such branches is hard to coarsen or to tile. So each branch
   becomes one call that has no effects. optimise/roots.c later puts several of
   those behind a single test. */
#include "policy/analyse/plain.h"
#include "policy/prepare/prepare.h"

/* The comparison of the parts that leads to CALL, or null. */
static LLVMValueRef test_before(LLVMValueRef call, LLVMValueRef *branch) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
  struct list before = predecessors_of(block);
  if (before.count != 1)
    return NULL;
  *branch = LLVMGetBasicBlockTerminator(before.items[0]);
  if (!LLVMIsABranchInst(*branch) || !LLVMIsConditional(*branch) ||
      LLVMGetSuccessor(*branch, 0) != block ||
      !is_call_to_family(LLVMGetCondition(*branch), "llvm.expect"))
    return NULL;
  LLVMValueRef test = LLVMGetOperand(LLVMGetCondition(*branch), 0);
  return LLVMIsAFCmpInst(test) && LLVMGetFCmpPredicate(test) == LLVMRealUNO &&
                 LLVMTypeOf(LLVMGetOperand(test, 0)) ==
                     LLVMTypeOf(LLVMGetOperand(call, 0))
             ? test
             : NULL;
}

static void straighten(const char *routine, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(ir.module, routine);
  if (!function || !LLVMIsDeclaration(function))
    return;
  struct list calls = calls_to(routine, NULL);
  FOR_EACH (LLVMValueRef, call, calls) {
    LLVMValueRef branch, test = test_before(call, &branch);
    if (!test)
      continue;
    LLVMValueRef *factors = arguments_of(call);
    LLVMValueRef arguments[] = {LLVMGetOperand(test, 0),
                                LLVMGetOperand(test, 1),
                                factors[0],
                                factors[1],
                                factors[2],
                                factors[3]};
    LLVMValueRef recover = library_function(name);
    set_flag(recover, "convergent", false);
    set_flag(recover, "speculatable", true);
    set_flag(recover, "nounwind", true);
    build_before(call);
    replace_instruction(call,
                        build_call(recover, arguments, LENGTH(arguments)));
    LLVMSetCondition(branch, LLVMConstAllOnes(ir.i1));
  }
}

void straighten_complex_products(void) {
  straighten("__muldc3", RECOVER_PRODUCT);
  straighten("__mulsc3", RECOVER_PRODUCT "f");
}
