/* The compiler cannot tell what a callee in another file does with an array:

     do concurrent (i = 1:n)
       call column(i, a)

   It may write a(:, i), or use all of a as work space. The array is shared,
   which suits the first. Here every callee is known, and the second is refused:
   all iterations store their own values to one place, and load from there. */
#include "policy/prepare/work-space.h"

#include "policy/analyse/calls.h"
#include "policy/analyse/effects.h"
#include "policy/ir/report.h"
#include "policy/prepare/prepare.h"

#include <stdlib.h>

enum { DEEPEST_CALL = 6, LARGEST_BODY = 100000 };

static void inline_callees(LLVMValueRef body) {
  for (int depth = 0; depth < DEEPEST_CALL; depth++) {
    struct list instructions = instructions_of(body);
    if (instructions.count > LARGEST_BODY)
      break;
    FOR_EACH (LLVMValueRef, call, instructions)
      if (callee_of(call) && !LLVMIsDeclaration(callee_of(call)) &&
          !is_fork(call) && !calls_itself(callee_of(call)) &&
          !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee_of(call))))
        inline_call(call);
  }
  tidy(body);
}

/* What SEEDS go into, within the LOOP. Also what a branch on those decides. */
static struct map reached_from(const struct marked_loop *loop,
                               struct set seeds) {
  FOR_EACH (LLVMValueRef, value, seeds.list) {
    struct list next = users_of(value);
    LLVMBasicBlockRef join =
        LLVMIsATerminatorInst(value)
            ? post_dominator(LLVMGetInstructionParent(value))
            : NULL;
    if (join)
      next = phis_of(join);
    FOR_EACH (LLVMValueRef, user, next)
      if (loop_contains(loop, user))
        set_add(&seeds, user);
  }
  return seeds.members;
}

static bool is_guarded(const struct marked_loop *loop, LLVMValueRef store,
                       const struct map *varying) {
  FOR_EACH (LLVMBasicBlockRef, block, loop->body) {
    if (!map_get(varying, LLVMGetBasicBlockTerminator(block)))
      continue;
    LLVMBasicBlockRef join = post_dominator(block);
    struct list arms = blocks_from(block, join ? join : loop->header);
    FOR_EACH (LLVMBasicBlockRef, arm, arms)
      if (arm != block && arm == LLVMGetInstructionParent(store))
        return true;
  }
  return false;
}

static void check_loop(struct scope *body, const struct marked_loop *loop) {
  struct set indices = {0}, unknown = {0};
  struct list instructions = instructions_in(&loop->body);
  FOR_EACH (LLVMValueRef, each, instructions) {
    if (is_index(loop, each))
      set_add(&indices, each);
    if (LLVMIsALoadInst(each) ? !is_shared_memory(address_of(each))
                              : may_read(each) || is_index(loop, each))
      set_add(&unknown, each);
  }
  struct map varies = reached_from(loop, indices);
  struct map may_vary = reached_from(loop, unknown);
  FOR_EACH (LLVMValueRef, store, instructions) {
    if (!LLVMIsAStoreInst(store) || !is_plain_access(store) ||
        !map_get(&varies, LLVMGetOperand(store, 0)) ||
        map_get(&may_vary, address_of(store)) ||
        origin_of(object_of((struct located){body, address_of(store)})) >
            AT_LAUNCH ||
        is_guarded(loop, store, &may_vary))
      continue;
    FOR_EACH (LLVMValueRef, load, instructions) {
      if (!LLVMIsALoadInst(load) || underlying_object(address_of(load)) !=
                                        underlying_object(address_of(store)))
        continue;
      report(store, "error",
             "every iteration of a 'do concurrent' uses this array as work "
             "space, so they cannot share it; declare it in a 'block'");
      report_callers(store, NULL);
      exit(EXIT_FAILURE);
    }
  }
}

void check_work_space(LLVMValueRef region) {
  if (!tag_of(region, HEDDLE_SHARES_ARRAY_ATTRIBUTE))
    return;
  struct list scopes = all_scopes(read_scopes(region));
  FOR_EACH (struct scope *, scope, scopes) {
    if (!scope->loops.count)
      continue;
    struct scope copy = {.function = clone_function(scope->function),
                         .fork = scope->fork,
                         .parent = scope->parent,
                         .regions = scope->regions};
    inline_callees(copy.function);
    copy.loops = loops_of(copy.function);
    FOR_EACH (struct marked_loop *, loop, copy.loops)
      if (loop->levels != HEDDLE_LANES)
        check_loop(&copy, loop);
    delete_function(copy.function);
  }
}
