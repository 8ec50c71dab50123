/* Brings each nest into one place, in a form that is easy to read. */
#include "policy/prepare/prepare.h"
#include "markers.h"
#include "policy/analyse/calls.h"
#include "policy/analyse/effects.h"
#include "policy/analyse/scope.h"
#include "policy/ir/options.h"

#include <string.h>

/* Nothing here duplicates code or moves it out of a loop, so the markers keep
   their shape. */
#define SIMPLIFY                                                               \
  "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"        \
  "sroa,simplifycfg,dse,adce"

enum { LARGEST_INLINED = 20000, UNPACKING_ROUNDS = 3, INLINING_ROUNDS = 4 };

/* Code for the host alone may then call anything. */
static void fold_device_tests(void) {
  static const char *const names[] = {"omp_is_initial_device",
                                      "omp_is_initial_device_"};
  for (size_t i = 0; i < LENGTH(names); i++) {
    struct list calls = calls_to(names[i], NULL);
    FOR_EACH (LLVMValueRef, call, calls)
      replace_instruction(call, LLVMConstNull(LLVMTypeOf(call)));
  }
}

static LLVMValueRef wrap_body(LLVMValueRef outlined) {
  LLVMTypeRef parameters[] = {ir.i32, ir.pointer};
  LLVMValueRef body = new_function(text("%s.body", name_of(outlined)), ir.none,
                                   parameters, 2, outlined);
  LLVMValueRef data = LLVMGetParam(body, 1);
  build_call(outlined, &data, 1);
  LLVMBuildRetVoid(ir.builder);
  set_tag(body, BODY_TAG, "");
  never_inline(body);
  always_inline(outlined);
  return body;
}

static void make_forks_direct(void) {
  struct list calls = calls_to("GOMP_parallel", NULL);
  FOR_EACH (LLVMValueRef, call, calls) {
    LLVMValueRef outlined = LLVMIsAFunction(LLVMGetOperand(call, 0));
    if (!outlined)
      bug("a parallel region's body is not a function");
    LLVMValueRef body = wrap_body(outlined);
    LLVMValueRef arguments[] = {LLVMGetOperand(call, 2),
                                LLVMGetOperand(call, 1)};
    build_before(call);
    build_call(body, arguments, 2);
    replace_instruction(call, NULL);
  }
}

static void describe_declaration(LLVMValueRef function) {
  const char *name = name_of(function);
  LLVMValueRef definition = LLVMGetNamedFunction(ir.library, name);
  unsigned facts = facts_of_function(function);
  if (strcmp(name, "heddle_reduce") == 0)
    set_marker_effects(function, true, true);
  else if (strcmp(name, HEDDLE_VIRTUAL_TABLE_MARKER) == 0)
    set_marker_effects(function, false, false);
  else if (facts & ONLY_STATE)
    set_marker_effects(function,
                       !starts_with(name, "omp_") &&
                           strcmp(name, "heddle_loop_index") != 0 &&
                           strcmp(name, "heddle_ran_last") != 0,
                       false);
  else if (definition && !(facts & (USES_STATE | TAKES_LOCK)))
    copy_effects(function, definition);
}

static bool is_outlined_body(LLVMValueRef function) {
  struct list users = users_of(function);
  return users.count == 1 && LLVMIsAInstruction(users.items[0]) &&
         is_body(function_of(users.items[0])) &&
         has_flag(function, "alwaysinline");
}

/* The program's own noinline gives way: it cannot change a result, and a
   scheme needs to see the constructs. */
static void mark_inlining(LLVMValueRef function) {
  if (!(facts_of_function(function) & USES_STATE) || is_body(function))
    return;
  /* Other threads' accesses would break the promise of restrict. */
  forget_effects(function);
  if (is_outlined_body(function))
    return;
  if (calls_itself(function) ||
      instructions_of(function).count > LARGEST_INLINED)
    never_inline(function);
  else
    always_inline(function);
}

/* Whether nothing that other threads could notice follows FIRST in its body. */
static bool only_ends_after(LLVMValueRef first) {
  for (LLVMValueRef next = first; !LLVMIsAReturnInst(next);
       next = next_in_line(next))
    if (!next || (effect_of(next) && !is_call_to(next, "heddle_reduce")))
      return false;
  return true;
}

/* The region's end is a barrier anyway. */
static void drop_last_barriers(void) {
  struct list barriers = calls_to("GOMP_barrier", NULL);
  FOR_EACH (LLVMValueRef, barrier, barriers)
    if (is_body(function_of(barrier)) &&
        !(facts_of_function(function_of(barrier)) & SHOWS_LOCALS) &&
        only_ends_after(LLVMGetNextInstruction(barrier)))
      replace_instruction(barrier, NULL);
}

/* GCC copies a Fortran dummy argument's address into a parallel region and
   back out, though nothing can change it. */
static void drop_write_backs(LLVMValueRef region) {
  struct scope root = {.function = region};
  struct slots slots = slots_of(region);
  struct list instructions = instructions_of(region);
  FOR_EACH (LLVMValueRef, store, instructions) {
    LLVMValueRef load = LLVMIsAStoreInst(store)
                            ? LLVMIsALoadInst(LLVMGetOperand(store, 0))
                            : NULL;
    int slot =
        load ? slot_of((struct located){&root, LLVMGetOperand(load, 0)}) : -1;
    if (slot >= 0 && slots.kinds[slot] == MAP_POINTER &&
        slot == slot_of((struct located){&root, LLVMGetOperand(store, 1)}))
      replace_instruction(store, NULL);
  }
}

/* For a debugger, a region keeps the address of its slots in a variable. */
static void bypass_kept_parameter(LLVMValueRef region) {
  struct list stores = users_of(LLVMGetParam(region, 0));
  FOR_EACH (LLVMValueRef, store, stores) {
    if (!LLVMIsAStoreInst(store) || !LLVMGetVolatile(store) ||
        !LLVMIsAAllocaInst(address_of(store)))
      continue;
    struct list loads = users_of(address_of(store));
    FOR_EACH (LLVMValueRef, load, loads)
      if (LLVMIsALoadInst(load))
        replace_instruction(load, LLVMGetParam(region, 0));
  }
}

/* A slot never changes. With one load, what it points to is one object. */
static void load_slots_once(LLVMValueRef region) {
  struct scope root = {.function = region};
  LLVMValueRef *values = new_values(slots_of(region).count);
  struct list instructions = instructions_of(region);
  FOR_EACH (LLVMValueRef, load, instructions) {
    int slot = slot_of((struct located){&root, load});
    if (slot < 0 || LLVMTypeOf(load) != ir.pointer)
      continue;
    if (values[slot]) {
      replace_instruction(load, values[slot]);
      continue;
    }
    build_at_entry(region);
    LLVMValueRef copy = values[slot] = LLVMInstructionClone(load);
    LLVMSetOperand(copy, 0,
                   build_offset(LLVMGetParam(region, 0), 8 * (uint64_t)slot));
    LLVMInsertIntoBuilderWithName(ir.builder, copy, name_of(load));
    replace_instruction(load, copy);
  }
}

/* Without num_teams there are as many teams as places, so each runs one. */
static void unloop_teams(void) {
  struct list begins = calls_to("heddle_teams_begin", NULL);
  FOR_EACH (LLVMValueRef, begin, begins) {
    if (!is_zero(LLVMGetOperand(begin, TEAMS_MOST)))
      continue;
    struct list nexts = calls_to("heddle_teams_next", function_of(begin));
    FOR_EACH (LLVMValueRef, next, nexts)
      replace_instruction(next, int32(0));
  }
}

void tidy(LLVMValueRef function) {
  drop_outer_lifetimes(function);
  run_function_passes(function, SIMPLIFY);
}

/* An index is below its count. LLVM can then drop the signs from "i % 16". */
static void bound_indices(LLVMValueRef function) {
  struct list loops = loops_of(function);
  FOR_EACH (struct marked_loop *, loop, loops) {
    struct list users = users_of(loop->declare);
    FOR_EACH (LLVMValueRef, index, users)
      if (is_call_to(index, "heddle_loop_index") &&
          constant_operand(index, 1) < loop->depth)
        bound_result(index, count_of(loop, constant_operand(index, 1)));
  }
}

static void change_regions(bool (*change)(LLVMValueRef)) {
  bool changed = false;
  struct list regions = regions_of_module();
  FOR_EACH (LLVMValueRef, region, regions)
    changed |= change(region);
  if (changed) {
    run_passes("function(" SIMPLIFY ")", NULL);
    survey_calls();
  }
}

/* LLVM spares a loop whose callee it expects to inline. */
static void unroll_short_loops(LLVMValueRef function) {
  struct list held = {0};
  struct list reached = reachable_functions(function);
  FOR_EACH (LLVMValueRef, callee, reached)
    if (!has_flag(callee, "noinline") && !has_flag(callee, "alwaysinline"))
      list_add(&held, callee);
  FOR_EACH (LLVMValueRef, callee, held)
    set_flag(callee, "noinline", true);
  run_function_passes(function, "loop(loop-rotate,loop-unroll-full)");
  FOR_EACH (LLVMValueRef, callee, held)
    set_flag(callee, "noinline", false);
}

/* The C++ library's real distributions scale by a long double, in a short loop.
   Unrolled, that folds away, but LLVM would first inline the arithmetic. */
static void unroll_wide_products(void) {
  struct list products = calls_to("__wide_multiply", NULL);
  struct set functions = {0};
  FOR_EACH (LLVMValueRef, product, products)
    if (!(facts_of_function(function_of(product)) & USES_STATE))
      set_add(&functions, function_of(product));
  FOR_EACH (LLVMValueRef, function, functions.list)
    unroll_short_loops(function);
}

/* A pointer that steps through a local array, as in the loop that clears a
   reduction's copy, becomes the array and an offset. Its uses can then be
   followed. */
static void index_local_arrays(LLVMValueRef function) {
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, phi, instructions) {
    if (!LLVMIsAPHINode(phi) || LLVMCountIncoming(phi) != 2)
      continue;
    unsigned entry = !LLVMIsAAllocaInst(LLVMGetIncomingValue(phi, 0));
    LLVMValueRef array = LLVMGetIncomingValue(phi, entry);
    LLVMValueRef next = LLVMGetIncomingValue(phi, !entry);
    int64_t step;
    if (!LLVMIsAAllocaInst(array) || !LLVMIsAGetElementPtrInst(next) ||
        LLVMGetOperand(next, 0) != phi || !constant_offset(next, &step))
      continue;
    build_before(phi);
    LLVMValueRef offset = LLVMBuildPhi(ir.builder, ir.i64, "");
    add_incoming(offset, int64(0), LLVMGetIncomingBlock(phi, entry));
    build_before(next);
    add_incoming(offset, LLVMBuildAdd(ir.builder, offset, int64(step), ""),
                 LLVMGetIncomingBlock(phi, !entry));
    build_after(phi);
    replace_instruction(
        phi, LLVMBuildGEP2(ir.builder, ir.i8, array, &offset, 1, ""));
  }
}

static void for_each_function(void (*change)(LLVMValueRef)) {
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (!LLVMIsDeclaration(function))
      change(function);
}

static void simplify_if(bool has_changed) {
  if (!has_changed)
    return;
  run_passes("function(" SIMPLIFY ")", NULL);
  survey_calls();
}

void promote_variables(void) {
  mark_lifetimes(!is_checked() && !keeps_variables());
  define_manipulator_calls();
  fit_calls();
  fold_device_tests();
  run_passes("globaldce,function(sroa,early-cse,simplifycfg),globaldce", NULL);
}

void expose_forks(void) {
  let_routines_set_errno();
  rewrite_libgomp_calls();
  unloop_teams();
  make_forks_direct();
  survey_calls();
  if (await_detached_tasks())
    survey_calls();
}

void inline_constructs(void) {
  unroll_wide_products();
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (LLVMIsDeclaration(function))
      describe_declaration(function);
    else
      mark_inlining(function);
  fold_known_virtual_tables();
  int round = 0;
  do
    run_passes(
        "always-inline,globaldce,cgscc(devirt<2>(inline,function(" SIMPLIFY
        "),function-attrs)),function(lower-constant-intrinsics),globaldce",
        NULL);
  while (++round < INLINING_ROUNDS && fold_known_virtual_tables());
  translate_host_addresses();
  add_cancellation_points();
  survey_calls();
  for_each_function(drop_outer_lifetimes);
  simplify_if(give_threads_errno());
}

void unpack_all_captures(void) {
  for (int round = 0; round < UNPACKING_ROUNDS && unpack_captures(); round++)
    simplify_if(true);
}

void simplify_local_arrays(void) {
  bool has_extremes = make_extremes_atomic();
  simplify_if(expose_private_arrays() || has_extremes);
  bool has_stacked = false;
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    has_stacked |= stack_automatic_arrays(function);
  simplify_if(has_stacked);
  for_each_function(index_local_arrays);
}

void drop_all_dead_locals(void) { change_regions(drop_dead_locals); }

void dissolve_all_array_reductions(void) {
  change_regions(dissolve_array_reductions);
}

void read_slots_once(void) {
  drop_last_barriers();
  struct list regions = regions_of_module();
  FOR_EACH (LLVMValueRef, region, regions)
    drop_write_backs(region);
  FOR_EACH (LLVMValueRef, region, regions) {
    bypass_kept_parameter(region);
    share_in_place(region);
    load_slots_once(region);
    share_between_teams(region);
    /* A check would keep the hoisted load of an absent argument. */
    if (!is_checked())
      hoist_values(region);
  }
}

void propagate_bounds(void) {
  locate_throws();
  for_each_function(bound_indices);
  run_passes("function(correlated-propagation,dce),globaldce", NULL);
  survey_calls();
}
