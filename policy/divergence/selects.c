/* -fheddle-select-limit: every lane runs all the arms of a short branch, and
   picks its values afterwards. */
#include "policy/analyse/calls.h"
#include "policy/divergence/branches.h"
#include "policy/divergence/divergence.h"
#include "policy/divergence/graph.h"

/* Whether BLOCK is an arm: only the branch leads to it, it leads to one place,
   and it is short and safe to run anywhere. */
static bool is_arm(LLVMBasicBlockRef block, unsigned limit) {
  struct list instructions = contents_of(block);
  if (predecessors_of(block).count != 1 || successors_of(block).count != 1 ||
      instructions.count - 1 > limit)
    return false;
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (!LLVMIsATerminatorInst(instruction) && !is_speculatable(instruction))
      return false;
  return true;
}

static bool is_dead_end(LLVMBasicBlockRef block) {
  return LLVMIsAUnreachableInst(LLVMGetFirstInstruction(block));
}

LLVMBasicBlockRef find_arms(LLVMBasicBlockRef block, unsigned limit,
                            struct list *arms) {
  struct set joins = {0};
  struct list successors = successors_of(block);
  FOR_EACH (LLVMBasicBlockRef, successor, successors) {
    if (is_arm(successor, limit)) {
      list_add(arms, successor);
      set_add(&joins, successors_of(successor).items[0]);
    } else if (!is_dead_end(successor)) {
      set_add(&joins, successor);
    }
  }
  return successors.count > 1 && joins.list.count == 1 ? joins.list.items[0]
                                                       : NULL;
}

void hoist_arms(const struct list *arms, LLVMValueRef branch) {
  struct list instructions = instructions_in(arms);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (!LLVMIsATerminatorInst(instruction))
      speculate(instruction, branch);
}

static LLVMValueRef value_by_way(LLVMValueRef phi, LLVMValueRef branch,
                                 unsigned way) {
  LLVMBasicBlockRef next = LLVMGetSuccessor(branch, way);
  return incoming_from(phi, next == LLVMGetInstructionParent(phi)
                                ? LLVMGetInstructionParent(branch)
                                : next);
}

static void select_values(LLVMValueRef branch, LLVMBasicBlockRef join) {
  struct list phis = phis_of(join);
  LLVMValueRef *values = new_values(phis.count + 1);
  build_before(branch);
  FOR_EACH (LLVMValueRef, phi, phis)
    values[phi_index] = LLVMBuildSelect(ir.builder, LLVMGetCondition(branch),
                                        value_by_way(phi, branch, 0),
                                        value_by_way(phi, branch, 1), "");
  bypass_branch(branch, join, values);
}

static bool convert(LLVMBasicBlockRef block, unsigned limit) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  struct list arms = {0};
  LLVMBasicBlockRef join = find_arms(block, limit, &arms);
  if (!join || join == block)
    return false;
  bool is_switch = LLVMIsASwitchInst(branch);
  if (!is_switch && (is_dead_end(LLVMGetSuccessor(branch, 0)) ||
                     is_dead_end(LLVMGetSuccessor(branch, 1))))
    return false;
  hoist_arms(&arms, branch);
  if (is_switch)
    return tabulate(branch);
  select_values(branch, join);
  return true;
}

/* Inner branches go first, and may leave the outer one short enough. */
static void convert_all(LLVMValueRef function, unsigned limit) {
  for (bool changed = true; changed;) {
    changed = false;
    struct list blocks = blocks_of(function);
    FOR_EACH (LLVMBasicBlockRef, block, blocks)
      changed |= convert(block, limit);
    if (changed)
      run_function_passes(function, "simplifycfg");
  }
}

void make_selects(LLVMValueRef region, unsigned limit) {
  struct list functions =
      limit ? reachable_functions(region) : (struct list){0};
  FOR_EACH (LLVMValueRef, function, functions)
    convert_all(function, limit);
}
