/* Proves that the iterations of a plain loop pass nothing to each other through
   memory, and finds what they pass in variables. */
#include "policy/analyse/effects.h"
#include "policy/sequential/sequential.h"
#include "policy/sequential/spread.h"

#include <stdlib.h>

enum { HEAVIEST_CHAIN = 12, DEEPEST_ADDRESS = 12, LARGEST_SPACING = 1 << 20 };

static uint64_t magnitude(LLVMValueRef value) {
  if (!LLVMIsAConstantInt(value) || size_of(LLVMTypeOf(value)) > 8)
    return 0;
  int64_t number = LLVMConstIntGetSExtValue(value);
  return number > -LARGEST_SPACING && number < LARGEST_SPACING ? llabs(number)
                                                               : 0;
}

/* Arithmetic that wraps round keeps values distinct, but not far apart. */
static uint64_t after_wrapping(LLVMValueRef operation, uint64_t spacing) {
  return LLVMGetNSW(operation) ? spacing : spacing > 0;
}

static uint64_t spacing_of_induction(const struct plain_loop *loop,
                                     LLVMValueRef phi) {
  LLVMValueRef next = next_value(loop, phi);
  uint64_t step = magnitude(step_of(loop, phi));
  if (!step)
    return 0;
  if (LLVMIsAGetElementPtrInst(next))
    return step * index_scale(next, 1);
  if (LLVMGetNSW(next))
    return step;
  return step == 1 &&
         size_of(LLVMTypeOf(phi)) >= size_of(LLVMTypeOf(loop->last));
}

/* The one operand that the loop computes, or -1. */
static int moving_operand(const struct plain_loop *loop, LLVMValueRef value) {
  int found = -1;
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    if (!is_inside(loop, LLVMGetOperand(value, i)))
      continue;
    if (found >= 0)
      return -1;
    found = i;
  }
  return found;
}

/* The least distance between VALUE in one iteration and in any other, or 0. */
static uint64_t spacing_of(const struct plain_loop *loop, LLVMValueRef value,
                           unsigned depth) {
  if (!is_inside(loop, value) || depth > DEEPEST_ADDRESS)
    return 0;
  if (LLVMIsAPHINode(value))
    return LLVMGetInstructionParent(value) == loop->header
               ? spacing_of_induction(loop, value)
               : 0;
  int moving = moving_operand(loop, value);
  uint64_t spacing =
      moving < 0 ? 0
                 : spacing_of(loop, LLVMGetOperand(value, moving), depth + 1);
  if (!spacing || spacing > LARGEST_SPACING)
    return 0;
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMAdd:
  case LLVMSub:
    return after_wrapping(value, spacing);
  case LLVMOr:
    return LLVMGetIsDisjoint(value) ? spacing : 0;
  case LLVMMul:
    return LLVMGetNSW(value)
               ? spacing * magnitude(LLVMGetOperand(value, !moving))
               : 0;
  case LLVMShl: {
    uint64_t bits = magnitude(LLVMGetOperand(value, 1));
    return LLVMGetNSW(value) && bits && bits < 32 ? spacing << bits : 0;
  }
  case LLVMSExt:
    return spacing;
  case LLVMZExt:
    return LLVMGetNNeg(value) ? spacing : 1;
  case LLVMGetElementPtr:
    return moving ? spacing * index_scale(value, moving) : spacing;
  default:
    return 0;
  }
}

/* The bytes that an access touches, from an element's address. */
struct field {
  LLVMValueRef element;
  int64_t start, end;
};

static struct field field_of(LLVMValueRef access) {
  struct field field = {.element = address_of(access)};
  for (int64_t offset; LLVMIsAGetElementPtrInst(field.element) &&
                       constant_offset(field.element, &offset);
       field.element = LLVMGetOperand(field.element, 0))
    field.start += offset;
  field.end = field.start + (int64_t)access_bytes(access);
  return field;
}

static bool are_independent(const struct plain_loop *loop, LLVMValueRef store,
                            LLVMValueRef other) {
  if (!address_of(other))
    return false;
  if (are_apart(store, other))
    return true;
  struct field a = field_of(store), b = field_of(other);
  uint64_t span =
      (a.end > b.end ? a.end : b.end) - (a.start < b.start ? a.start : b.start);
  return a.element == b.element && span <= spacing_of(loop, a.element, 0);
}

static const char *dependence_in_memory(struct spread *spread,
                                        const struct list *instructions) {
  FOR_EACH (LLVMValueRef, instruction, *instructions)
    if (!is_simple(instruction))
      return "it changes a local array, or has an atomic or a call with "
             "effects";
  FOR_EACH (LLVMValueRef, store, *instructions) {
    if (!LLVMIsAStoreInst(store))
      continue;
    spread->writes = true;
    FOR_EACH (LLVMValueRef, other, *instructions)
      if (effect_of(other) && !are_independent(spread->loop, store, other))
        return "an iteration may store where another loads or stores";
  }
  return NULL;
}

static void find_chain(struct spread *spread, const struct list *instructions) {
  const struct plain_loop *loop = spread->loop;
  struct list reached = {0};
  struct list phis = phis_of(loop->header);
  FOR_EACH (LLVMValueRef, phi, phis) {
    list_add(step_of(loop, phi) ? &spread->inductions : &spread->carried, phi);
    if (!step_of(loop, phi) && map_add(&spread->in_chain, phi))
      list_add(&reached, phi);
  }
  FOR_EACH (LLVMValueRef, value, reached) {
    struct list users = users_of(value);
    FOR_EACH (LLVMValueRef, user, users)
      if (is_inside(loop, user) && map_add(&spread->in_chain, user))
        list_add(&reached, user);
  }
  FOR_EACH (LLVMValueRef, instruction, *instructions)
    if (map_get(&spread->in_chain, instruction) &&
        !(LLVMIsAPHINode(instruction) &&
          LLVMGetInstructionParent(instruction) == loop->header))
      list_add(&spread->chain, instruction);
}

static bool has_other_results(const struct spread *spread,
                              const struct list *instructions) {
  struct map results = {0};
  FOR_EACH (LLVMValueRef, phi, spread->carried)
    map_add(&results, next_value(spread->loop, phi));
  FOR_EACH (LLVMValueRef, instruction, *instructions) {
    struct list users = users_of(instruction);
    FOR_EACH (LLVMValueRef, user, users)
      if (!is_inside(spread->loop, user) && !map_get(&results, instruction))
        return true;
  }
  return false;
}

const char *dependence_in(struct spread *spread) {
  const struct plain_loop *loop = spread->loop;
  if (!loop->last)
    return "it can end early, or its length is not known when it starts";
  struct list instructions = instructions_in(&loop->blocks);
  const char *refusal = dependence_in_memory(spread, &instructions);
  if (refusal)
    return refusal;
  find_chain(spread, &instructions);
  bool is_light = weight_of_code(&spread->chain) <= HEAVIEST_CHAIN;
  FOR_EACH (LLVMValueRef, link, spread->chain) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(link);
    is_light &= (LLVMIsAPHINode(link) || is_harmless_arithmetic(link)) &&
                (block == loop->header || !on_cycle(block, loop->header));
  }
  if (!is_light)
    return "more than a little arithmetic depends on earlier iterations";
  if (has_other_results(spread, &instructions))
    return "later code uses a value of its last iteration";
  spread->models = regrouping_models(spread);
  return NULL;
}
