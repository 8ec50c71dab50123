/* The reverse of fuse.c. Concurrent loops that could not be collapsed into the
   parallel loop around them become parallel regions of its teams, which can
   then be of any width. */
#include "policy/analyse/calls.h"
#include "policy/analyse/effects.h"
#include "policy/analyse/lanes.h"
#include "policy/analyse/uses.h"
#include "policy/normalise/normalise.h"
#include "policy/prepare/prepare.h"

enum { SHORTEST = 16 };

/* The value of heddle_loop_end says the same, at no cost. */
static void drop_questions(const struct marked_loop *loop) {
  struct list questions =
      calls_to("heddle_ran_last", function_of(loop->declare));
  FOR_EACH (LLVMValueRef, question, questions)
    if (dominates(loop->end, question))
      replace_instruction(question, loop->end);
}

static bool is_worth_a_region(const struct scope *scope,
                              const struct marked_loop *loop) {
  uint64_t trips = 1;
  for (unsigned d = 0; d < loop->depth; d++)
    trips *= LLVMIsAConstantInt(count_of(loop, d))
                 ? LLVMConstIntGetZExtValue(count_of(loop, d))
                 : SHORTEST;
  FOR_EACH (struct marked_loop *, other, scope->loops)
    if (other->levels == HEDDLE_LANES && loop_contains(other, loop->declare))
      return false;
  return is_concurrent(loop) && loop->header && loop->begin && loop->end &&
         !loop->safelen && trips >= SHORTEST;
}

bool may_part_levels(struct scope *root, const struct nest *nest) {
  if (!nest->is_combined || nest->region_count != 1 || nest->has_num_teams ||
      nest->drops_num_teams || !is_absent(nest->thread_limit) ||
      !is_absent(nest->num_threads) || nest->observed.order ||
      nest->observed.team_batches)
    return false;
  struct scope *body = root->children.items[0];
  bool has_any = false;
  const struct marked_loop *outer = only_worksharing_loop(body);
  FOR_EACH (struct marked_loop *, loop, body->loops)
    has_any |= is_worth_a_region(body, loop) &&
               !(outer->depth > 1 && shares_loads(body, loop, outer));
  return has_any && !body->children.count &&
         may_reshape(body, outer, &nest->observed);
}

/* Brings the merges of LOOP's reductions up to its end, makes them merges over
   threads, and returns the last; null if other code is in the way. */
static LLVMValueRef gather_reductions(const struct list *loops,
                                      const struct marked_loop *loop) {
  LLVMValueRef last = loop->end;
  struct list reductions = calls_to("heddle_reduce", function_of(last));
  FOR_EACH (LLVMValueRef, reduce, reductions) {
    if (constant_operand(reduce, REDUCE_LEVEL) != HEDDLE_LANES ||
        loop_before(loops, reduce) != loop)
      continue;
    /* Each is a variable that is stored just once, for the merge. */
    LLVMValueRef stores[2] = {NULL};
    for (unsigned i = 0; i < 2; i++) {
      LLVMValueRef variable = LLVMGetOperand(reduce, REDUCE_SHARED + i);
      struct list uses = uses_through(variable);
      FOR_EACH (struct use *, use, uses) {
        if (use->instruction == reduce || use->kinds == READS)
          continue;
        if (stores[i] || address_of(use->instruction) != variable ||
            use->kinds != WRITES)
          return NULL;
        stores[i] = use->instruction;
      }
      LLVMValueRef value = stores[i] ? LLVMGetOperand(stores[i], 0) : NULL;
      if (!value || !LLVMIsAAllocaInst(variable) ||
          LLVMGetInstructionParent(stores[i]) !=
              LLVMGetInstructionParent(reduce) ||
          (LLVMIsAInstruction(value) &&
           !dominates(value, i ? loop->end : loop->declare)))
        return NULL;
    }
    if (LLVMGetInstructionParent(reduce) != LLVMGetInstructionParent(last))
      return NULL;
    move_before(stores[0], loop->declare);
    LLVMValueRef next = LLVMGetNextInstruction(last);
    if (next == stores[1])
      next = LLVMGetNextInstruction(next);
    move_before(stores[1], next);
    if (next != reduce)
      move_before(reduce, next);
    LLVMSetOperand(reduce, REDUCE_LEVEL, int32(HEDDLE_THREADS));
    last = reduce;
  }
  return last;
}

/* Real programs forget private clauses, and then work on one thread. These two
   look for scalars and for arrays. */
static bool passes_value_on(const struct marked_loop *loop) {
  struct list phis = phis_of(loop->header);
  FOR_EACH (LLVMValueRef, phi, phis) {
    bool is_merged = false;
    struct list users = users_of(phi);
    FOR_EACH (LLVMValueRef, user, users)
      is_merged |= LLVMIsAStoreInst(user) && !is_in_loop(loop, user) &&
                   is_call_to(LLVMGetNextInstruction(user), "heddle_reduce");
    if (!is_merged)
      return true;
  }
  return false;
}

static bool has_no_scratch(LLVMValueRef fork) {
  struct scope *body = read_scopes(callee_of(fork));
  const struct marked_loop *loop = only_worksharing_loop(body);
  for (unsigned i = 1; loop && i < LLVMGetNumArgOperands(fork); i++) {
    struct list uses = is_local(LLVMGetOperand(fork, i))
                           ? uses_through(LLVMGetParam(body->function, i))
                           : (struct list){0};
    FOR_EACH (struct use *, use, uses)
      if (use->kinds & WRITES &&
          !follows_index(loop, LLVMGetOperand(use->instruction, use->operand)))
        return false;
  }
  return loop != NULL;
}

bool part_levels(struct version *version, const struct observed *observed) {
  (void)observed;
  struct scope *root = read_scopes(version->function);
  struct scope *body = root->children.items[0];
  LLVMValueRef declare = only_worksharing_loop(body)->declare;
  struct list reductions = calls_to("heddle_reduce", body->function);
  FOR_EACH (LLVMValueRef, reduce, reductions)
    if (is_reduction_over_threads(reduce) && !merge_in_place(reduce))
      return false;
  LLVMSetOperand(declare, LOOP_LEVELS, int32(HEDDLE_TEAMS));
  LLVMSetOperand(declare, LOOP_SCHEDULE, int32(HEDDLE_SCHEDULE_ANY));
  if (facts_of_function(body->function) & (HAS_BARRIER | TAKES_LOCK))
    return false;
  inline_call(body->fork);
  delete_function(body->function);

  root = read_scopes(version->function);
  struct list parted = {0};
  FOR_EACH (struct marked_loop *, loop, root->loops)
    if (loop->levels == HEDDLE_TEAMS)
      drop_questions(loop);
    else if (is_worth_a_region(root, loop))
      list_add(&parted, loop);
  struct list lasts = {0};
  FOR_EACH (struct marked_loop *, loop, parted) {
    LLVMValueRef last = gather_reductions(&root->loops, loop);
    if (!last || passes_value_on(loop))
      return false;
    list_add(&lasts, last);
  }
  FOR_EACH (struct marked_loop *, loop, parted) {
    note_remark(version,
                text("a team's threads share the loop construct at line %u",
                     LLVMGetDebugLocLine(loop->declare)));
    LLVMSetOperand(loop->declare, LOOP_LEVELS, int32(HEDDLE_THREADS));
    LLVMValueRef fork = outline(loop, lasts.items[loop_index]);
    if (!fork || !has_no_scratch(fork))
      return false;
  }
  return true;
}
