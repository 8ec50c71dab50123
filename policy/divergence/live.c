/* What a level must keep across a call: the slots that are live there, less
   those that a few integer operations can rebuild from the rest. */
#include "policy/divergence/machine.h"

enum { DEEPEST_REBUILD = 5 };

static LLVMValueRef only_stored_value(LLVMValueRef slot) {
  LLVMValueRef value = NULL;
  struct list accesses = users_of(slot);
  FOR_EACH (LLVMValueRef, store, accesses) {
    if (!LLVMIsAStoreInst(store))
      continue;
    if (value)
      return NULL;
    value = LLVMGetOperand(store, 0);
  }
  return value;
}

static struct list locals_of(LLVMValueRef function) {
  struct list locals = {0};
  struct list instructions = contents_of(LLVMGetEntryBasicBlock(function));
  FOR_EACH (LLVMValueRef, local, instructions)
    if (LLVMIsAAllocaInst(local))
      list_add(&locals, local);
  return locals;
}

struct list demote(LLVMValueRef function) {
  struct map old = {0};
  struct list locals = locals_of(function), slots = {0};
  FOR_EACH (LLVMValueRef, local, locals)
    map_add(&old, local);
  run_function_passes(function, "reg2mem");
  locals = locals_of(function);
  FOR_EACH (LLVMValueRef, local, locals)
    if (!map_get(&old, local))
      list_add(&slots, local);
  return slots;
}

/* A phi's slot has many values, and stands for itself. */
void find_definitions(struct machine *machine) {
  machine->slots = demote(machine->function);
  FOR_EACH (LLVMValueRef, slot, machine->slots) {
    LLVMValueRef value = only_stored_value(slot);
    map_put(&machine->definitions, slot, value ? value : slot);
  }
}

static bool is_loaded_first(LLVMValueRef slot, LLVMBasicBlockRef block) {
  LLVMValueRef access = LLVMGetFirstInstruction(block);
  while (address_of(access) != slot)
    access = LLVMGetNextInstruction(access);
  return LLVMIsALoadInst(access);
}

struct set live_range(LLVMValueRef slot) {
  struct set live = {0}, touched = {0};
  struct list accesses = users_of(slot);
  FOR_EACH (LLVMValueRef, access, accesses) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(access);
    if (set_add(&touched, block) && is_loaded_first(slot, block))
      set_add(&live, block);
  }
  FOR_EACH (LLVMBasicBlockRef, block, live.list) {
    struct list predecessors = predecessors_of(block);
    FOR_EACH (LLVMBasicBlockRef, predecessor, predecessors)
      if (!set_has(&touched, predecessor))
        set_add(&live, predecessor);
  }
  return live;
}

static bool is_cheap(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
  case LLVMICmp:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMBitCast:
  case LLVMAddrSpaceCast:
  case LLVMGetElementPtr:
    return true;
  default:
    return false;
  }
}

static bool is_same_at_all_levels(LLVMValueRef value) {
  return !LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value);
}

/* A definition dominates its uses, so while a value is live, its operands have
   not been defined again. */
static bool can_rebuild(const struct machine *machine, const struct set *live,
                        LLVMValueRef value, unsigned depth) {
  if (is_same_at_all_levels(value))
    return true;
  if (LLVMIsALoadInst(value)) {
    LLVMValueRef slot = address_of(value);
    LLVMValueRef definition = map_get(&machine->definitions, slot);
    if (!definition || definition == slot)
      return slot == machine->level;
    return set_has(live, slot) || can_rebuild(machine, live, definition, depth);
  }
  if (!depth || !is_cheap(value))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!can_rebuild(machine, live, LLVMGetOperand(value, i), depth - 1))
      return false;
  return true;
}

struct map find_needs(const struct machine *machine, const struct set *points) {
  struct set *live = allocate(points->list.count + 1, sizeof *live);
  FOR_EACH (LLVMValueRef, slot, machine->slots) {
    struct set range = live_range(slot);
    FOR_EACH (LLVMBasicBlockRef, point, points->list)
      if (set_has(&range, point))
        set_add(&live[point_index], slot);
  }
  struct map all = {0};
  FOR_EACH (LLVMBasicBlockRef, point, points->list) {
    struct needs *needs = NEW(struct needs);
    map_put(&all, point, needs);
    FOR_EACH (LLVMValueRef, slot, live[point_index].list) {
      LLVMValueRef definition = map_get(&machine->definitions, slot);
      bool is_rebuilt =
          definition != slot &&
          can_rebuild(machine, &live[point_index], definition, DEEPEST_REBUILD);
      set_add(is_rebuilt ? &needs->rebuilt : &needs->saved, slot);
    }
  }
  return all;
}

struct rebuilder {
  const struct machine *machine;
  const struct needs *needs;
  struct map copies;
};

static LLVMValueRef rebuild(struct rebuilder *rebuilder, LLVMValueRef value) {
  const struct machine *machine = rebuilder->machine;
  if (is_same_at_all_levels(value))
    return value;
  if (LLVMIsALoadInst(value)) {
    LLVMValueRef slot = address_of(value);
    return slot == machine->level || set_has(&rebuilder->needs->saved, slot)
               ? load_slot(slot)
               : rebuild(rebuilder, map_get(&machine->definitions, slot));
  }
  LLVMValueRef copy = map_get(&rebuilder->copies, value);
  if (copy)
    return copy;
  copy = LLVMInstructionClone(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    LLVMSetOperand(copy, i, rebuild(rebuilder, LLVMGetOperand(value, i)));
  LLVMInsertIntoBuilder(ir.builder, copy);
  map_put(&rebuilder->copies, value, copy);
  return copy;
}

void build_rebuilt(const struct machine *machine, const struct needs *needs) {
  struct rebuilder rebuilder = {machine, needs, {0}};
  FOR_EACH (LLVMValueRef, slot, needs->rebuilt.list)
    store_slot(slot, rebuild(&rebuilder, map_get(&machine->definitions, slot)));
}
