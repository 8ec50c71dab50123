/* Two habits of ptxas that send a kernel's values to the stack for nothing. */
#include "policy/analyse/flow.h"
#include "policy/optimise/optimise.h"

enum { MOST_HOISTED_WORDS = 96, MOST_REGISTERS = 255 };

/* It hoists out of a loop every load whose address does not change, however
   many there are, as in a time loop around an unrolled product with a matrix.
   It hoists nothing across ISSUE_LOADS. */
static void pin_invariant_loads(LLVMValueRef function) {
  struct list loops = cycles_of(function, false);
  FOR_EACH (struct plain_loop *, loop, loops) {
    unsigned words = 0;
    struct map moving = {0};
    struct list instructions =
        loop->inner.count ? (struct list){0} : instructions_in(&loop->blocks);
    FOR_EACH (LLVMValueRef, each, instructions)
      if (LLVMIsAPHINode(each) || has_operand_in(&moving, each))
        map_add(&moving, each);
      else if (LLVMIsALoadInst(each))
        words += registers_of(each);
    if (words <= MOST_HOISTED_WORDS)
      continue;
    build_before(first_after_phis(loop->header));
    CALL(ISSUE_LOADS);
  }
}

/* Roughly: a value lives from its place to its last user's. */
static unsigned most_live_words(LLVMValueRef function) {
  struct list blocks = flow_of(function).blocks;
  struct list instructions = instructions_in(&blocks);
  struct map live = {0};
  unsigned words = 0, most = 0;
  for (size_t i = instructions.count; i-- > 0;) {
    LLVMValueRef user = instructions.items[i];
    if (map_get(&live, user))
      words -= registers_of(user);
    for (int k = 0; !LLVMIsAPHINode(user) && k < LLVMGetNumOperands(user);
         k++) {
      LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(user, k));
      if (operand && map_add(&live, operand))
        words += registers_of(operand);
    }
    most = words > most ? words : most;
  }
  return most;
}

/* Where not even all the registers will do, it may settle for 32, unless it is
   told that one block on a multiprocessor is enough. */
static void allow_all_registers(LLVMValueRef kernel) {
  if (tag_of(kernel, "nvvm.maxntid") && !tag_of(kernel, "nvvm.minctasm") &&
      most_live_words(kernel) > 2 * MOST_REGISTERS)
    set_tag(kernel, "nvvm.minctasm", "1");
}

void avoid_spills(LLVMValueRef function) {
  pin_invariant_loads(function);
  allow_all_registers(function);
}
