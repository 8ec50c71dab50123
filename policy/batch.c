/* Coarsening. A thread takes several iterations at once, and issues all their
   loads before any of their stores, which is what fills the memory bus. The
   iterations are independent, so this needs no facts about aliasing.

     outer:  if (!next(0)) goto exit
     fetch:  for each phase: next(phase), its indices and its loads
     inner:  if (this phase has an iteration) body
     header: if (++phase < count) goto inner; else goto outer

   A phase with no iteration repeats the first one's loads. */
#include "policy/calls.h"
#include "policy/effects.h"
#include "policy/variant.h"

enum { HEAVIEST = 160, HEAVIEST_WITHOUT_LOADS = 40, CALL_WEIGHT = 40 };

/* Memory that no thread has to itself, so no iteration leaves a value there
   for the thread's next. */
static bool is_shared_memory(LLVMValueRef pointer) {
  LLVMValueRef object = underlying_object(pointer);
  if (LLVMIsALoadInst(object))
    return is_shared_memory(address_of(object));
  return LLVMIsAArgument(object) || LLVMIsAGlobalVariable(object) ||
         is_call_to(object, "heddle_near_variable") ||
         is_call_to(object, "heddle_far_variable");
}

static bool is_index(const struct marked_loop *loop, LLVMValueRef value) {
  return is_call_to(value, "heddle_loop_index") &&
         LLVMGetOperand(value, 0) == loop->declare;
}

static bool has_early_operands(const struct marked_loop *loop,
                               const struct map *early, LLVMValueRef user) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(user, i));
    if (operand && !map_get(early, operand) &&
        (loop_contains(loop, operand) ||
         LLVMGetInstructionParent(operand) == loop->header))
      return false;
  }
  return true;
}

/* A product that a later sum could absorb. */
static bool awaits_fusion(const struct map *early, LLVMValueRef instruction) {
  struct list users = users_of(instruction);
  return LLVMGetInstructionOpcode(instruction) == LLVMFMul &&
         users.count == 1 && !map_get(early, users.items[0]);
}

/* What an iteration can compute before the one ahead of it has run. */
static struct list early_part(const struct marked_loop *loop) {
  struct list part = {0};
  struct map early = {0};
  struct list instructions = instructions_in(&loop->body);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (is_index(loop, instruction) && map_add(&early, instruction))
      list_add(&part, instruction);
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(loop->body.items[0]);
       instruction && effect_of(instruction) != CHANGES;
       instruction = LLVMGetNextInstruction(instruction)) {
    bool can_move = is_arithmetic(instruction) ||
                    (LLVMIsALoadInst(instruction) &&
                     is_shared_memory(address_of(instruction)));
    if (can_move && has_early_operands(loop, &early, instruction) &&
        map_add(&early, instruction))
      list_add(&part, instruction);
  }
  struct list kept = {0};
  FOR_EACH (LLVMValueRef, instruction, part)
    if (!awaits_fusion(&early, instruction))
      list_add(&kept, instruction);
  return kept;
}

static bool has_plain_header(const struct marked_loop *loop) {
  LLVMValueRef first = LLVMGetFirstInstruction(loop->header);
  while (LLVMIsAPHINode(first))
    first = LLVMGetNextInstruction(first);
  return first == loop->next && users_of(loop->next).count == 1 &&
         LLVMIsATerminatorInst(
             LLVMGetNextInstruction(LLVMGetNextInstruction(first)));
}

/* With these a thread could claim shared memory for itself. */
static bool can_claim_memory(LLVMValueRef function) {
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (facts_of(instruction) & TAKES_LOCK || LLVMIsAFenceInst(instruction) ||
        (address_of(instruction) && !is_plain_access(instruction) &&
         LLVMGetFirstUse(instruction)))
      return true;
  return false;
}

bool is_light(const struct marked_loop *loop) {
  if (!loop->body.count || loop->safelen || !has_plain_header(loop) ||
      can_claim_memory(function_of(loop->declare)))
    return false;
  unsigned weight = 0;
  struct list instructions = instructions_in(&loop->body);
  FOR_EACH (LLVMValueRef, instruction, instructions) {
    bool is_call = LLVMIsACallInst(instruction) &&
                   !LLVMIsAIntrinsicInst(instruction) &&
                   !is_call_to(instruction, "heddle_loop_index");
    if (is_call && (may_write(instruction) || facts_of(instruction)))
      return false;
    weight += is_call ? CALL_WEIGHT : 1;
  }
  if (weight > HEAVIEST)
    return false;
  FOR_EACH (LLVMBasicBlockRef, block, loop->body)
    if (on_cycle(block, loop->header))
      return false;
  struct list early = early_part(loop);
  FOR_EACH (LLVMValueRef, instruction, early)
    if (LLVMIsALoadInst(instruction))
      return true;
  return weight <= HEAVIEST_WITHOUT_LOADS;
}

struct batching {
  const struct marked_loop *loop;
  unsigned count;
  struct list early;
  struct map buffers; /* for each fetched value, an array with one a phase */
  struct map first;   /* the first phase's indices */
  LLVMBasicBlockRef outer, fetch, inner;
};

static LLVMValueRef build_entry(struct batching *batching, LLVMValueRef key,
                                LLVMTypeRef type, LLVMValueRef phase) {
  LLVMValueRef buffer = map_get(&batching->buffers, key);
  if (!buffer) {
    buffer = new_local(LLVMArrayType2(type, batching->count));
    map_put(&batching->buffers, key, buffer);
  }
  return LLVMBuildInBoundsGEP2(ir.builder, type, buffer, &phase, 1, "");
}

static LLVMValueRef build_fetched(struct batching *batching,
                                  LLVMValueRef original, LLVMValueRef phase) {
  LLVMTypeRef type = LLVMTypeOf(original);
  return LLVMBuildLoad2(ir.builder, type,
                        build_entry(batching, original, type, phase), "");
}

static void fetch_phase(struct batching *batching, unsigned phase) {
  const struct marked_loop *loop = batching->loop;
  LLVMValueRef valid =
      phase ? CALL("heddle_walk_next", loop->declare, int32(phase)) : int32(1);
  LLVMBuildStore(ir.builder, valid,
                 build_entry(batching, loop->next, ir.i32, int32(phase)));
  struct map copies = {0};
  FOR_EACH (LLVMValueRef, original, batching->early) {
    LLVMValueRef copy = LLVMInstructionClone(original);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
      if (map_get(&copies, LLVMGetOperand(copy, i)))
        LLVMSetOperand(copy, i, map_get(&copies, LLVMGetOperand(copy, i)));
    LLVMInsertIntoBuilder(ir.builder, copy);
    if (is_index(loop, original) && phase == 0)
      map_put(&batching->first, original, copy);
    else if (is_index(loop, original))
      copy = LLVMBuildSelect(ir.builder, build_is_true(valid), copy,
                             map_get(&batching->first, original), "");
    map_put(&copies, original, copy);
    LLVMBuildStore(
        ir.builder, copy,
        build_entry(batching, original, LLVMTypeOf(copy), int32(phase)));
  }
}

/* Or LLVM sinks each load back to its use. */
static void build_compiler_barrier(void) {
  LLVMTypeRef type = LLVMFunctionType(ir.none, NULL, 0, false);
  static const char clobbers[] = "~{memory}";
  LLVMBuildCall2(ir.builder, type,
                 LLVMGetInlineAsm(type, "", 0, clobbers, sizeof clobbers - 1,
                                  true, false, LLVMInlineAsmDialectATT, false),
                 NULL, 0, "");
}

static void add_incoming(LLVMValueRef phi, LLVMValueRef value,
                         LLVMBasicBlockRef block) {
  LLVMAddIncoming(phi, &value, &block, 1);
}

/* The header's PHI now closes a phase. Its value passes round through a phi in
   each of the two new headers. */
static void carry_round(const struct batching *batching, LLVMValueRef phi) {
  const struct marked_loop *loop = batching->loop;
  build_in(batching->outer);
  LLVMValueRef outer = LLVMBuildPhi(ir.builder, LLVMTypeOf(phi), "");
  build_in(batching->inner);
  LLVMValueRef inner = LLVMBuildPhi(ir.builder, LLVMTypeOf(phi), "");
  struct list users = users_of(phi);
  FOR_EACH (LLVMValueRef, user, users) {
    bool inside = loop_contains(loop, user) ||
                  (LLVMGetInstructionParent(user) == loop->header);
    replace_operand(user, phi, inside ? inner : outer);
  }
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    if (map_get(&loop->in_body, from))
      continue;
    add_incoming(outer, LLVMGetIncomingValue(phi, i), from);
    LLVMSetOperand(phi, i, inner);
    set_incoming_block(phi, i, batching->inner);
  }
  add_incoming(outer, phi, loop->header);
  add_incoming(inner, outer, batching->fetch);
  add_incoming(inner, phi, loop->header);
}

/* Gives the header one way in from outside, whose branch it returns, and
   successors of its own. */
static LLVMValueRef isolate_header(const struct marked_loop *loop) {
  struct list outside = {0};
  struct list branches = users_of(LLVMBasicBlockAsValue(loop->header));
  FOR_EACH (LLVMValueRef, branch, branches)
    if (!loop_contains(loop, branch))
      list_add(&outside, LLVMGetInstructionParent(branch));
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->header);
  for (unsigned i = 0; i < 2; i++)
    split_edges(&loop->header, 1, LLVMGetSuccessor(branch, i));
  return LLVMGetBasicBlockTerminator(split_edges(
      (LLVMBasicBlockRef *)outside.items, outside.count, loop->header));
}

void batch(const struct marked_loop *loop, unsigned count) {
  LLVMValueRef function = function_of(loop->declare);
  struct batching batching = {.loop = loop,
                              .count = count,
                              .early = early_part(loop),
                              .outer = new_block(function),
                              .fetch = new_block(function),
                              .inner = new_block(function)};
  LLVMSetSuccessor(isolate_header(loop), 0, batching.outer);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->header);
  build_before(loop->next);
  for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->header);
       LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
    carry_round(&batching, phi);

  build_in(batching.inner);
  LLVMValueRef phase = LLVMBuildPhi(ir.builder, ir.i32, "");
  build_in(batching.outer);
  LLVMBuildCondBr(
      ir.builder,
      build_is_true(CALL("heddle_walk_next", loop->declare, int32(0))),
      batching.fetch, LLVMGetSuccessor(branch, !loop->enters));
  build_in(batching.fetch);
  for (unsigned i = 0; i < count; i++)
    fetch_phase(&batching, i);
  build_compiler_barrier();
  LLVMBuildBr(ir.builder, batching.inner);

  build_in(batching.inner);
  FOR_EACH (LLVMValueRef, original, batching.early)
    replace_instruction(original, build_fetched(&batching, original, phase));
  LLVMBuildCondBr(ir.builder,
                  build_is_true(build_fetched(&batching, loop->next, phase)),
                  LLVMGetSuccessor(branch, loop->enters), loop->header);

  LLVMValueRef test = LLVMGetCondition(branch);
  replace_instruction(branch, NULL);
  replace_instruction(test, NULL);
  replace_instruction(loop->next, NULL);
  build_in(loop->header);
  LLVMValueRef following = LLVMBuildAdd(ir.builder, phase, int32(1), "");
  unroll(LLVMBuildCondBr(
             ir.builder,
             LLVMBuildICmp(ir.builder, LLVMIntULT, following, int32(count), ""),
             batching.inner, batching.outer),
         count);
  add_incoming(phase, int32(0), batching.fetch);
  add_incoming(phase, following, loop->header);
}
