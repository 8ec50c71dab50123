/* The image's variables. One that several images use has one copy on the
   device, which the run-time library picks. It stays an ordinary global for the
   policy and the optimiser, and only then does finish/bind.c look it up. */
#include "markers.h"
#include "policy/prepare/libraries.h"
#include "policy/prepare/prepare.h"

#include <string.h>

#define BOUND_TAG "heddle-bound"
#define HOLDER "heddle.held"

static struct list shared; /* of struct variable */

bool is_type_table(LLVMValueRef global) {
  return LLVMIsAGlobalVariable(global) && !is_host_address(global) &&
         strstr(name_of(global), HEDDLE_TYPE_TABLE_INFIX);
}

static bool leads_to_functions(LLVMValueRef variable) {
  struct set reached = {0};
  set_add(&reached, variable);
  FOR_EACH (LLVMValueRef, value, reached.list) {
    if (LLVMIsAFunction(value))
      return true;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      set_add(&reached, LLVMGetOperand(value, i));
  }
  return false;
}

bool is_one_object(LLVMValueRef global) {
  if (!LLVMIsAGlobalVariable(global) || LLVMIsDeclaration(global) ||
      is_host_address(global))
    return false;
  /* An image can call only its own functions. */
  if (LLVMIsGlobalConstant(global) && !is_type_table(global))
    return tag_of(global, HEDDLE_VARIABLE_ATTRIBUTE) &&
           !leads_to_functions(global);
  /* gfortran leaves some default values writable. */
  return home_of(global)->has_image ? !strstr(name_of(global), "__def_init_")
                                    : is_type_table(global);
}

/* An image has only the type tables that it uses, so each brings its own. */
bool is_imported(LLVMValueRef global) {
  return is_one_object(global) && !is_type_table(global) &&
         home_of(global)->number && !home_of(global)->is_adopted;
}

bool is_bound(LLVMValueRef global) { return tag_of(global, BOUND_TAG); }

static bool is_only_read(LLVMValueRef pointer) {
  struct list users = users_of(pointer);
  FOR_EACH (LLVMValueRef, user, users) {
    bool is_offset = LLVMIsAGetElementPtrInst(user) ||
                     (LLVMIsAConstantExpr(user) &&
                      LLVMGetConstOpcode(user) == LLVMGetElementPtr);
    bool is_read =
        (LLVMIsALoadInst(user) && is_plain_access(user)) ||
        (LLVMIsAMemIntrinsic(user) && LLVMGetOperand(user, 0) != pointer);
    if (is_offset ? !is_only_read(user) : !is_read)
      return false;
  }
  return true;
}

void find_constants(LLVMModuleRef unit) {
  for (LLVMValueRef variable = LLVMGetFirstGlobal(unit); variable;
       variable = LLVMGetNextGlobal(variable))
    if (LLVMGetLinkage(variable) == LLVMInternalLinkage &&
        is_only_read(variable))
      LLVMSetGlobalConstant(variable, true);
}

static struct variable *describe(LLVMValueRef global) {
  const struct library *home = home_of(global);
  struct variable *variable = NEW(struct variable);
  *variable = (struct variable){
      .entry = {.name = name_at_home(global),
                .size = size_of(LLVMGlobalGetValueType(global)),
                .flags = is_type_table(global) ? HEDDLE_IS_TYPE_TABLE : 0},
      .name = text("%s", name_of(global))};
  if (is_exported(global, home) || LLVMIsDeclaration(global))
    variable->entry.host_symbol = host_symbol(name_of(global));
  else
    variable->entry.library = home->number;
  return variable;
}

static struct variable *describe_host_address(LLVMValueRef listing) {
  struct variable *variable = describe(listing);
  const char *symbol = tag_of(listing, HEDDLE_HOST_ADDRESS_ATTRIBUTE);
  variable->entry.host_symbol = *symbol ? host_symbol(symbol) : NULL;
  variable->entry.flags =
      HEDDLE_IS_HOST_ADDRESS | HEDDLE_IS_BOUND | HEDDLE_IS_IMPORTED;
  set_tag(listing, BOUND_TAG, "");
  return variable;
}

/* Under unified shared memory the device uses the host's. */
static bool may_be_hosts(LLVMValueRef global) {
  return shares_memory() && !LLVMIsDeclaration(global) &&
         tag_of(global, HEDDLE_VARIABLE_ATTRIBUTE) &&
         !LLVMIsGlobalConstant(global);
}

static void drop_definition(LLVMValueRef global) {
  LLVMSetInitializer(global, NULL);
  LLVMSetLinkage(global, LLVMExternalLinkage);
  LLVMGlobalClearMetadata(global);
}

void share_variables(const struct set *used, const struct set *own,
                     bool calls_pointers) {
  struct library *output = libraries.items[0];
  struct list emptied = {0};
  for (LLVMValueRef global = LLVMGetFirstGlobal(ir.module); global;
       global = LLVMGetNextGlobal(global)) {
    if (!set_has(used, global))
      continue;
    if (is_host_address(global)) {
      list_add(&shared, describe_host_address(global));
      continue;
    }
    bool is_absent = is_unresolved(global);
    bool binds = is_absent || may_be_hosts(global) ||
                 (is_one_object(global) &&
                  (home_of(global) != output || is_exported(global, output)));
    if (!binds && !must_be_kept(global))
      continue;
    struct variable *variable = describe(global);
    list_add(&shared, variable);
    if (!binds)
      continue;
    set_tag(global, BOUND_TAG, "");
    variable->entry.flags |= HEDDLE_IS_BOUND;
    if (is_absent || is_imported(global))
      variable->entry.flags |= HEDDLE_IS_IMPORTED;
    if (calls_pointers && set_has(own, global) && leads_to_functions(global))
      variable->entry.flags |= HEDDLE_IS_CALLED_THROUGH;
    /* A constant keeps its value, for the optimiser. */
    if (is_imported(global) && !LLVMIsGlobalConstant(global))
      list_add(&emptied, global);
    /* It may be a constant or a table, which no image offers at run time. */
    if (is_absent && !tag_of(global, HEDDLE_VARIABLE_ATTRIBUTE))
      output->traits |= HEDDLE_IS_INCOMPLETE;
  }
  FOR_EACH (LLVMValueRef, global, emptied)
    drop_definition(global);
}

void hold_shared_variables(void) {
  LLVMValueRef *globals = new_values(shared.count);
  FOR_EACH (const struct variable *, variable, shared)
    globals[variable_index] = LLVMGetNamedGlobal(ir.module, variable->name);
  LLVMValueRef holder =
      private_constant(LLVMConstArray2(ir.pointer, globals, shared.count));
  LLVMSetLinkage(holder, LLVMExternalLinkage);
  rename_value(holder, HOLDER);
}

struct list number_variables(struct map *numbers) {
  if (LLVMGetNamedGlobal(ir.module, HOLDER))
    LLVMDeleteGlobal(LLVMGetNamedGlobal(ir.module, HOLDER));
  struct list variables = {0};
  struct set globals = {0};
  FOR_EACH (const struct variable *, variable, shared) {
    LLVMValueRef global = LLVMGetNamedGlobal(ir.module, variable->name);
    if (global && set_add(&globals, global))
      list_add(&variables, variable);
  }
  for (LLVMValueRef global = LLVMGetFirstGlobal(ir.module); global;
       global = LLVMGetNextGlobal(global))
    if (is_type_table(global) && !LLVMIsDeclaration(global) &&
        set_add(&globals, global))
      list_add(&variables, describe(global));
  /* PTX allows few characters in a name. */
  FOR_EACH (struct variable *, variable, variables) {
    LLVMValueRef global = globals.list.items[variable_index];
    variable->entry.symbol = text(VARIABLE_PREFIX "%zu", variable_index);
    LLVMSetLinkage(global, LLVMExternalLinkage);
    rename_value(global, variable->entry.symbol);
    map_put(numbers, global, int32(variable_index));
  }
  return variables;
}
