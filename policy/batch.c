/* Coarsening. A thread takes several iterations at once, and issues all their
   loads before any of their stores, which is what fills the memory bus. The
   iterations are independent, so this needs no facts about aliasing.

     outer:  if (!next(0)) goto exit
     fetch:  for each phase: next(phase) and its indices
             for each phase: its loads
     inner:  if (this phase has an iteration) body
     header: if (++phase < count) goto inner; else goto outer

   The phases that have an iteration are the first so many. The others repeat
   the first one's loads, which is cheaper than a branch.

   A column is a thread's only batch, so nothing goes back to the top. Its
   phases are neighbours along the outermost dimension, and share loads. */
#include "policy/algebra.h"
#include "policy/calls.h"
#include "policy/effects.h"
#include "policy/variant.h"

#include <string.h>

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

/* PART's indices, its loads and what those need. Arithmetic on a loaded value
   would make the later loads wait. */
static struct list only_for_loads(const struct marked_loop *loop,
                                  const struct list *part) {
  struct map needed = {0};
  for (size_t i = part->count; i-- > 0;) {
    LLVMValueRef instruction = part->items[i];
    if (LLVMIsALoadInst(instruction) || is_index(loop, instruction))
      map_add(&needed, instruction);
    for (int k = 0;
         map_get(&needed, instruction) && k < LLVMGetNumOperands(instruction);
         k++)
      map_add(&needed, LLVMGetOperand(instruction, k));
  }
  struct list kept = {0};
  FOR_EACH (LLVMValueRef, instruction, *part)
    if (map_get(&needed, instruction))
      list_add(&kept, instruction);
  return kept;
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
  return only_for_loads(loop, &part);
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

/* A short column starts early, on iterations of other threads. Their loads are
   harmless unless what they load leads to another address. */
bool can_overlap(const struct marked_loop *loop) {
  struct map varying = {0};
  struct map loaded = {0};
  struct list early = early_part(loop);
  FOR_EACH (LLVMValueRef, instruction, early) {
    if (is_index(loop, instruction))
      map_add(&varying, instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
      if (map_get(&loaded, LLVMGetOperand(instruction, i)))
        return false;
      if (map_get(&varying, LLVMGetOperand(instruction, i)))
        map_add(LLVMIsALoadInst(instruction) ? &loaded : &varying, instruction);
    }
  }
  return true;
}

unsigned fetched_bytes(const struct marked_loop *loop) {
  unsigned bytes = 0;
  struct list early = early_part(loop);
  FOR_EACH (LLVMValueRef, instruction, early)
    if (LLVMIsALoadInst(instruction))
      bytes += size_of(LLVMTypeOf(instruction));
  return bytes;
}

struct batching {
  const struct marked_loop *loop;
  unsigned count;
  struct list early;
  struct map buffers; /* for each fetched value, an array with one a phase */
  bool is_column; /* the phases differ by one in the outermost index alone */
  struct algebra algebra;
  struct list loads; /* of the phases so far */
  LLVMBasicBlockRef outer, fetch, inner, again;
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

static void build_keep(struct batching *batching, LLVMValueRef original,
                       unsigned number, LLVMValueRef value) {
  LLVMBuildStore(
      ir.builder, value,
      build_entry(batching, original, LLVMTypeOf(value), int32(number)));
}

struct phase {
  struct map copies; /* of the early part */
};

static LLVMValueRef build_copy(const struct phase *phase,
                               LLVMValueRef original) {
  LLVMValueRef copy = LLVMInstructionClone(original);
  for (int i = 0; i < LLVMGetNumOperands(copy); i++)
    if (map_get(&phase->copies, LLVMGetOperand(copy, i)))
      LLVMSetOperand(copy, i, map_get(&phase->copies, LLVMGetOperand(copy, i)));
  LLVMInsertIntoBuilderWithName(ir.builder, copy, name_of(original));
  return copy;
}

static LLVMValueRef build_validity(const struct batching *batching,
                                   unsigned number) {
  LLVMValueRef walk = batching->loop->declare;
  if (batching->is_column)
    return CALL("heddle_column_has", walk, int32(number));
  return number ? CALL("heddle_walk_next", walk, int32(number)) : int32(1);
}

static void start_phase(struct batching *batching, struct phase *phases,
                        unsigned number) {
  struct phase *phase = &phases[number];
  LLVMValueRef valid = build_validity(batching, number);
  build_keep(batching, batching->loop->next, number, valid);
  FOR_EACH (LLVMValueRef, index, batching->early) {
    if (!is_index(batching->loop, index))
      continue;
    LLVMValueRef first = map_get(&phases[0].copies, index);
    LLVMValueRef copy;
    if (!first)
      copy = build_copy(phase, index);
    else if (batching->is_column)
      copy = LLVMBuildAdd(ir.builder, first,
                          int64(constant_operand(index, 1) ? 0 : number), "");
    else
      copy = LLVMBuildSelect(ir.builder, build_is_true(valid),
                             build_copy(phase, index), first, "");
    map_put(&phase->copies, index, copy);
    build_keep(batching, index, number, copy);
  }
}

/* In a stencil, one iteration's neighbour is the next one's centre. */
static LLVMValueRef earlier_load(struct batching *batching, LLVMValueRef load) {
  map_add(&batching->algebra.steady_loads, load);
  const char *spelling = spelling_of(&batching->algebra, load);
  FOR_EACH (LLVMValueRef, earlier, batching->loads)
    if (strcmp(spelling, spelling_of(&batching->algebra, earlier)) == 0)
      return earlier;
  list_add(&batching->loads, load);
  return load;
}

static void fetch_phase(struct batching *batching, struct phase *phase,
                        unsigned number) {
  FOR_EACH (LLVMValueRef, original, batching->early) {
    if (is_index(batching->loop, original))
      continue;
    LLVMValueRef copy = build_copy(phase, original);
    if (batching->is_column && LLVMIsALoadInst(copy))
      copy = earlier_load(batching, copy);
    map_put(&phase->copies, original, copy);
    if (LLVMIsALoadInst(original))
      build_keep(batching, original, number, copy);
  }
}

static void build_fetch(struct batching *batching) {
  struct phase *phases = allocate(batching->count, sizeof *phases);
  build_in(batching->fetch);
  for (unsigned i = 0; i < batching->count; i++) {
    start_phase(batching, phases, i);
    fetch_phase(batching, &phases[i], i);
  }
  CALL("heddle_port_issue_loads");
  LLVMBuildBr(ir.builder, batching->inner);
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
    LLVMValueRef initial = LLVMGetIncomingValue(phi, i);
    add_incoming(outer, initial, from);
    add_incoming(inner, batching->is_column ? initial : outer, batching->fetch);
    LLVMSetOperand(phi, i, inner);
    set_incoming_block(phi, i, batching->inner);
  }
  add_incoming(outer, phi, batching->again);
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

/* ENTRY is the branch into the loop. */
static void build_top(const struct batching *batching, LLVMValueRef entry,
                      LLVMBasicBlockRef exit) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(entry);
  replace_instruction(entry, NULL);
  bool is_column = batching->is_column;
  build_in(is_column ? batching->outer : before);
  LLVMBuildBr(ir.builder, is_column ? exit : batching->outer);
  build_in(is_column ? before : batching->outer);
  LLVMBuildCondBr(ir.builder,
                  build_is_true(CALL("heddle_walk_next",
                                     batching->loop->declare, int32(0))),
                  batching->fetch, is_column ? batching->outer : exit);
}

void batch(const struct marked_loop *loop, unsigned count, bool is_column) {
  LLVMValueRef function = function_of(loop->declare);
  struct batching batching = {.loop = loop,
                              .count = count,
                              .is_column = is_column,
                              .early = early_part(loop),
                              .outer = new_block(function),
                              .fetch = new_block(function),
                              .inner = new_block(function),
                              .again = new_block(function)};
  LLVMValueRef entry = isolate_header(loop);
  if (is_column)
    align_rows(loop, entry);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->header);
  build_before(loop->next);
  build_fetch(&batching);
  for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->header);
       LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
    carry_round(&batching, phi);

  build_in(batching.inner);
  LLVMValueRef phase = LLVMBuildPhi(ir.builder, ir.i32, "");
  build_top(&batching, entry, LLVMGetSuccessor(branch, !loop->enters));

  build_in(batching.inner);
  FOR_EACH (LLVMValueRef, original, batching.early)
    if (LLVMIsALoadInst(original) || is_index(loop, original))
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
             batching.inner, batching.again),
         count);
  /* On a shared back edge, the hint would count for the outer loop too. */
  build_in(batching.again);
  unroll(LLVMBuildBr(ir.builder, batching.outer), 1);
  add_incoming(phase, int32(0), batching.fetch);
  add_incoming(phase, following, loop->header);
}
