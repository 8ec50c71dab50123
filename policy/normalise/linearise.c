/* A grid has three axes. A deeper nest whose last dimensions are short and
   constant, such as the elements of a small matrix at each site, takes those
   as one:

     for (site ...) for (mu = 0; mu < 4; mu++)
       for (row = 0; row < 3; row++) for (column = 0; column < 3; column++)

   A thread can then keep its element, and take a column of sites. */
#include "policy/normalise/normalise.h"

enum { MOST_ELEMENTS = 128 };

static uint64_t constant_count(const struct marked_loop *loop, unsigned d) {
  return loop->counts[d] && LLVMIsAConstantInt(count_of(loop, d))
             ? LLVMConstIntGetZExtValue(count_of(loop, d))
             : 0;
}

bool linearise_last_dimensions(const struct marked_loop *loop) {
  unsigned first = loop->depth;
  uint64_t elements = 1;
  for (; first > 1; first--) {
    uint64_t count = constant_count(loop, first - 1);
    if (!count || count > MOST_ELEMENTS || count * elements > MOST_ELEMENTS)
      break;
    elements *= count;
  }
  if (loop->depth <= AXES || first >= AXES || keeps_chunks(loop))
    return false;
  struct list users = users_of(loop->declare);
  FOR_EACH (LLVMValueRef, index, users) {
    unsigned d = is_index(loop, index) ? constant_operand(index, 1) : 0;
    if (d == loop->depth)
      LLVMSetOperand(index, 1, int32(first + 1));
    if (d < first || d == loop->depth)
      continue;
    uint64_t step = 1;
    for (unsigned later = d + 1; later < loop->depth; later++)
      step *= constant_count(loop, later);
    build_before(index);
    LLVMValueRef element =
        CALL("heddle_loop_index", loop->declare, int32(first));
    bound_result(element, int64(elements));
    replace_instruction(index, LLVMBuildURem(ir.builder,
                                             LLVMBuildUDiv(ir.builder, element,
                                                           int64(step), ""),
                                             count_of(loop, d), ""));
  }
  LLVMSetOperand(loop->counts[first], 2, int64(elements));
  for (unsigned d = first + 1; d < loop->depth; d++)
    replace_instruction(loop->counts[d], NULL);
  LLVMSetOperand(loop->declare, LOOP_DEPTH, int32(first + 1));
  return true;
}
