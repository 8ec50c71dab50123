/* The modules of a program that was divided into parts. Its common variables
   are the image's, any other that must stay one object, and the runtime's own
   state, such as its locks. They are external in every part, so the optimiser
   assumes nothing of them. The first part's module then defines them, and the
   others import those that they still use, through their tables of bindings. */
#include "parts.h"
#include "policy/analyse/calls.h"
#include "policy/finish/finish.h"

#include <ctype.h>
#include <string.h>

#define COMMON_PREFIX "heddle_common_"

bool is_common_variable(LLVMValueRef global) {
  const char *name = name_of(global);
  return LLVMIsAGlobalVariable(global) &&
         (starts_with(name, VARIABLE_PREFIX) ||
          starts_with(name, COMMON_PREFIX) ||
          strcmp(name, HEDDLE_DEVICE_SYMBOL) == 0 ||
          strcmp(name, HEDDLE_LOCK_OWNERS_SYMBOL) == 0);
}

/* PTX allows few characters in a name. */
static void name_as_common(LLVMValueRef variable, const char *kind,
                           const char *stem) {
  char *name;
  unsigned repeats = 0;
  do {
    name = text(COMMON_PREFIX "%s%u_%s", kind, repeats++, stem);
    for (char *c = name; *c; c++)
      if (!isalnum((unsigned char)*c))
        *c = '_';
  } while (LLVMGetNamedGlobal(LLVMGetGlobalParent(variable), name));
  rename_value(variable, name);
  LLVMSetLinkage(variable, LLVMExternalLinkage);
  LLVMSetUnnamedAddress(variable, LLVMNoUnnamedAddr);
}

void make_common(LLVMValueRef variable, const char *stem) {
  name_as_common(variable, "", stem);
}

void share_runtime_state(LLVMModuleRef runtime, bool defines_all) {
  for (LLVMValueRef state = LLVMGetFirstGlobal(runtime); state;
       state = LLVMGetNextGlobal(state)) {
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(state));
    if (LLVMIsDeclaration(state) || LLVMIsGlobalConstant(state) ||
        space > GLOBAL_SPACE || starts_with(name_of(state), "llvm."))
      continue;
    LLVMValueRef wanted = LLVMGetLinkage(state) == LLVMExternalLinkage
                              ? LLVMGetNamedGlobal(ir.module, name_of(state))
                              : NULL;
    if (!is_common_variable(state))
      name_as_common(state, "runtime", name_of(state));
    if (wanted && LLVMIsDeclaration(wanted))
      rename_value(wanted, name_of(state));
    else if (defines_all)
      LLVMAddGlobalInAddressSpace(ir.module, LLVMGlobalGetValueType(state),
                                  name_of(state), space);
  }
}

static bool only_reads(LLVMValueRef user, LLVMValueRef pointer) {
  if (!LLVMIsACallInst(user))
    return LLVMIsALoadInst(user) && is_plain_access(user);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(user); i++)
    if (LLVMGetOperand(user, i) == pointer &&
        (!only_reads_argument(user, i) || captures_argument(user, i) ||
         is_fork(user)))
      return false;
  return LLVMGetCalledValue(user) != pointer;
}

bool is_only_loaded(LLVMValueRef variable) {
  struct set pointers = {0};
  set_add(&pointers, variable);
  FOR_EACH (LLVMValueRef, pointer, pointers.list) {
    struct list users = users_of(pointer);
    FOR_EACH (LLVMValueRef, user, users) {
      LLVMOpcode opcode = LLVMIsAConstantExpr(user)
                              ? LLVMGetConstOpcode(user)
                              : LLVMGetInstructionOpcode(user);
      if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast ||
          is_choice(user))
        set_add(&pointers, user);
      else if (!only_reads(user, pointer))
        return false;
    }
  }
  return true;
}

/* Returns their names, in the order of the table. A copy will do of a constant
   that has turned out to be only loaded. */
static struct list import_variables(void) {
  struct list globals = globals_of(ir.module);
  FOR_EACH (LLVMValueRef, global, globals) {
    if (!is_common_variable(global) || LLVMIsDeclaration(global))
      continue;
    if (starts_with(name_of(global), COMMON_PREFIX) &&
        LLVMIsGlobalConstant(global) && is_only_loaded(global))
      LLVMSetLinkage(global, LLVMInternalLinkage);
    else
      LLVMSetInitializer(global, NULL);
  }
  run_passes("globaldce", NULL);
  struct list imports = {0}, names = {0};
  globals = globals_of(ir.module);
  FOR_EACH (LLVMValueRef, global, globals) {
    if (!is_common_variable(global) || !LLVMIsDeclaration(global))
      continue;
    struct variable *import = NEW(struct variable);
    import->entry.symbol = text("%s", name_of(global));
    import->entry.flags = HEDDLE_IS_BOUND | HEDDLE_IS_IMPORTED;
    list_add(&imports, import);
    list_add(&names, import->entry.symbol);
  }
  bind_variables(&imports);
  return names;
}

static struct list kernels_of(const struct program *program, bool are_lazy) {
  struct list names = {0};
  FOR_EACH (const struct region *, region, program->regions)
    for (uint32_t i = 0; i < region->variant_count; i++)
      if (region->is_unlikely[i] == are_lazy)
        list_add(&names, region->variants[i].symbol);
  return names;
}

/* Leaves ir.module with only that module's code. */
static void write_other_module(const struct program *program, bool is_lazy) {
  const char *stem = text("%s/%s", program->output, is_lazy ? LAZY_PREFIX : "");
  const char *device = is_for_gpu() ? "nvptx" : "emulator";
  struct list kernels = kernels_of(program, is_lazy);
  struct list others = kernels_of(program, !is_lazy);
  if (!kernels.count)
    return;
  FOR_EACH (const char *, name, others)
    LLVMSetLinkage(LLVMGetNamedFunction(ir.module, name), LLVMInternalLinkage);
  if (others.count)
    run_passes("globaldce", NULL);
  struct list imports = import_variables();
  write_lines(text("%s" KERNELS_FILE, stem), &kernels);
  write_lines(text("%s%s" IMPORTS_SUFFIX, stem, device), &imports);
  write_code(program, text("%s%s.ll", stem, device));
}

void write_other_modules(const struct program *program) {
  LLVMModuleRef all = ir.module;
  if (kernels_of(program, true).count) {
    ir.module = LLVMCloneModule(all);
    write_other_module(program, true);
    LLVMDisposeModule(ir.module);
    ir.module = all;
  }
  write_other_module(program, false);
}
