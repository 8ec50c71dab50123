/* Lanes that take different cases of a switch run them one after another. LLVM
   makes a table of a dense switch that picks constants; this takes sparse ones
   too, and those that pick among variables. */
#include "policy/divergence/branches.h"
#include "policy/divergence/divergence.h"
#include "policy/divergence/graph.h"

enum {
  FEWEST_CASES = 4,
  MOST_ENTRIES = 1024,
  MOST_HOISTED = 8,
  MOST_SELECTS = 32 /* for all the values that one switch picks */
};

/* Way 0 is the default, as among a switch's successors. */
struct choice {
  LLVMValueRef branch;
  unsigned ways;
  LLVMBasicBlockRef join;
  LLVMBasicBlockRef *sources; /* by way: the block from which it enters that */
  int64_t lowest;
  uint64_t
      entries; /* the last is the default's; 0 if there would be too many */
};

/* Where WAY leads, past a block that is empty and its own. */
static LLVMBasicBlockRef target_of(LLVMValueRef branch, unsigned way,
                                   LLVMBasicBlockRef *source) {
  LLVMBasicBlockRef block = LLVMGetSuccessor(branch, way);
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  bool is_passed = LLVMIsABranchInst(first) && !LLVMIsConditional(first) &&
                   predecessors_of(block).count == 1;
  *source = is_passed ? block : LLVMGetInstructionParent(branch);
  return is_passed ? LLVMGetSuccessor(first, 0) : block;
}

static bool find_join(struct choice *choice) {
  choice->sources =
      (LLVMBasicBlockRef *)allocate(choice->ways, sizeof(LLVMBasicBlockRef));
  choice->join = target_of(choice->branch, 1, &choice->sources[1]);
  for (unsigned way = 0; way < choice->ways; way++) {
    LLVMBasicBlockRef target =
        target_of(choice->branch, way, &choice->sources[way]);
    if (LLVMIsAUnreachableInst(LLVMGetFirstInstruction(target)))
      choice->sources[way] = choice->sources[1];
    else if (target != choice->join)
      return false;
  }
  return LLVMIsAPHINode(LLVMGetFirstInstruction(choice->join));
}

static int64_t label_of(const struct choice *choice, unsigned way) {
  return LLVMConstIntGetSExtValue(LLVMGetSwitchCaseValue(choice->branch, way));
}

static void find_range(struct choice *choice) {
  int64_t lowest = label_of(choice, 1), highest = lowest;
  for (unsigned way = 2; way < choice->ways; way++) {
    int64_t label = label_of(choice, way);
    lowest = label < lowest ? label : lowest;
    highest = label > highest ? label : highest;
  }
  uint64_t span = (uint64_t)highest - (uint64_t)lowest;
  choice->lowest = lowest;
  choice->entries = span < MOST_ENTRIES ? span + 2 : 0;
}

static LLVMValueRef value_of(const struct choice *choice, LLVMValueRef phi,
                             unsigned way) {
  return incoming_from(phi, choice->sources[way]);
}

static bool is_entry(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value);
}

/* The values of PHI that no table can hold. */
static struct list variables_of(const struct choice *choice, LLVMValueRef phi) {
  struct set variables = {0};
  for (unsigned way = 0; way < choice->ways; way++)
    if (!is_entry(value_of(choice, phi, way)))
      set_add(&variables, value_of(choice, phi, way));
  return variables.list;
}

/* BY_WAY holds constants of one type. */
static LLVMValueRef build_lookup(const struct choice *choice,
                                 LLVMValueRef *by_way, LLVMValueRef index) {
  LLVMTypeRef type = LLVMTypeOf(by_way[0]);
  LLVMValueRef *entries = new_values(choice->entries);
  for (uint64_t i = 0; i < choice->entries; i++)
    entries[i] = by_way[0];
  for (unsigned way = 1; way < choice->ways; way++)
    entries[label_of(choice, way) - choice->lowest] = by_way[way];
  LLVMValueRef table =
      private_constant(LLVMConstArray2(type, entries, choice->entries));
  LLVMSetUnnamedAddress(table, LLVMGlobalUnnamedAddr);
  return LLVMBuildLoad2(
      ir.builder, type,
      LLVMBuildInBoundsGEP2(ir.builder, type, table, &index, 1, ""), "");
}

/* One table holds the constants, and another says which variable to take in
   their place. */
static LLVMValueRef build_from_tables(const struct choice *choice,
                                      LLVMValueRef phi, LLVMValueRef index) {
  struct list variables = variables_of(choice, phi);
  LLVMValueRef *constants = new_values(choice->ways);
  LLVMValueRef *numbers = new_values(choice->ways);
  bool has_constant = false;
  for (unsigned way = 0; way < choice->ways; way++) {
    LLVMValueRef value = value_of(choice, phi, way);
    has_constant |= is_entry(value);
    constants[way] = is_entry(value) ? value : LLVMConstNull(LLVMTypeOf(phi));
    numbers[way] = LLVMConstAllOnes(ir.i8);
    FOR_EACH (LLVMValueRef, variable, variables)
      if (variable == value)
        numbers[way] = LLVMConstInt(ir.i8, variable_index, false);
  }
  LLVMValueRef result = has_constant ? build_lookup(choice, constants, index)
                                     : list_at(&variables, 0);
  if (variables.count + has_constant == 1)
    return result;
  LLVMValueRef number = build_lookup(choice, numbers, index);
  FOR_EACH (LLVMValueRef, variable, variables)
    if (variable != result)
      result = LLVMBuildSelect(
          ir.builder,
          LLVMBuildICmp(ir.builder, LLVMIntEQ, number,
                        LLVMConstInt(ir.i8, variable_index, false), ""),
          variable, result, "");
  return result;
}

static LLVMValueRef build_from_labels(const struct choice *choice,
                                      LLVMValueRef phi) {
  LLVMValueRef result = value_of(choice, phi, 0);
  for (unsigned way = 1; way < choice->ways; way++)
    if (value_of(choice, phi, way) != value_of(choice, phi, 0))
      result = LLVMBuildSelect(
          ir.builder,
          LLVMBuildICmp(ir.builder, LLVMIntEQ,
                        LLVMGetOperand(choice->branch, 0),
                        LLVMGetSwitchCaseValue(choice->branch, way), ""),
          value_of(choice, phi, way), result, "");
  return result;
}

static LLVMValueRef build_index(const struct choice *choice) {
  LLVMValueRef key = LLVMGetOperand(choice->branch, 0);
  LLVMTypeRef type = size_of(LLVMTypeOf(key)) > 4 ? ir.i64 : ir.i32;
  LLVMValueRef bounded[] = {
      LLVMBuildSub(ir.builder,
                   LLVMBuildIntCast2(ir.builder, key, type, true, ""),
                   LLVMConstInt(type, choice->lowest, true), ""),
      LLVMConstInt(type, choice->entries - 1, false)};
  return build_bits_as(build_intrinsic("llvm.umin", type, bounded, 2), ir.i64);
}

static bool is_same_for_all(const struct choice *choice, LLVMValueRef phi) {
  for (unsigned way = 1; way < choice->ways; way++)
    if (value_of(choice, phi, way) != value_of(choice, phi, 0))
      return false;
  return true;
}

bool tabulate(LLVMValueRef branch) {
  struct choice choice = {.branch = branch,
                          .ways = LLVMGetNumSuccessors(branch)};
  if (choice.ways < 2 || !find_join(&choice))
    return false;
  if (choice.ways > FEWEST_CASES &&
      size_of(LLVMTypeOf(LLVMGetOperand(branch, 0))) <= sizeof(int64_t))
    find_range(&choice);
  struct list phis = phis_of(choice.join);
  size_t selects = 0;
  FOR_EACH (LLVMValueRef, phi, phis)
    if (!is_same_for_all(&choice, phi))
      selects +=
          choice.entries ? variables_of(&choice, phi).count : choice.ways - 1;
  if (selects > MOST_SELECTS)
    return false;

  build_before(branch);
  LLVMValueRef index = choice.entries ? build_index(&choice) : NULL;
  LLVMValueRef *values = new_values(phis.count);
  FOR_EACH (LLVMValueRef, phi, phis)
    values[phi_index] = index && !is_same_for_all(&choice, phi)
                            ? build_from_tables(&choice, phi, index)
                            : build_from_labels(&choice, phi);
  bypass_branch(branch, choice.join, values);
  return true;
}

/* LLVM sinks into a case what only that case uses. */
static void hoist_few(LLVMValueRef branch) {
  struct list arms = {0};
  if (find_arms(LLVMGetInstructionParent(branch), MOST_HOISTED, &arms) &&
      instructions_in(&arms).count <= arms.count + MOST_HOISTED)
    hoist_arms(&arms, branch);
}

static struct list long_switches(LLVMValueRef function) {
  struct list switches = {0}, blocks = blocks_of(function);
  FOR_EACH (LLVMBasicBlockRef, block, blocks)
    if (LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)) > FEWEST_CASES)
      list_add(&switches, LLVMGetBasicBlockTerminator(block));
  return switches;
}

void tabulate_switches(void) {
  bool has_tables = false;
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions) {
    if (!long_switches(function).count)
      continue;
    /* Cases that store to one place then only pick the value. */
    run_function_passes(function, "early-cse,simplifycfg<sink-common-insts>");
    bool changed = false;
    struct list switches = long_switches(function);
    FOR_EACH (LLVMValueRef, branch, switches) {
      hoist_few(branch);
      changed |= tabulate(branch);
    }
    if (changed)
      run_function_passes(function, "simplifycfg");
    has_tables |= changed;
  }
  /* The copies of an unrolled loop share one table. */
  if (has_tables)
    run_passes("constmerge", NULL);
}
