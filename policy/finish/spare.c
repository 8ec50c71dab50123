#include "policy/finish/spare.h"

#include "policy/kernel/variant.h"

#include <stdlib.h>

enum { ALIGNMENT = 16 };

static uint64_t number_in(LLVMValueRef kernel, const char *tag) {
  return tag_of(kernel, tag) ? strtoull(tag_of(kernel, tag), NULL, 10) : 0;
}

uint32_t threads_sharing(LLVMValueRef kernel) {
  return number_in(kernel, SPARE_BYTES_TAG)
             ? heddle_round_up(number_in(kernel, "nvvm.maxntid"), HEDDLE_WARP)
             : 0;
}

/* On the emulator, a block has one area, which is taken from its end. */
static LLVMValueRef build_area(uint64_t bytes, uint64_t left) {
  if (!is_for_gpu())
    return build_offset(
        build_call(
            declare_function("heddle_port_spare_memory",
                             LLVMFunctionType(ir.pointer, NULL, 0, false)),
            NULL, 0),
        left);
  LLVMTypeRef type = LLVMArrayType2(ir.i8, bytes);
  LLVMValueRef area = LLVMAddGlobalInAddressSpace(ir.module, type,
                                                  "heddle_spare", SHARED_SPACE);
  LLVMSetLinkage(area, LLVMInternalLinkage);
  LLVMSetInitializer(area, LLVMGetUndef(type));
  LLVMSetAlignment(area, ALIGNMENT);
  return LLVMConstAddrSpaceCast(area, ir.pointer);
}

LLVMValueRef take_spare_memory(LLVMValueRef kernel, uint64_t bytes,
                               bool is_for_warp) {
  uint32_t group = is_for_warp ? HEDDLE_WARP : 1;
  uint64_t left = number_in(kernel, SPARE_BYTES_TAG) / ALIGNMENT * ALIGNMENT;
  uint64_t total =
      heddle_round_up(threads_sharing(kernel) / group * bytes, ALIGNMENT);
  if (!total || total > left)
    return NULL;
  set_tag(kernel, SPARE_BYTES_TAG, text("%u", (unsigned)(left - total)));
  build_at_entry(kernel);
  LLVMValueRef area = build_area(total, left - total);
  LLVMValueRef owner =
      LLVMBuildUDiv(ir.builder, build_thread_number(), int32(group), "");
  return LLVMBuildInBoundsGEP2(ir.builder, LLVMArrayType2(ir.i8, bytes), area,
                               &owner, 1, "");
}
