#include "policy/analyse/traits.h"

#include "image.h"
#include "policy/analyse/calls.h"
#include "policy/analyse/effects.h"

/* An OpenMP loop ends whatever its body finds. */
static bool heads_bounded_loop(LLVMBasicBlockRef block) {
  for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
       each = LLVMGetNextInstruction(each))
    if (is_call_to(each, "heddle_loop_next") ||
        is_call_to(each, "heddle_teams_next"))
      return true;
  return false;
}

static bool is_in_plain_loop(LLVMBasicBlockRef block) {
  struct list reached = successors_of(block);
  struct map seen = {0};
  FOR_EACH (LLVMBasicBlockRef, next, reached) {
    if (next == block)
      return true;
    if (!map_add(&seen, next) || heads_bounded_loop(next))
      continue;
    struct list successors = successors_of(next);
    FOR_EACH (LLVMBasicBlockRef, successor, successors)
      list_add(&reached, successor);
  }
  return false;
}

/* The region's function is known by having no users. */
static bool may_repeat_without_end(LLVMValueRef instruction, struct map *seen) {
  if (is_in_plain_loop(LLVMGetInstructionParent(instruction)))
    return true;
  LLVMValueRef function = function_of(instruction);
  if (!map_add(seen, function))
    return calls_itself(function);
  struct list users = users_of(function);
  FOR_EACH (LLVMValueRef, user, users)
    if (!LLVMIsACallInst(user) || callee_of(user) != function ||
        may_repeat_without_end(user, seen))
      return true;
  return false;
}

static bool has_pointer(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind:
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      if (has_pointer(LLVMStructGetTypeAtIndex(type, i)))
        return true;
    return false;
  case LLVMArrayTypeKind:
  case LLVMVectorTypeKind:
    return has_pointer(LLVMGetElementType(type));
  default:
    return type == ir.pointer;
  }
}

/* Whether it can come by a pointer that no slot of REGION leads to. */
static bool finds_pointer(LLVMValueRef instruction, LLVMValueRef region) {
  if (LLVMIsAIntToPtrInst(instruction))
    return true;
  LLVMValueRef address = address_of(instruction);
  return address && has_pointer(LLVMTypeOf(instruction)) &&
         underlying_object(address) != LLVMGetParam(region, 0);
}

static uint32_t traits_lost_by(LLVMValueRef instruction, LLVMValueRef region) {
  if (!is_poll(instruction))
    return finds_pointer(instruction, region) ? HEDDLE_CONFINED : 0;
  return HEDDLE_NEVER_POLLS |
         (finds_pointer(instruction, region) ? HEDDLE_CONFINED : 0) |
         (may_repeat_without_end(instruction, &(struct map){0}) ? HEDDLE_QUIET
                                                                : 0);
}

uint32_t traits_of(LLVMValueRef region) {
  uint32_t traits = HEDDLE_NEVER_POLLS | HEDDLE_QUIET | HEDDLE_CONFINED;
  if (facts_of_function(region) & TAKES_LOCK)
    traits &= HEDDLE_CONFINED;
  if (facts_of_function(region) & RECURSES)
    traits &= ~HEDDLE_NEVER_POLLS;
  struct list functions = reachable_functions(region);
  FOR_EACH (LLVMValueRef, function, functions) {
    if (LLVMIsDeclaration(function) &&
        routine_calls(function, "heddle_port_print"))
      traits &= ~HEDDLE_QUIET;
    struct list instructions = instructions_of(function);
    FOR_EACH (LLVMValueRef, instruction, instructions)
      traits &= ~traits_lost_by(instruction, region);
  }
  return traits;
}
