/* The part of ir.h that follows control flow. */
#include "policy/ir/ir.h"

struct list contents_of(LLVMBasicBlockRef block) {
  struct list blocks = {0};
  list_add(&blocks, block);
  return instructions_in(&blocks);
}

struct list phis_of(LLVMBasicBlockRef block) {
  struct list phis = {0};
  for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi))
    list_add(&phis, phi);
  return phis;
}

LLVMValueRef first_after_phis(LLVMBasicBlockRef block) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(first))
    first = LLVMGetNextInstruction(first);
  return first;
}

struct list successors_of(LLVMBasicBlockRef block) {
  struct set successors = {0};
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    set_add(&successors, LLVMGetSuccessor(branch, i));
  return successors.list;
}

struct list predecessors_of(LLVMBasicBlockRef block) {
  struct list predecessors = {0};
  struct list branches = users_of(LLVMBasicBlockAsValue(block));
  FOR_EACH (LLVMValueRef, branch, branches)
    if (LLVMIsATerminatorInst(branch))
      list_add(&predecessors, LLVMGetInstructionParent(branch));
  return predecessors;
}

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block) {
  unsigned index = 0;
  while (LLVMGetIncomingBlock(phi, index) != block)
    index++;
  return LLVMGetIncomingValue(phi, index);
}

void redirect_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef old,
                   LLVMBasicBlockRef to) {
  replace_operand(LLVMGetBasicBlockTerminator(from), LLVMBasicBlockAsValue(old),
                  LLVMBasicBlockAsValue(to));
}

static void add_successors(struct list *blocks, struct map *seen,
                           LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    if (map_add(seen, LLVMGetSuccessor(branch, i)))
      list_add(blocks, LLVMGetSuccessor(branch, i));
}

struct list blocks_from(LLVMBasicBlockRef start, LLVMBasicBlockRef boundary) {
  struct list blocks = {0};
  struct map seen = {0};
  map_add(&seen, boundary);
  if (map_add(&seen, start))
    list_add(&blocks, start);
  FOR_EACH (LLVMBasicBlockRef, block, blocks)
    add_successors(&blocks, &seen, block);
  return blocks;
}

bool on_cycle(LLVMBasicBlockRef block, LLVMBasicBlockRef boundary) {
  struct list blocks = {0};
  struct map seen = {0};
  map_add(&seen, boundary);
  add_successors(&blocks, &seen, block);
  FOR_EACH (LLVMBasicBlockRef, later, blocks) {
    if (later == block)
      return true;
    add_successors(&blocks, &seen, later);
  }
  return false;
}

LLVMValueRef next_in_line(LLVMValueRef instruction) {
  if (!LLVMIsATerminatorInst(instruction))
    return LLVMGetNextInstruction(instruction);
  bool goes_straight_on =
      LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction) &&
      !on_cycle(LLVMGetInstructionParent(instruction), NULL);
  return goes_straight_on
             ? LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, 0))
             : NULL;
}
