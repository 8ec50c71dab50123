/* LLVM takes a choice between null and an address in shared or local memory to
   be in that memory, and null does not survive the way there and back. So such
   a null is hidden from it. */
#include "policy/prepare/passes.h"

enum { SHARED_SPACE = 3 };

static bool may_be_in_window(LLVMValueRef pointer, struct map *seen) {
  LLVMValueRef object = underlying_object(pointer);
  if (LLVMTypeOf(object) != ir.pointer)
    return LLVMGetTypeKind(LLVMTypeOf(object)) == LLVMPointerTypeKind &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(object)) == SHARED_SPACE;
  if (!is_choice(object) || !map_add(seen, object))
    return LLVMIsAAllocaInst(object);
  for (int i = 0; i < LLVMGetNumOperands(object); i++)
    if (may_be_in_window(LLVMGetOperand(object, i), seen))
      return true;
  return false;
}

static bool needs_hiding(LLVMValueRef user) {
  bool has_null = false;
  for (int i = 0; i < LLVMGetNumOperands(user); i++)
    has_null |= LLVMGetOperand(user, i) == null_pointer();
  struct map seen = {0};
  for (int i = 0; has_null && i < LLVMGetNumOperands(user); i++)
    if (may_be_in_window(LLVMGetOperand(user, i), &seen))
      return true;
  return false;
}

void hide_nulls(LLVMValueRef function) {
  LLVMValueRef hidden = NULL;
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, user, instructions) {
    if (!(is_choice(user) || LLVMIsAICmpInst(user)) || !needs_hiding(user))
      continue;
    if (!hidden) {
      build_at_entry(function);
      hidden = build_assembly(LLVMFunctionType(ir.pointer, NULL, 0, false),
                              "mov.u64 $0, 0;", "=l", false, NULL);
    }
    replace_operand(user, null_pointer(), hidden);
  }
}
