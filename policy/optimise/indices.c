/* GCC spells p[i] as p plus a number of bytes. llc looks for the constant part
   of an index, so that one address can serve a[i + j] and a[i + j + 1] in an
   unrolled loop, but it does not look through that multiplication. */
#include "policy/optimise/optimise.h"

enum { LARGEST_ELEMENT_BITS = 16 };

/* 0 unless BYTES is a product with a small constant. */
static uint64_t scale_of(LLVMValueRef bytes) {
  if (!LLVMIsABinaryOperator(bytes) || LLVMTypeOf(bytes) != ir.i64 ||
      !LLVMIsAConstantInt(LLVMGetOperand(bytes, 1)))
    return 0;
  uint64_t constant = constant_operand(bytes, 1);
  LLVMOpcode opcode = LLVMGetInstructionOpcode(bytes);
  if (opcode == LLVMShl && constant < LARGEST_ELEMENT_BITS)
    return (uint64_t)1 << constant;
  return opcode == LLVMMul && constant >> LARGEST_ELEMENT_BITS == 0 ? constant
                                                                    : 0;
}

static void count_in_elements(LLVMValueRef address) {
  LLVMValueRef bytes = LLVMGetOperand(address, 1);
  if (!scale_of(bytes))
    return;
  LLVMValueRef index = LLVMGetOperand(bytes, 0);
  build_before(address);
  replace_instruction(address,
                      LLVMBuildGEPWithNoWrapFlags(
                          ir.builder, LLVMArrayType2(ir.i8, scale_of(bytes)),
                          LLVMGetOperand(address, 0), &index, 1, "",
                          LLVMGetNSW(bytes) && LLVMIsInBounds(address)
                              ? LLVMGEPFlagInBounds
                              : 0));
}

void expose_indices(void) {
  struct list instructions = instructions_of_module();
  FOR_EACH (LLVMValueRef, address, instructions)
    if (LLVMIsAGetElementPtrInst(address) &&
        LLVMGetGEPSourceElementType(address) == ir.i8 &&
        LLVMGetNumOperands(address) == 2)
      count_in_elements(address);
}
