/* Calls of libgomp that are better said in other terms, before analysis. */
#include "policy/analyse/marks.h"
#include "policy/prepare/libraries.h"
#include "policy/prepare/prepare.h"

#include <fnmatch.h>

/* From omp.h. Those in between are for a contention group and for a team. */
enum { LOW_LATENCY_ALLOCATOR = 5, THREAD_ALLOCATOR = 8 };

/* runtime/openmp/task-reduction.c has the two calls that this adds. */
static void split_parallel_reductions(LLVMValueRef call) {
  LLVMValueRef outlined = LLVMIsAFunction(LLVMGetOperand(call, 0));
  if (!outlined)
    bug("a parallel region's body is not a function");
  build_at_entry(outlined);
  CALL("heddle_task_reductions_enter", LLVMGetParam(outlined, 0));

  LLVMTypeRef types[] = {ir.pointer, ir.pointer, ir.i32, ir.i32};
  LLVMValueRef parallel = declare_function(
      "GOMP_parallel", LLVMFunctionType(ir.none, types, LENGTH(types), false));
  LLVMValueRef *arguments = arguments_of(call);
  build_before(call);
  build_call(parallel, arguments, LENGTH(types));
  replace_instruction(call,
                      CALL("heddle_task_reductions_threads", arguments[1]));
}

/* Whether all who may use the memory could use a local variable instead. A
   region's locals move to shared memory if its threads need them. */
static bool can_be_local(LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (!LLVMIsAConstantInt(LLVMGetOperand(call, i)))
      return false;
  uint64_t allocator = constant_operand(call, 2);
  return allocator == THREAD_ALLOCATOR ||
         (allocator >= LOW_LATENCY_ALLOCATOR && allocator < THREAD_ALLOCATOR &&
          tag_of(function_of(call), HEDDLE_REGION_ATTRIBUTE));
}

/* CALL is GOMP_alloc(alignment, size, allocator), from an allocate clause. */
static void make_local(LLVMValueRef call) {
  struct list users = users_of(call);
  struct list releases = {0};
  FOR_EACH (LLVMValueRef, user, users)
    if (is_call_to(user, "GOMP_free"))
      list_add(&releases, user);
  if (!releases.count)
    return;
  FOR_EACH (LLVMValueRef, release, releases)
    replace_instruction(release, NULL);
  build_before(call);
  LLVMValueRef local = new_bytes(constant_operand(call, 1));
  if (constant_operand(call, 0) > LLVMGetAlignment(local))
    LLVMSetAlignment(local, constant_operand(call, 0));
  replace_instruction(call, local);
}

/* The device only refuses a launch, and a region's function will be deleted. */
static void forget_launched_regions(void) {
  struct list launches = calls_to("GOMP_target_ext", NULL);
  FOR_EACH (LLVMValueRef, launch, launches)
    LLVMSetOperand(launch, 1, null_pointer());
}

void tell_runtime(const char *name, bool value) {
  LLVMValueRef flag = private_constant(LLVMConstInt(ir.i8, value, false));
  LLVMSetLinkage(flag, LLVMExternalLinkage);
  rename_value(flag, name);
}

static bool has_nestable_locks(void) {
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (fnmatch("omp_*_nest_lock*", name_of(function), 0) == 0)
      return true;
  return false;
}

void rewrite_libgomp_calls(void) {
  tell_runtime("heddle_nests_locks", has_nestable_locks());
  if (shares_memory())
    tell_runtime(SHARING_FLAG, true);
  forget_launched_regions();
  struct list promises = calls_to("heddle_loop_concurrent", NULL);
  FOR_EACH (LLVMValueRef, promise, promises) {
    if (LLVMIsACallInst(LLVMGetOperand(promise, 0)))
      set_call_tag(LLVMGetOperand(promise, 0), CONCURRENT_TAG);
    replace_instruction(promise, NULL);
  }
  struct list forks = calls_to("GOMP_parallel_reductions", NULL);
  FOR_EACH (LLVMValueRef, call, forks)
    split_parallel_reductions(call);
  struct list allocations = calls_to("GOMP_alloc", NULL);
  FOR_EACH (LLVMValueRef, call, allocations)
    if (can_be_local(call))
      make_local(call);
}
