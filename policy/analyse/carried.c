/* A private variable that lives across iterations can show the schedule:

     #pragma omp for schedule(static) firstprivate(v)
     for (int i = 0; i < n; i++)
       x[i] = v = v < 0 ? f(i) : v + 3;

   is right only if each thread has one run of iterations, in order. Most such
   variables show nothing, and must not slow their loops down:

   - one with no value before the loop. An iteration cannot know that it is not
     its thread's first, so it has to write before it reads;
   - one that only accumulates, and is then merged by the same operator, in a
     reduction, an atomic update or a critical section;
   - one that iterations overwrite, for lastprivate.

   Where the variable's value can go is its slice. */
#include "policy/analyse/carried.h"

#include "policy/analyse/calls.h"
#include "policy/analyse/effects.h"
#include "policy/analyse/slice.h"
#include "policy/analyse/uses.h"

/* Kinds of arithmetic. No grouping changes what one kind alone accumulates. */
enum family { COPIES, SUMS, PRODUCTS, COMPARISONS, ANY_FAMILY, NO_FAMILY };

static enum family family_of(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMAdd:
  case LLVMFAdd:
  case LLVMSub:
  case LLVMFSub:
    return SUMS;
  case LLVMMul:
  case LLVMFMul:
  case LLVMFDiv:
  case LLVMShl:
    return PRODUCTS;
  case LLVMICmp:
  case LLVMFCmp:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
    return COMPARISONS;
  case LLVMCall:
    if (is_call_to_family(instruction, "llvm.fma.") ||
        is_call_to_family(instruction, "llvm.fmuladd."))
      return SUMS;
    return may_write(instruction) ? COPIES : COMPARISONS; /* as fmax */
  default:
    return LLVMIsABinaryOperator(instruction) ? NO_FAMILY : COPIES;
  }
}

/* NO_FAMILY unless EFFECT merges a thread's value with the others'. */
static enum family merge_family(const struct slice *slice,
                                LLVMValueRef effect) {
  if (is_call_to(effect, "heddle_reduce")) {
    uint64_t operation = constant_operand(effect, REDUCE_OPERATOR);
    return operation == HEDDLE_USER_DEFINED ||
                   constant_operand(effect, REDUCE_ELEMENT) == HEDDLE_OTHER
               ? ANY_FAMILY
           : operation == HEDDLE_ADD      ? SUMS
           : operation == HEDDLE_MULTIPLY ? PRODUCTS
                                          : COMPARISONS;
  }
  if (!address_of(effect) || set_has(&slice->values, address_of(effect)) ||
      map_get(&slice->controlled, effect))
    return NO_FAMILY;
  if (is_blind_update(effect)) {
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(effect);
    return operation == LLVMAtomicRMWBinOpXchg ? NO_FAMILY
           : operation == LLVMAtomicRMWBinOpAdd ||
                   operation == LLVMAtomicRMWBinOpSub ||
                   operation == LLVMAtomicRMWBinOpFAdd
               ? SUMS
               : COMPARISONS;
  }
  /* total = total + own */
  LLVMValueRef result = LLVMIsAStoreInst(effect)
                            ? LLVMIsAInstruction(LLVMGetOperand(effect, 0))
                            : NULL;
  for (int i = 0; result && i < LLVMGetNumOperands(result); i++)
    if (LLVMIsALoadInst(LLVMGetOperand(result, i)) &&
        address_of(LLVMGetOperand(result, i)) == address_of(effect))
      return family_of(result);
  return NO_FAMILY;
}

struct variable {
  const struct marked_loop *loop;
  struct map *if_last; /* blocks that only the last iteration's thread runs */
  LLVMValueRef holder; /* a phi in the header, or an alloca */
};

static bool tests_last(LLVMValueRef condition) {
  LLVMValueRef tested =
      LLVMIsAICmpInst(condition) ? LLVMGetOperand(condition, 0) : condition;
  return is_call_to(tested, "heddle_loop_end") ||
         is_call_to(tested, "heddle_ran_last");
}

struct map *blocks_if_last(const struct marked_loop *loop) {
  struct map *if_last = NEW(struct map);
  struct list blocks = blocks_of(function_of(loop->declare));
  FOR_EACH (LLVMBasicBlockRef, block, blocks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        is_in_loop(loop, branch) || !tests_last(LLVMGetCondition(branch)))
      continue;
    struct list guarded = blocks_under(branch);
    FOR_EACH (LLVMBasicBlockRef, each, guarded)
      map_add(if_last, each);
  }
  return if_last;
}

static bool is_lastprivate_copy(void *context, LLVMValueRef user,
                                LLVMValueRef used) {
  const struct variable *variable = context;
  if (is_in_loop(variable->loop, user))
    return false;
  if (LLVMIsASelectInst(user) && tests_last(LLVMGetOperand(user, 0)))
    return true;
  if (LLVMIsAPHINode(user))
    for (unsigned i = 0; i < LLVMCountIncoming(user); i++)
      if (LLVMGetIncomingValue(user, i) == used &&
          map_get(variable->if_last, LLVMGetIncomingBlock(user, i)))
        return true;
  return map_get(variable->if_last, LLVMGetInstructionParent(user));
}

static bool is_in_loop_or_last(void *context, LLVMValueRef user,
                               LLVMValueRef used) {
  return is_in_loop(((struct variable *)context)->loop, user) ||
         is_lastprivate_copy(context, user, used);
}

static void add_variable(struct slice *slice, struct variable *variable) {
  slice->context = variable;
  if (LLVMIsAPHINode(variable->holder))
    add_value(slice, variable->holder);
  else
    add_contents(slice, variable->holder);
}

/* The values that iterations give the variable without regard to its old one.
 */
static struct list assigned_values(const struct variable *variable,
                                   const struct slice *slice) {
  const struct marked_loop *loop = variable->loop;
  struct list given = {0}, assigned = {0};
  FOR_EACH (LLVMValueRef, value, slice->values.list) {
    if (!is_choice(value) || !is_in_loop(loop, value) ||
        map_get(&slice->controlled, value))
      continue;
    if (LLVMIsAPHINode(value)) {
      for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
        if (map_get(&loop->in_body, LLVMGetIncomingBlock(value, i)) ||
            LLVMGetInstructionParent(value) != loop->header)
          list_add(&given, LLVMGetIncomingValue(value, i));
    } else if (!set_has(&slice->values, LLVMGetOperand(value, 0))) {
      list_add(&given, LLVMGetOperand(value, 1));
      list_add(&given, LLVMGetOperand(value, 2));
    }
  }
  struct list uses = LLVMIsAPHINode(variable->holder)
                         ? (struct list){0}
                         : uses_through(variable->holder);
  FOR_EACH (struct use *, use, uses)
    if (LLVMIsAStoreInst(use->instruction) &&
        loop_contains(loop, use->instruction) &&
        !map_get(&slice->controlled, use->instruction))
      list_add(&given, LLVMGetOperand(use->instruction, 0));
  FOR_EACH (LLVMValueRef, value, given)
    if (!set_has(&slice->values, value))
      list_add(&assigned, value);
  return assigned;
}

static bool keeps_to(enum family family, const struct variable *variable,
                     const struct slice *slice) {
  if (family == ANY_FAMILY)
    return true;
  FOR_EACH (LLVMValueRef, value, slice->values.list) {
    /* After the loop, lastprivate steps a collapsed loop's variables. */
    if (!LLVMIsAInstruction(value) ||
        !has_operand_in(&slice->values.members, value) ||
        (family == COPIES && !is_in_loop(variable->loop, value)))
      continue;
    if (family_of(value) != COPIES && family_of(value) != family)
      return false;
  }
  /* "found = 1" is the same in any order, and in any number of threads. */
  struct list assigned = assigned_values(variable, slice);
  FOR_EACH (LLVMValueRef, value, assigned)
    if (family != COPIES && !(family == COMPARISONS && LLVMIsAConstant(value)))
      return false;
  return true;
}

static bool is_state(struct variable variable) {
  struct slice all = {.is_cut = is_lastprivate_copy};
  struct slice after = {.is_cut = is_in_loop_or_last};
  add_variable(&all, &variable);
  add_variable(&after, &variable);
  if (!all.effects.list.count)
    return all.was_cut && !keeps_to(COPIES, &variable, &all);
  /* What reaches a merge only by way of another variable is not accumulated. */
  FOR_EACH (LLVMValueRef, effect, all.effects.list) {
    enum family family = merge_family(&all, effect);
    if (family == NO_FAMILY || !set_has(&after.effects, effect) ||
        is_in_loop(variable.loop, effect) || !keeps_to(family, &variable, &all))
      return true;
  }
  return false;
}

static bool has_value_before(const struct marked_loop *loop, LLVMValueRef phi) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (!map_get(&loop->in_body, LLVMGetIncomingBlock(phi, i)) &&
        !LLVMIsUndef(LLVMGetIncomingValue(phi, i)))
      return true;
  return false;
}

static bool writes_through_pointers(const struct marked_loop *loop) {
  struct list instructions = instructions_in(&loop->body);
  FOR_EACH (LLVMValueRef, each, instructions)
    if (effect_of(each) == CHANGES &&
        !(address_of(each) && is_shared_memory(address_of(each))))
      return true;
  return false;
}

/* OBJECT is an alloca, or memory that the thread has allocated. */
static bool holds_state(struct variable variable, LLVMValueRef object) {
  unsigned inside = 0, outside = 0;
  struct list uses = uses_through(object);
  FOR_EACH (struct use *, use, uses) {
    LLVMValueRef place = use->fork ? use->fork : use->instruction;
    if (!is_lifetime_marker(place) && !is_call_to(place, "free"))
      *(is_in_loop(variable.loop, place) ? &inside : &outside) |= use->kinds;
  }
  if (is_call_to(object, "calloc"))
    outside |= WRITES;
  if ((inside | outside) & ESCAPES)
    return outside && (inside & (WRITES | REDUCED_INTO) ||
                       writes_through_pointers(variable.loop));
  if (!(inside & (WRITES | REDUCED_INTO)) ||
      !(outside & (WRITES | REDUCED_INTO)))
    return false;
  variable.holder = object;
  return !LLVMIsAAllocaInst(object) || is_state(variable);
}

bool carries_state(const struct marked_loop *loop) {
  if (!loop->header)
    return false;
  struct variable variable = {loop, blocks_if_last(loop), NULL};
  struct list phis = phis_of(loop->header);
  FOR_EACH (LLVMValueRef, phi, phis) {
    variable.holder = phi;
    if (has_value_before(loop, phi) && is_state(variable))
      return true;
  }
  struct list instructions = instructions_of(function_of(loop->declare));
  FOR_EACH (LLVMValueRef, object, instructions) {
    bool is_allocated =
        LLVMTypeOf(object) == ir.pointer && facts_of(object) & USES_HEAP;
    if ((LLVMIsAAllocaInst(object) || is_allocated) &&
        !is_in_loop(loop, object) && holds_state(variable, object))
      return true;
  }
  return false;
}
