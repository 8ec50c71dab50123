#include "policy/divergence/graph.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

void bypass_branch(LLVMValueRef branch, LLVMBasicBlockRef join,
                   LLVMValueRef *values) {
  LLVMBasicBlockRef bypass = start_block(function_of(branch));
  LLVMBuildBr(ir.builder, join);
  struct list phis = phis_of(join);
  FOR_EACH (LLVMValueRef, phi, phis)
    add_incoming(phi, values[phi_index], bypass);
  LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
  split_before(branch);
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(block), 0, bypass);
}

typedef struct list neighbours(void *node);

/* What one step or more lead to from START, staying WITHIN a set if given. */
static struct set closure(void *start, neighbours *step,
                          const struct set *within) {
  struct set reached = {0};
  struct list pending = step(start);
  FOR_EACH (void *, node, pending) {
    if ((within && !set_has(within, node)) || !set_add(&reached, node))
      continue;
    struct list next = step(node);
    FOR_EACH (void *, neighbour, next)
      list_add(&pending, neighbour);
  }
  return reached;
}

static struct set component(void *node, neighbours *forward,
                            neighbours *backward) {
  struct set later = closure(node, forward, NULL);
  return set_has(&later, node) ? closure(node, backward, &later)
                               : (struct set){0};
}

static struct list next_blocks(void *block) { return successors_of(block); }
static struct list last_blocks(void *block) { return predecessors_of(block); }

struct set cycles_through(LLVMBasicBlockRef block) {
  return component(block, next_blocks, last_blocks);
}

static struct list callees_of(void *function) {
  struct list callees = {0};
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, call, instructions)
    if (callee_of(call))
      list_add(&callees, callee_of(call));
  return callees;
}

static struct list callers_of(void *function) {
  struct list callers = {0};
  struct list users = users_of(function);
  FOR_EACH (LLVMValueRef, call, users)
    if (callee_of(call) == function)
      list_add(&callers, function_of(call));
  return callers;
}

struct set group_of(LLVMValueRef function) {
  return component(function, callees_of, callers_of);
}

struct list calls_into(const struct set *group, LLVMValueRef function) {
  struct list calls = {0};
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, call, instructions)
    if (callee_of(call) && set_has(group, callee_of(call)))
      list_add(&calls, call);
  return calls;
}

bool branches(const struct set *group) {
  FOR_EACH (LLVMValueRef, member, group->list) {
    struct list calls = calls_into(group, member);
    if (calls.count > 1 ||
        on_cycle(LLVMGetInstructionParent(list_at(&calls, 0)), NULL))
      return true;
  }
  return false;
}

static bool is_listed(const struct list *list, const void *wanted) {
  FOR_EACH (void *, item, *list)
    if (item == wanted)
      return true;
  return false;
}

bool leads_to(LLVMValueRef instruction, const struct list *calls,
              const struct list *stops) {
  struct set starts = {0};
  set_add(&starts, instruction);
  FOR_EACH (LLVMValueRef, start, starts.list) {
    LLVMValueRef next = start;
    for (; next && !is_listed(stops, next); next = LLVMGetNextInstruction(next))
      if (is_listed(calls, next))
        return true;
    if (next)
      continue;
    struct list successors = successors_of(LLVMGetInstructionParent(start));
    FOR_EACH (LLVMBasicBlockRef, successor, successors)
      set_add(&starts, LLVMGetFirstInstruction(successor));
  }
  return false;
}

LLVMBasicBlockRef start_block(LLVMValueRef function) {
  LLVMBasicBlockRef block = new_block(function);
  LLVMMetadataRef scope = LLVMGetSubprogram(function);
  build_in(block);
  LLVMSetCurrentDebugLocation2(
      ir.builder,
      scope ? LLVMDIBuilderCreateDebugLocation(ir.context, 0, 0, scope, NULL)
            : NULL);
  return block;
}

void reopen(LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  build_before(branch);
  build_in(block);
  replace_instruction(branch, NULL);
}

LLVMValueRef load_slot(LLVMValueRef slot) {
  return LLVMBuildLoad2(ir.builder, LLVMGetAllocatedType(slot), slot, "");
}

void store_slot(LLVMValueRef slot, LLVMValueRef value) {
  LLVMBuildStore(ir.builder, value, slot);
}
