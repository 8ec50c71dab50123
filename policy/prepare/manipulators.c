/* "stream << std::endl" calls a member of std::ostream that only calls its
   argument. Unoptimised code has no body for that. With one, LLVM makes the
   call direct, and the region has no call through a pointer. */
#include "policy/prepare/prepare.h"

void define_manipulator_calls(void) {
  static const struct {
    const char *name;
    uint64_t offset; /* of the base class that the manipulator takes */
  } members[] = {{"_ZNSolsEPFRSoS_E", 0},
                 {"_ZNSolsEPFRSt8ios_baseS0_E", sizeof(void *)}};
  for (size_t i = 0; i < LENGTH(members); i++) {
    LLVMValueRef member = LLVMGetNamedFunction(ir.module, members[i].name);
    if (!member || !LLVMIsDeclaration(member))
      continue;
    LLVMSetLinkage(member, LLVMInternalLinkage);
    build_in(new_block(member));
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
    LLVMValueRef base =
        build_offset(LLVMGetParam(member, 0), members[i].offset);
    LLVMBuildCall2(ir.builder,
                   LLVMFunctionType(ir.pointer, &ir.pointer, 1, false),
                   LLVMGetParam(member, 1), &base, 1, "");
    LLVMBuildRet(ir.builder, LLVMGetParam(member, 0));
  }
}
