/* Whether a region can notice what others do to memory while it runs. */
#include "policy/analyse/calls.h"
#include "policy/program.h"

static bool is_poll(LLVMValueRef instruction) {
  return LLVMIsAFenceInst(instruction) ||
         (address_of(instruction) && !is_plain_access(instruction) &&
          LLVMGetFirstUse(instruction));
}

bool may_poll(LLVMValueRef region) {
  if (facts_of_function(region) & (TAKES_LOCK | RECURSES))
    return true;
  struct list functions = reachable_functions(region);
  FOR_EACH (LLVMValueRef, function, functions) {
    struct list instructions = instructions_of(function);
    FOR_EACH (LLVMValueRef, instruction, instructions)
      if (is_poll(instruction))
        return true;
  }
  return false;
}
