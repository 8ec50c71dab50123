/* The sine and the cosine of one angle share most of their work. */
#include "policy/finish/finish.h"

static bool comes_from_library(const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(ir.module, name);
  return !function || LLVMIsDeclaration(function);
}

/* Null unless one is sure to be computed along with SINE. */
static LLVMValueRef cosine_beside(LLVMValueRef sine, const char *name) {
  struct list neighbours = contents_of(LLVMGetInstructionParent(sine));
  FOR_EACH (LLVMValueRef, call, neighbours)
    if (is_call_to(call, name) && LLVMTypeOf(call) == LLVMTypeOf(sine) &&
        LLVMGetOperand(call, 0) == LLVMGetOperand(sine, 0))
      return call;
  return NULL;
}

static void join(LLVMValueRef sine, LLVMValueRef cosine, const char *both) {
  LLVMTypeRef type = LLVMTypeOf(sine);
  build_before(dominates(sine, cosine) ? sine : cosine);
  LLVMValueRef places[] = {new_local(type), new_local(type)};
  CALL(both, LLVMGetOperand(sine, 0), places[0], places[1]);
  LLVMValueRef values[] = {LLVMBuildLoad2(ir.builder, type, places[0], ""),
                           LLVMBuildLoad2(ir.builder, type, places[1], "")};
  replace_instruction(sine, values[0]);
  replace_instruction(cosine, values[1]);
}

static void pair_of_type(LLVMTypeRef type, const char *suffix) {
  const char *sin = text("sin%s", suffix), *cos = text("cos%s", suffix);
  const char *both = text("sincos%s", suffix);
  if (!comes_from_library(sin) || !comes_from_library(cos) ||
      !comes_from_library(both))
    return;
  struct list sines = calls_to(sin, NULL);
  FOR_EACH (LLVMValueRef, sine, sines) {
    bool is_plain =
        LLVMTypeOf(sine) == type && LLVMTypeOf(LLVMGetOperand(sine, 0)) == type;
    LLVMValueRef cosine = is_plain ? cosine_beside(sine, cos) : NULL;
    if (cosine)
      join(sine, cosine, both);
  }
}

void pair_sines(void) {
  pair_of_type(LLVMDoubleTypeInContext(ir.context), "");
  pair_of_type(LLVMFloatTypeInContext(ir.context), "f");
}
