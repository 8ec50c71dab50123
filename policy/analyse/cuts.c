#include "policy/analyse/cuts.h"

#include "plan.h"
#include "policy/analyse/calls.h"
#include "policy/analyse/effects.h"

#include <llvm-c/Target.h>

/* Returns the frame's size. */
static uint64_t lay_out_frame(LLVMValueRef body, uint64_t *offsets) {
  uint64_t end = 0;
  for (unsigned i = 0; i < LLVMCountParams(body); i++) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(body, i));
    uint64_t alignment =
        LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(ir.module), type);
    offsets[i] = heddle_round_up(end, alignment < 16 ? alignment : 16);
    end = offsets[i] + size_of(type);
  }
  return heddle_round_up(end, 16);
}

uint64_t *frame_offsets(LLVMValueRef body) {
  uint64_t *offsets = allocate(LLVMCountParams(body), sizeof *offsets);
  lay_out_frame(body, offsets);
  return offsets;
}

uint64_t frame_bytes(LLVMValueRef body) {
  return lay_out_frame(body, frame_offsets(body));
}

uint64_t part_of_record(LLVMValueRef reduce) {
  return heddle_round_up(reduction_bytes(reduce), 16);
}

uint64_t record_bytes(LLVMValueRef body) {
  uint64_t bytes = 0;
  struct list instructions = instructions_of(body);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (is_reduction_over_threads(instruction))
      bytes += part_of_record(instruction);
  return bytes;
}

static const char *refusal_of(const struct marked_loop *loop,
                              LLVMValueRef instruction) {
  if (facts_of(instruction) & HAS_BARRIER)
    return "a parallel region has a barrier";
  if (is_reduction_over_threads(instruction))
    return is_small_reduction(instruction)
               ? NULL
               : "a reduction does not fit in registers";
  if (is_call_to(instruction, "heddle_merge_begin"))
    return "a reduction does not fit in registers";
  /* Every chunk repeats the code around the loop. A store of a lastprivate
     variable bears that. */
  bool is_repeatable =
      effect_of(instruction) != CHANGES || LLVMIsAMemIntrinsic(instruction) ||
      is_call_to(instruction, "heddle_reduce") ||
      (LLVMIsAStoreInst(instruction) && is_plain_access(instruction));
  return is_repeatable || loop_contains(loop, instruction)
             ? NULL
             : "a parallel region has side effects outside its loop";
}

const char *cut_refusal(struct scope *scope, const struct observed *observed) {
  struct marked_loop *loop = only_worksharing_loop(scope);
  if (!loop || loop->levels & HEDDLE_TEAMS)
    return "a parallel region is not one worksharing loop of its team";
  if (keeps_chunks(loop))
    return "a loop's schedule has a chunk size";
  if (observed->waits)
    return "iterations may wait for each other";
  if (observed->state && constant_operand(loop->declare, LOOP_SCHEDULE))
    return "private variables show a loop's schedule";
  struct list instructions = instructions_of(scope->function);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (refusal_of(loop, instruction))
      return refusal_of(loop, instruction);
  if (record_bytes(scope->function) > LARGEST_RECORD)
    return "a reduction does not fit in registers";
  if (frame_bytes(scope->function) > LARGEST_FRAME)
    return "a parallel region captures too many variables";
  return NULL;
}
