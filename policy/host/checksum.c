/* Tuning belongs to a region's code, and not to its place in the source or to
   the rest of the program. So the checksum leaves out names and lines. */
#include "policy/analyse/calls.h"
#include "policy/host/program.h"

static void add(uint64_t *checksum, uint64_t word) {
  uint64_t both[] = {*checksum, word};
  *checksum = heddle_bytes_checksum(both, sizeof both);
}

static void add_function(uint64_t *checksum, LLVMValueRef function) {
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, each, instructions) {
    LLVMTypeRef type = LLVMTypeOf(each);
    add(checksum, LLVMGetInstructionOpcode(each));
    add(checksum, LLVMTypeIsSized(type) ? size_of(type) : 0);
    /* The constants of a call may be a line. */
    for (int i = 0; !LLVMIsACallInst(each) && i < LLVMGetNumOperands(each);
         i++) {
      LLVMValueRef number = LLVMIsAConstantInt(LLVMGetOperand(each, i));
      if (number && size_of(LLVMTypeOf(number)) <= sizeof(uint64_t))
        add(checksum, LLVMConstIntGetZExtValue(number));
    }
  }
}

void note_checksum(struct region *region, struct planned *version) {
  struct list functions = reachable_functions(version->code.function);
  FOR_EACH (LLVMValueRef, function, functions)
    add_function(&region->checksum, function);
  add(&region->checksum, heddle_bytes_checksum(&version->decision.menu,
                                               sizeof version->decision.menu));
}
