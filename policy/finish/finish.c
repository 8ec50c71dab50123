/* From the kernels to optimised IR for one kind of device. */
#include "policy/finish/finish.h"
#include "policy/analyse/calls.h"
#include "policy/analyse/effects.h"
#include "policy/analyse/uses.h"
#include "policy/apply/apply.h"
#include "policy/checks/checks.h"
#include "policy/divergence/divergence.h"
#include "policy/divergence/overflow.h"
#include "policy/finish/specialise.h"
#include "policy/host/program.h"
#include "policy/sequential/sequential.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

/* A library's name for a function that the device itself provides. */
#define FOREIGN_PREFIX "heddle_host_"

static bool is_root(LLVMValueRef global) {
  return tag_of(global, KERNEL_TAG) || is_common_variable(global) ||
         starts_with(name_of(global), RESERVED_PREFIX);
}

/* Our own memcpy or sin must not catch the calls that LLVM makes by those
   names, nor hide the device's. */
static void hide_definitions(void) {
  struct list globals = globals_of(ir.module);
  FOR_EACH (LLVMValueRef, global, globals) {
    if (LLVMIsDeclaration(global) || is_root(global) ||
        starts_with(name_of(global), "llvm."))
      continue;
    LLVMSetLinkage(global, LLVMInternalLinkage);
    if (!starts_with(name_of(global), "heddle_"))
      rename_value(global, text("device_%s", name_of(global)));
  }
  FOR_EACH (LLVMValueRef, global, globals)
    if (starts_with(name_of(global), FOREIGN_PREFIX))
      rename_value(global,
                   text("%s", name_of(global) + strlen(FOREIGN_PREFIX)));
}

/* C11 has no scopes. Only a sequentially consistent fence of the runtime's is
   meant for the host too, unless the two share their memory. */
static void narrow_atomics(void) {
  const char *scope = shares_memory() ? "" : "device";
  unsigned device = LLVMGetSyncScopeID(ir.context, scope, strlen(scope));
  struct list instructions = instructions_of_module();
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (LLVMIsAtomic(instruction) && !LLVMIsAtomicSingleThread(instruction) &&
        !(LLVMIsAFenceInst(instruction) &&
          LLVMGetOrdering(instruction) ==
              LLVMAtomicOrderingSequentiallyConsistent))
      LLVMSetAtomicSyncScopeID(instruction, device);
}

static bool is_only_copied(LLVMValueRef local, const struct map *needed) {
  struct list uses = uses_through(local);
  FOR_EACH (struct use *, use, uses) {
    LLVMValueRef user = use->instruction;
    if (is_lifetime_marker(user))
      continue;
    if (!LLVMIsAMemIntrinsic(user))
      return false;
    LLVMValueRef target = underlying_object(LLVMGetOperand(user, 0));
    if (!LLVMIsAAllocaInst(target) || map_get(needed, target))
      return false;
  }
  return true;
}

/* Saving and restoring the state leaves its unused parts going round in a
   circle of copies, which LLVM does not see through. */
static void drop_idle_copies(LLVMValueRef function) {
  struct list instructions = instructions_of(function);
  struct map needed = {0};
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (LLVMValueRef, local, instructions)
      if (LLVMIsAAllocaInst(local) && !map_get(&needed, local) &&
          !is_only_copied(local, &needed))
        changed = map_add(&needed, local);
  }
  FOR_EACH (LLVMValueRef, copy, instructions)
    if (LLVMIsAMemIntrinsic(copy) && is_local(LLVMGetOperand(copy, 0)) &&
        !map_get(&needed, underlying_object(LLVMGetOperand(copy, 0))))
      replace_instruction(copy, NULL);
}

void optimise(struct program *program) {
  LLVMTargetMachineRef machine = target_machine(
      LLVMGetTarget(ir.module), is_for_gpu() ? program->architecture : "");
  hide_definitions();
  narrow_atomics();
  run_passes(is_for_gpu() ? "globaldce,default<O3>" : "globaldce,default<O1>",
             machine);
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions) {
    drop_idle_copies(function);
    spare_idle_exchanges(function);
  }
  run_passes("function(sroa)", machine);
}

/* Whether a copy of the module would differ in anything that VALUE leads to. */
static bool leads_to_variable(LLVMValueRef value, struct map *seen) {
  if (!map_add(seen, value))
    return false;
  if (LLVMIsAGlobalVariable(value) && !LLVMIsGlobalConstant(value))
    return LLVMGetPointerAddressSpace(LLVMTypeOf(value)) != SHARED_SPACE &&
           strcmp(name_of(value), HEDDLE_DEVICE_SYMBOL) != 0;
  if (LLVMIsAGlobalVariable(value) && is_common_variable(value))
    return true;
  struct list users = {0};
  if (LLVMIsAFunction(value))
    users = instructions_of(value);
  else
    list_add(&users, value);
  FOR_EACH (LLVMValueRef, user, users)
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
      if (LLVMIsAConstant(LLVMGetOperand(user, i)) &&
          leads_to_variable(LLVMGetOperand(user, i), seen))
        return true;
  return false;
}

static void measure(struct heddle_variant *variant, struct heddle_plan *plan) {
  LLVMValueRef kernel = LLVMGetNamedFunction(ir.module, variant->symbol);
  unsigned facts = facts_of_function(kernel);
  variant->uses_heap |= (facts & USES_HEAP) != 0;
  variant->uses_variables |=
      is_for_gpu() && leads_to_variable(kernel, &(struct map){0});
  variant->prints |= facts & PRINTS || plan->scheme == HEDDLE_DYNAMIC;
  if (facts & GROWS_STACK && plan->call_bytes < call_bytes_of(kernel))
    plan->call_bytes = call_bytes_of(kernel);
  if (!(facts & RECURSES))
    return;
  /* A level of recursion that may post a loop takes more frames. */
  uint64_t bytes =
      HEDDLE_USUAL_STACK_BYTES +
      size_stack_of(kernel,
                    heddle_descends(plan) ? HEDDLE_USUAL_STACK_BYTES : 0);
  if (bytes > variant->stack_bytes)
    variant->stack_bytes = bytes < UINT32_MAX ? bytes : UINT32_MAX;
}

static struct list kernels_of_module(void) {
  struct list kernels = {0};
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (tag_of(function, KERNEL_TAG))
      list_add(&kernels, function);
  return kernels;
}

void size_stacks(struct program *program) {
  guard_stacks();
  struct map measured = {0};
  FOR_EACH (struct region *, region, program->regions)
    for (uint32_t i = 0; i < region->variant_count; i++) {
      measure(&region->variants[i], region->plans[i]);
      map_add(&measured,
              LLVMGetNamedFunction(ir.module, region->variants[i].symbol));
    }
  /* A child kernel has the stack that was reserved for its parent. */
  struct list kernels = kernels_of_module();
  FOR_EACH (LLVMValueRef, kernel, kernels)
    if (!map_get(&measured, kernel))
      size_stack_of(kernel, has_descent() ? HEDDLE_USUAL_STACK_BYTES : 0);
  inline_guards();
}

static const char *path_of(const struct program *program) {
  return text("%s/%s.ll", program->output, is_for_gpu() ? "nvptx" : "emulator");
}

void keep_for_jit(struct program *program) {
  if (program->jit)
    keep_for_specialising(text("%s.bc", path_of(program)));
}

void write_code(const struct program *program, const char *path) {
  if (program->debug && !is_for_gpu())
    write_with_debugging(path);
  else
    write_module(path);
}

void write_device_code(struct program *program) {
  if (!program->debug)
    LLVMStripModuleDebugInfo(ir.module);
  if (program->part == OTHER_PART) {
    write_other_modules(program);
    return;
  }
  if (program->is_secondary)
    attach_regions(program);
  bind_variables(&program->variables);
  /* libgomp may copy to a variable that device code cannot change. */
  FOR_EACH (const struct variable *, variable, program->variables)
    if (!(variable->entry.flags & HEDDLE_IS_IMPORTED))
      LLVMSetGlobalConstant(
          LLVMGetNamedGlobal(ir.module, variable->entry.symbol), false);
  write_code(program, path_of(program));
}

/* llc knows that a kernel's pointers are to global memory. The optimiser has to
   be told, or it takes them to reach shared memory too. */
static void make_gpu_kernel(LLVMValueRef kernel) {
  LLVMSetFunctionCallConv(kernel, LLVMPTXKernelCallConv);
  if (LLVMGetFirstUse(kernel)) /* A child kernel has no inputs. */
    return;
  LLVMValueRef confined = confine_parameters(kernel, GLOBAL_SPACE);
  delete_function(kernel);
  /* Else LLVM may freeze a cast, and forget where it came from. */
  struct list first = contents_of(LLVMGetEntryBasicBlock(confined));
  FOR_EACH (LLVMValueRef, cast, first)
    if (LLVMIsAAddrSpaceCastInst(cast) && LLVMGetFirstUse(cast)) {
      build_after(cast);
      build_assumption("noundef", (LLVMValueRef[]){cast}, 1);
    }
}

void make_gpu_kernels(struct program *program) {
  if (!program->debug)
    LLVMStripModuleDebugInfo(ir.module);
  struct list kernels = kernels_of_module();
  FOR_EACH (LLVMValueRef, kernel, kernels)
    make_gpu_kernel(kernel);
}

/* The emulator's threads are fibers, so one that polls must give way. */
static void yield_at_polls(LLVMValueRef function) {
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, access, instructions)
    if (is_poll(access) &&
        !(address_of(access) && is_local(address_of(access)))) {
      build_after(access);
      build_call(declare_function("heddle_port_pause",
                                  LLVMFunctionType(ir.none, NULL, 0, false)),
                 NULL, 0);
    }
}

/* An emulator kernel takes a pointer to its parameters. */
static void add_entry(LLVMValueRef kernel) {
  const char *name = text("%s", name_of(kernel));
  rename_value(kernel, text("%s.inner", name));
  LLVMValueRef entry = new_function(name, ir.none, &ir.pointer, 1, kernel);
  LLVMSetLinkage(entry, LLVMExternalLinkage);
  set_tag(entry, KERNEL_TAG, "");
  LLVMRemoveStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex,
                                   KERNEL_TAG, strlen(KERNEL_TAG));
  if (tag_of(kernel, INDEPENDENT_TAG))
    set_tag(entry, INDEPENDENT_TAG, "");
  LLVMReplaceAllUsesWith(kernel, entry);
  unsigned count = LLVMCountParams(kernel);
  LLVMValueRef *arguments = new_values(count);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = LLVMBuildLoad2(
        ir.builder, LLVMTypeOf(LLVMGetParam(kernel, i)),
        build_offset(LLVMGetParam(entry, 0), i * sizeof(uint64_t)),
        name_of_input(LLVMGetParam(kernel, i)));
  build_call(kernel, arguments, count);
  LLVMBuildRetVoid(ir.builder);
}

void make_emulator_kernels(struct program *program) {
  LLVMSetTarget(ir.module, LLVMGetTarget(program->host));
  LLVMSetDataLayout(ir.module, LLVMGetDataLayoutStr(program->host));
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    yield_at_polls(function);
  struct list kernels = kernels_of_module();
  FOR_EACH (LLVMValueRef, kernel, kernels)
    add_entry(kernel);
  mark_barriers();
}

void link_runtime(struct program *program) {
  verify("applying the plans");
  add_runtime(text("%s/runtime-%s.bc", program->runtime,
                   is_for_gpu() ? "nvptx" : "emulator"),
              program->part);
  if (is_for_gpu()) {
    add_libdevice(program->libdevice);
    return;
  }
  /* A large frame must not step over a fiber's guard page. */
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (!LLVMIsDeclaration(function))
      set_tag(function, "probe-stack", "inline-asm");
}
