/* ptxas hoists out of a loop every load whose address does not change in it,
   however many there are:

     for (step = 0; step < steps; step++)
       for (i = 0; i < 24; i++)          // unrolled
         for (j = 0; j < 24; j++)        // unrolled
           y[i] += matrix[i][j] * x[j];

   The values then fill all the registers, and go to the stack. It hoists
   nothing out of a loop that holds heddle_port_issue_loads. */
#include "policy/optimise/optimise.h"

enum { MOST_HOISTED_WORDS = 96 };

void pin_invariant_loads(LLVMValueRef function) {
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
