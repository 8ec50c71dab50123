/* Which recursive functions get an explicit stack, and which loops around them
   refill their lanes. docs/performance.md has the measurements. */
#include "policy/analyse/calls.h"
#include "policy/analyse/polls.h"
#include "policy/divergence/divergence.h"
#include "policy/divergence/machine.h"
#include "policy/divergence/overflow.h"
#include "policy/ir/options.h"
#include "policy/ir/report.h"

enum {
  MOST_LOCAL_BYTES = 512,
  MOST_MUTUAL_BYTES = 64,
  REFILL_SLACK = 24 /* instructions */
};

static struct map decided;

static const char *obstacle_in(LLVMValueRef function) {
  if (is_checked())
    return "-fheddle-check is in effect";
  unsigned facts = facts_of_function(function);
  if (facts & (USES_STATE | TAKES_LOCK))
    return "it uses OpenMP constructs or routines";
  if (contacts_of_function(function) & WAITS)
    return "it waits for another thread";
  if (has_dynamic_alloca(function))
    return "it has a variable-length array";
  return NULL;
}

/* Every level of a group takes the room of its largest member. */
static const char *reason_for_native(const struct set *group) {
  FOR_EACH (LLVMValueRef, member, group->list)
    if (frame_size(member) >
        (group->list.count > 1 ? MOST_MUTUAL_BYTES : MOST_LOCAL_BYTES))
      return "its variables are large";
  return NULL;
}

/* A copy of a call would be one more place for lanes to be apart. */
static void mark_explicit(const struct set *group) {
  FOR_EACH (LLVMValueRef, member, group->list) {
    set_tag(member, EXPLICIT_TAG, "");
    struct list calls = calls_into(group, member);
    FOR_EACH (LLVMValueRef, call, calls)
      set_call_flag(call, "noduplicate");
  }
}

static void remark(const struct list *members, const char *outcome,
                   const struct options *options) {
  FOR_EACH (LLVMValueRef, member, *members)
    if (options->remarks)
      report(member, "optimized", "recursive function '%s' %s",
             source_name(member), outcome);
}

static void choose_form(const struct set *group,
                        const struct options *options) {
  const char *reason =
      options->recursion == NATIVE_RECURSION     ? "the form was forced"
      : options->recursion == EXPLICIT_RECURSION ? NULL
                                                 : reason_for_native(group);
  if (reason) {
    remark(&group->list, text("keeps native calls: %s", reason), options);
  } else {
    mark_explicit(group);
    remark(&group->list, "becomes a loop over an explicit stack", options);
  }
}

static void choose_for_group(struct set group, const struct options *options) {
  FOR_EACH (LLVMValueRef, member, group.list)
    map_add(&decided, member);
  FOR_EACH (LLVMValueRef, member, group.list) {
    const char *obstacle = obstacle_in(member);
    if (!obstacle)
      continue;
    if (options->recursion == EXPLICIT_RECURSION)
      report(member, "warning",
             "-fheddle-recursion=explicit does not apply to '%s': %s",
             source_name(member), obstacle);
    remark(&group.list, text("keeps native calls: %s", obstacle), options);
    return;
  }
  FOR_EACH (LLVMValueRef, member, group.list)
    run_function_passes(member, "tailcallelim");
  if (calls_into(&group, group.list.items[0]).count)
    choose_form(&group, options);
  else
    remark(&group.list, "becomes a loop that needs no stack", options);
}

void choose_recursion(LLVMValueRef region, const struct options *options) {
  if (!(facts_of_function(region) & RECURSES))
    return;
  struct list functions = reachable_functions(region);
  FOR_EACH (LLVMValueRef, function, functions) {
    if (function == region || is_body(function))
      continue;
    note_place(function);
    if (facts_of_function(function) & RECURSES && map_add(&decided, function) &&
        group_of(function).list.count)
      choose_for_group(group_of(function), options);
  }
}

static bool is_small_call(LLVMValueRef call) {
  return callee_of(call) &&
         (LLVMGetIntrinsicID(callee_of(call)) || facts_of(call) & ONLY_STATE) &&
         !LLVMIsAMemIntrinsic(call);
}

/* The one recursion in LOOP, if the rest of it is short. Few lanes at a time
   will run that rest. */
static LLVMValueRef refilled_call(const struct marked_loop *loop) {
  LLVMValueRef found = NULL;
  struct list instructions = instructions_in(&loop->body);
  FOR_EACH (LLVMValueRef, call, instructions) {
    if (!LLVMIsACallInst(call) || is_small_call(call))
      continue;
    if (found || !callee_of(call) || !tag_of(callee_of(call), EXPLICIT_TAG))
      return NULL;
    found = call;
  }
  if (!found)
    return NULL;
  FOR_EACH (LLVMBasicBlockRef, block, loop->body)
    if (on_cycle(block, loop->header))
      return NULL;
  size_t longest = REFILL_SLACK;
  struct set group = group_of(callee_of(found));
  FOR_EACH (LLVMValueRef, member, group.list)
    longest += instructions_of(member).count;
  return instructions.count <= longest && branches(&group) ? found : NULL;
}

/* The order of a reduction must not show in its result. */
static bool is_exact_reduction(LLVMValueRef reduce) {
  uint64_t element = constant_operand(reduce, REDUCE_ELEMENT);
  return constant_operand(reduce, REDUCE_OPERATOR) != HEDDLE_USER_DEFINED &&
         (element == HEDDLE_SIGNED || element == HEDDLE_UNSIGNED);
}

static bool reduces_only_integers(struct scope *root) {
  struct list scopes = all_scopes(root);
  FOR_EACH (struct scope *, scope, scopes) {
    struct list reductions = calls_to("heddle_reduce", scope->function);
    FOR_EACH (LLVMValueRef, reduce, reductions)
      if (!is_exact_reduction(reduce))
        return false;
  }
  return true;
}

enum heddle_refill plan_refills(struct scope *root,
                                const struct options *options) {
  bool refills = false;
  struct list scopes = all_scopes(root);
  FOR_EACH (struct scope *, scope, scopes)
    FOR_EACH (struct marked_loop *, loop, scope->loops) {
      LLVMValueRef call = refilled_call(loop);
      if (!call)
        continue;
      set_call_tag(call, REFILL_TAG);
      refills = true;
      if (options->remarks)
        report(call, "optimized",
               "a thread that returns from '%s' starts its next iteration "
               "without waiting for its warp",
               source_name(callee_of(call)));
    }
  if (!refills)
    return HEDDLE_NO_REFILL;
  return reduces_only_integers(root) ? HEDDLE_REFILL_FREELY
                                     : HEDDLE_REFILL_IN_ORDER;
}

bool can_claim(const struct variant *variant, const struct marked_loop *loop) {
  const struct nest *nest = variant->nest;
  const struct heddle_plan *plan = variant->plan;
  /* Every thread of a block must start the loop, once. */
  bool fills_block = loop->levels & HEDDLE_TEAMS &&
                     loop->levels & HEDDLE_THREADS && !nest->has_num_teams &&
                     !nest->observed.one_thread && !plan->lanes;
  return plan->refills == HEDDLE_REFILL_FREELY && fills_block &&
         loop->depth == 1 && plan->coarsen == 1 && !nest->observed.order &&
         !nest->observed.matching_teams;
}
