/* Copies the computation of each trip count to the host, which runs it before a
   launch to size the grid. */
#include "policy/host/peek.h"
#include "policy/program.h"
#include "policy/windows/windows.h"

#include <llvm-c/DebugInfo.h>

struct copier {
  const struct program *program;
  LLVMValueRef estimate;
  struct map copies;
};

static LLVMValueRef copy(struct copier *copier, struct located at);

static LLVMValueRef copy_operand(struct copier *copier, struct located at,
                                 unsigned index) {
  return copy(copier,
              (struct located){at.scope, LLVMGetOperand(at.value, index)});
}

/* The host may divide where the device never gets to. */
static void guard_division(LLVMValueRef division) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
  bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
  if (!is_signed && opcode != LLVMUDiv && opcode != LLVMURem)
    return;
  LLVMValueRef dividend = LLVMGetOperand(division, 0);
  LLVMValueRef divisor = LLVMGetOperand(division, 1);
  LLVMValueRef traps = LLVMBuildIsNull(ir.builder, divisor, "");
  /* Only 0 and the most negative number are their own negation. */
  if (is_signed)
    traps =
        LLVMBuildOr(ir.builder, traps,
                    LLVMBuildICmp(ir.builder, LLVMIntEQ, dividend,
                                  LLVMBuildNeg(ir.builder, dividend, ""), ""),
                    "");
  LLVMSetOperand(division, 1,
                 LLVMBuildSelect(ir.builder, traps,
                                 LLVMConstInt(LLVMTypeOf(divisor), 1, false),
                                 divisor, ""));
}

static LLVMValueRef declare_here(LLVMValueRef intrinsic) {
  return declare_function(name_of(intrinsic),
                          LLVMGlobalGetValueType(intrinsic));
}

static LLVMValueRef copy_arithmetic(struct copier *copier, struct located at) {
  LLVMValueRef clone = LLVMInstructionClone(at.value);
  LLVMInstructionSetDebugLoc(clone, NULL);
  for (int i = 0; i < LLVMGetNumOperands(clone); i++)
    LLVMSetOperand(clone, i,
                   LLVMIsAFunction(LLVMGetOperand(clone, i))
                       ? declare_here(LLVMGetOperand(clone, i))
                       : copy_operand(copier, at, i));
  guard_division(clone);
  LLVMInsertIntoBuilder(ir.builder, clone);
  return LLVMBuildFreeze(ir.builder, clone, "");
}

/* The middle iteration stands for all of them. */
static LLVMValueRef copy_index(struct copier *copier, struct located at) {
  LLVMValueRef count = int64(0);
  FOR_EACH (struct marked_loop *, loop, at.scope->loops)
    if (loop->declare == LLVMGetOperand(at.value, 0))
      count = count_of(loop, constant_operand(at.value, 1));
  return LLVMBuildLShr(ir.builder,
                       copy(copier, (struct located){at.scope, count}),
                       int64(1), "");
}

/* The conditional branch that alone leads to BLOCK, or null. */
static LLVMValueRef guard_of(LLVMBasicBlockRef block) {
  struct list branches = users_of(LLVMBasicBlockAsValue(block));
  LLVMValueRef branch = branches.count == 1 ? branches.items[0] : NULL;
  return LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? branch : NULL;
}

/* Without its test, an empty loop's count would wrap round. */
static LLVMValueRef copy_phi(struct copier *copier, struct located at) {
  LLVMValueRef usual = main_incoming(at.value);
  LLVMValueRef copied = copy(copier, (struct located){at.scope, usual});
  if (LLVMCountIncoming(at.value) != 2)
    return copied;
  unsigned way = LLVMGetIncomingValue(at.value, 1) == usual;
  LLVMValueRef other = LLVMGetIncomingValue(at.value, !way);
  LLVMBasicBlockRef block = LLVMGetIncomingBlock(at.value, way);
  LLVMValueRef guard = guard_of(block);
  if (!guard || !LLVMIsAConstantInt(other))
    return copied;
  struct located test = {at.scope, LLVMGetCondition(guard)};
  if (origin_of(test) == FROM_DATA)
    return copied;
  /* In a loop, the test may depend on the phi. */
  map_put(&copier->copies, at.value, copied);
  bool if_true = LLVMGetSuccessor(guard, 0) == block;
  return LLVMBuildSelect(ir.builder, copy(copier, test),
                         if_true ? copied : other, if_true ? other : copied,
                         "");
}

static LLVMValueRef copy_new(struct copier *copier, struct located at) {
  LLVMValueRef value = at.value;
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMIsAGlobalVariable(value))
    return CALL("heddle_estimate_variable", copier->estimate,
                map_get(&copier->program->variable_numbers, value),
                int64(size_of(LLVMGlobalGetValueType(value))));
  if (LLVMIsAConstant(value))
    return value;
  if (slot_of(at) >= 0)
    return build_bits_as(
        CALL("heddle_estimate_slot", copier->estimate, int32(slot_of(at))),
        type);
  if (LLVMIsALoadInst(value))
    return build_bits_as(CALL("heddle_estimate_load", copier->estimate,
                              copy_operand(copier, at, 0),
                              int32(size_of(type))),
                         type);
  if (LLVMIsAPHINode(value))
    return copy_phi(copier, at);
  if (is_call_to(value, "heddle_loop_index"))
    return copy_index(copier, at);
  return copy_arithmetic(copier, at);
}

/* AT must come from no later than an outer index. */
static LLVMValueRef copy(struct copier *copier, struct located at) {
  at = resolve(at);
  LLVMValueRef done = map_get(&copier->copies, at.value);
  if (!done)
    map_put(&copier->copies, at.value, done = copy_new(copier, at));
  return done;
}

/* Notes the product of COUNT values. */
static void note(struct copier *copier, unsigned quantity, struct scope *scope,
                 const LLVMValueRef *factors, unsigned count) {
  bool is_known = true;
  for (unsigned i = 0; i < count; i++)
    is_known &= origin_of((struct located){scope, factors[i]}) < FROM_DATA;
  /* Each note must make the reads that could fail it. */
  copier->copies = (struct map){0};
  LLVMValueRef product = int64(1);
  for (unsigned i = 0; is_known && i < count; i++)
    product = LLVMBuildMul(
        ir.builder, product,
        build_bits_as(copy(copier, (struct located){scope, factors[i]}),
                      ir.i64),
        "");
  CALL("heddle_estimate_note", copier->estimate, int32(quantity), product,
       int32(is_known));
}

static void note_loop(struct copier *copier, const struct menu *menu,
                      struct scope *scope, const struct marked_loop *loop) {
  unsigned depth = loop->depth;
  LLVMValueRef *counts = new_values(depth);
  for (unsigned d = 0; d < depth; d++)
    counts[d] = count_of(loop, d);
  bool on_threads = loop->levels & HEDDLE_THREADS;
  bool on_teams = loop->levels & HEDDLE_TEAMS ||
                  (on_threads && menu->plans[0].scheme == HEDDLE_FLAT);
  enum quantity quantity = on_teams ? (on_threads ? FLAT_TRIPS : OUTER_TRIPS)
                           : on_threads || !scope->fork ? INNER_TRIPS
                                                        : SIMD_TRIPS;
  note(copier, quantity, scope, counts, depth);
  if (quantity != FLAT_TRIPS || depth == 1)
    return;
  unsigned outer = outer_dimensions(depth);
  note(copier, OUTER, scope, counts, outer);
  note(copier, MIDDLE, scope, counts + outer, depth - 1 - outer);
  note(copier, INNER, scope, counts + depth - 1, 1);
}

static void note_nest(struct copier *copier, const struct menu *menu,
                      struct scope *root, const struct list *teams,
                      bool hides_regions) {
  FOR_EACH (LLVMValueRef, begin, *teams) {
    note(copier, NUM_TEAMS, root,
         (LLVMValueRef[]){LLVMGetOperand(begin, TEAMS_MOST)}, 1);
    note(copier, THREAD_LIMIT, root,
         (LLVMValueRef[]){LLVMGetOperand(begin, TEAMS_THREAD_LIMIT)}, 1);
  }
  struct list scopes = all_scopes(root);
  FOR_EACH (struct scope *, scope, scopes) {
    if (scope->regions == 1)
      note(copier, NUM_THREADS, root,
           (LLVMValueRef[]){LLVMGetOperand(scope->fork, 0)}, 1);
    FOR_EACH (struct marked_loop *, loop, scope->loops)
      if (scope->regions <= 1)
        note_loop(copier, menu, scope, loop);
  }
  if (hides_regions)
    CALL("heddle_estimate_note", copier->estimate, int32(INNER_TRIPS), int64(0),
         int32(false));
}

static void note_study(struct copier *copier, const struct study *study) {
  FOR_EACH (LLVMValueRef, length, study->lengths)
    note(copier, PLAIN_TRIPS, study->scope, &length, 1);
  if (study->arrays.count)
    CALL("heddle_check_arrays", copier->estimate,
         private_constant(word_array(&study->arrays, sizeof study->arrays)));
}

static LLVMValueRef extents_of(struct slots slots) {
  enum { SPECIAL_BITS = 0x1c };
  uint8_t *extents = allocate(slots.count, 1);
  for (unsigned i = 0; i < slots.count; i++) {
    unsigned kind = slots.kinds[i];
    bool is_copied_in =
        (kind & SPECIAL_BITS & ~MAP_ALWAYS) == 0 && kind & MAP_TO;
    if (kind == MAP_FIRSTPRIVATE_INT)
      extents[i] = NO_ADDRESS;
    else if (kind == MAP_POINTER)
      extents[i] = EXTENT_POINTER;
    else if (is_copied_in || kind == MAP_DESCRIPTOR || kind == MAP_FIRSTPRIVATE)
      extents[i] = EXTENT_SIZE;
  }
  return private_constant(
      LLVMConstDataArray(ir.i8, (char *)extents, slots.count));
}

static LLVMValueRef needs_of(const struct list *windows) {
  struct window_needs *needs = allocate(windows->count, sizeof *needs);
  FOR_EACH (struct window *, window, *windows)
    needs[window_index] = window->needs;
  return private_constant(word_array(needs, windows->count * sizeof *needs));
}

void build_configure(struct program *program, struct region *region,
                     struct scope *root, const struct nest *nest) {
  struct list teams = calls_to("heddle_teams_begin", root->function);
  struct slots slots = slots_of(root->function);
  swap_modules(program);
  LLVMTypeRef parameters[] = {ir.pointer, ir.pointer};
  region->configure = new_function("configure", ir.none, parameters, 2, NULL);
  region->menu_global =
      private_constant(word_array(&region->menu, sizeof region->menu));
  struct copier copier = {program, new_bytes(sizeof(struct estimate)), {0}};
  CALL("heddle_estimate_begin", copier.estimate,
       LLVMGetParam(region->configure, 0), extents_of(slots),
       int32(slots.count));
  note_nest(&copier, &region->menu, root, &teams, nest->hides_regions);
  note_study(&copier, &region->study);
  CALL("heddle_estimate_end", copier.estimate, region->menu_global,
       LLVMGetParam(region->configure, 1));
  if (region->windows.count)
    CALL("heddle_open_windows", copier.estimate, region->menu_global,
         needs_of(&region->windows), int32(region->windows.count),
         LLVMGetParam(region->configure, 1));
  LLVMBuildRetVoid(ir.builder);
  swap_modules(program);
}
