#include "policy/analyse/batches.h"

#include "policy/analyse/calls.h"
#include "policy/analyse/effects.h"
#include "policy/analyse/scope.h"

enum { HEAVIEST = 160, HEAVIEST_WITHOUT_LOADS = 40, CALL_WEIGHT = 40 };

static bool has_early_operands(const struct marked_loop *loop,
                               const struct map *early, LLVMValueRef user) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(user, i));
    if (operand && !map_get(early, operand) && is_in_loop(loop, operand))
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

struct list early_part(const struct marked_loop *loop) {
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
    if (facts_of(instruction) & TAKES_LOCK || is_poll(instruction))
      return true;
  return false;
}

const char *heaviness_of(const struct marked_loop *loop) {
  if (!loop->body.count || loop->safelen || !has_plain_header(loop) ||
      can_claim_memory(function_of(loop->declare)))
    return "its iterations may wait for each other";
  unsigned weight = 0;
  struct list instructions = instructions_in(&loop->body);
  FOR_EACH (LLVMValueRef, instruction, instructions) {
    bool is_call = LLVMIsACallInst(instruction) &&
                   !LLVMIsAIntrinsicInst(instruction) &&
                   !is_call_to(instruction, "heddle_loop_index");
    if (is_call && (may_write(instruction) || facts_of(instruction)))
      return "it calls a function with effects, or holds a construct";
    weight += is_call ? CALL_WEIGHT : 1;
  }
  if (weight > HEAVIEST)
    return "an iteration has enough arithmetic to hide its loads";
  FOR_EACH (LLVMBasicBlockRef, block, loop->body)
    if (on_cycle(block, loop->header))
      return "it holds another loop";
  return fetched_bytes(loop) || weight <= HEAVIEST_WITHOUT_LOADS
             ? NULL
             : "it has no load to issue early";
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
