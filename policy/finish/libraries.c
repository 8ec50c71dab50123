/* Links the device runtime and libdevice into the kernels, and gives each
   thread's state a home. */
#include "policy/divergence/overflow.h"
#include "policy/finish/finish.h"
#include "policy/prepare/prepare.h"

#include <llvm-c/Target.h>
#include <string.h>

static void add_library(const char *path, enum part_kind part) {
  LLVMModuleRef library = load_library(path);
  if (part != WHOLE_PROGRAM)
    share_runtime_state(library, part == FIRST_PART);
  LLVMSetTarget(library, LLVMGetTarget(ir.module));
  LLVMSetDataLayout(library, LLVMGetDataLayoutStr(ir.module));
  if (!link_needed(ir.module, library))
    fail("cannot link %s", path);
}

/* The state can only be a local variable where all its users are inlined. */
static void inline_state_users(const struct map *programs_own) {
  struct list users = {0};
  struct map seen = {0};
  static const char *const sources[] = {"heddle_self", "heddle_adopt"};
  for (size_t i = 0; i < LENGTH(sources); i++)
    if (LLVMGetNamedFunction(ir.module, sources[i]))
      list_add(&users, LLVMGetNamedFunction(ir.module, sources[i]));
  FOR_EACH (LLVMValueRef, function, users) {
    struct list calls = users_of(function);
    FOR_EACH (LLVMValueRef, call, calls) {
      LLVMValueRef caller =
          callee_of(call) == function ? function_of(call) : NULL;
      if (caller && !map_get(programs_own, caller) && map_add(&seen, caller)) {
        always_inline(caller);
        list_add(&users, caller);
      }
    }
  }
}

static void bind_state(void) {
  struct map states = {0};
  struct list adoptions = calls_to("heddle_adopt", NULL);
  FOR_EACH (LLVMValueRef, adoption, adoptions) {
    map_put(&states, function_of(adoption), LLVMGetOperand(adoption, 0));
    replace_instruction(adoption, NULL);
  }
  struct list calls = calls_to("heddle_self", NULL);
  FOR_EACH (LLVMValueRef, call, calls) {
    LLVMValueRef state = map_get(&states, function_of(call));
    build_before(call);
    replace_instruction(call, state ? state : CALL("heddle_self_from_table"));
  }
}

void add_runtime(const char *path, enum part_kind part) {
  struct map programs_own = {0};
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (!LLVMIsDeclaration(function))
      map_add(&programs_own, function);
  reserve_stack_routines();
  reserve_array_routines();
  /* The linker takes only what is used. */
  LLVMValueRef anchor =
      private_constant(library_function("heddle_self_from_table"));
  LLVMSetLinkage(anchor, LLVMExternalLinkage);
  add_library(path, part);
  fit_calls();
  inline_state_users(&programs_own);
  /* The team runtime is written to be specialised for each call. */
  functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (starts_with(name_of(function), "heddle_") &&
        !LLVMIsDeclaration(function) && !has_flag(function, "noinline"))
      always_inline(function);
  /* The first round makes the calls of dispatchers direct. */
  run_passes("always-inline,always-inline", NULL);
  LLVMDeleteGlobal(anchor);
  bind_state();
}

/* Else LLVM hoists no load that comes after a call of powf, for example. */
static void promise_that_assembly_returns(void) {
  struct list instructions = instructions_of_module();
  FOR_EACH (LLVMValueRef, call, instructions)
    if (LLVMIsACallInst(call) && LLVMIsAInlineAsm(LLVMGetCalledValue(call)) &&
        !LLVMGetInlineAsmHasSideEffects(LLVMGetCalledValue(call)))
      set_call_flag(call, "willreturn");
}

void add_libdevice(const char *path) {
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions) {
    if (!starts_with(name_of(function), "__nv_") || !LLVMGetFirstUse(function))
      continue;
    if (!path)
      fail("device code calls '%s', which needs CUDA's libdevice; install a "
           "CUDA toolkit and set CUDA_HOME, or run 'heddle fetch-cuda'",
           name_of(function) + strlen("__nv_"));
    add_library(path, WHOLE_PROGRAM); /* It has no state. */
    promise_that_assembly_returns();
    LLVMAddModuleFlag(
        ir.module, LLVMModuleFlagBehaviorOverride, "nvvm-reflect-prec-sqrt",
        strlen("nvvm-reflect-prec-sqrt"), LLVMValueAsMetadata(int32(1)));
    return;
  }
}
