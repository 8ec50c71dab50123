/* Errors for what the device lacks, at the user's file and line. */
#include "markers.h"
#include "policy/analyse/calls.h"
#include "policy/ir/report.h"
#include "policy/prepare/libraries.h"
#include "policy/prepare/prepare.h"

void add_reachable(struct set *values, bool (*is_opaque)(LLVMValueRef)) {
  FOR_EACH (LLVMValueRef, value, values->list) {
    struct list users = {0};
    if (LLVMIsAFunction(value))
      users = instructions_of(value);
    else if (!is_opaque || !is_opaque(value))
      list_add(&users, value);
    FOR_EACH (LLVMValueRef, user, users)
      for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMIsAConstant(LLVMGetOperand(user, i)))
          set_add(values, LLVMGetOperand(user, i));
  }
}

bool is_provided(LLVMValueRef global) {
  const char *name = name_of(global);
  if (LLVMIsAFunction(global) &&
      (LLVMGetIntrinsicID(global) || starts_with(name, "heddle_")))
    return true;
  LLVMValueRef provided = LLVMIsAFunction(global)
                              ? LLVMGetNamedFunction(ir.library, name)
                              : LLVMGetNamedGlobal(ir.library, name);
  return provided && !LLVMIsDeclaration(provided);
}

bool is_missing(LLVMValueRef global) {
  return LLVMIsDeclaration(global) && !is_provided(global) && !is_bound(global);
}

/* The first missing symbol that CONSTANT names, through tables too. */
static LLVMValueRef missing_in(LLVMValueRef constant, struct map *seen) {
  if (!LLVMIsAConstant(constant) || !map_add(seen, constant))
    return NULL;
  if (LLVMIsAGlobalValue(constant) && is_missing(constant))
    return constant;
  for (int i = 0;
       !LLVMIsAFunction(constant) && i < LLVMGetNumOperands(constant); i++) {
    LLVMValueRef missing = missing_in(LLVMGetOperand(constant, i), seen);
    if (missing)
      return missing;
  }
  return NULL;
}

const char *users_name(LLVMValueRef global) {
  const char *name = tag_of(global, HEDDLE_NAME_ATTRIBUTE);
  return name ? name : name_of(global);
}

static void report_missing(LLVMValueRef place, LLVMValueRef missing) {
  report(place, "error",
         "%s '%s' has no device definition; define it under 'declare target', "
         "in a file compiled by Heddle with -fopenmp and linked into this "
         "executable or library, or into a shared library that exports it",
         LLVMIsAFunction(missing) ? "function" : "variable",
         users_name(missing));
}

const char *construct_of(LLVMValueRef unsupported) {
  LLVMValueRef global = LLVMIsAGlobalVariable(LLVMGetOperand(unsupported, 0));
  size_t length;
  return global ? LLVMGetAsString(LLVMGetInitializer(global), &length)
                : "this construct";
}

struct search {
  struct map seen;    /* constants */
  struct map checked; /* functions */
  unsigned last_line; /* one statement may hold many operations */
  bool failed;
};

static void check_instruction(struct search *search, LLVMValueRef instruction,
                              LLVMValueRef region) {
  bool unsupported = is_call_to(instruction, "heddle_unsupported");
  LLVMValueRef missing = NULL;
  for (int i = 0; !missing && i < LLVMGetNumOperands(instruction); i++)
    missing = missing_in(LLVMGetOperand(instruction, i), &search->seen);
  if (missing) {
    report_missing(instruction, missing);
  } else if (unsupported &&
             LLVMGetDebugLocLine(instruction) != search->last_line) {
    search->last_line = LLVMGetDebugLocLine(instruction);
    report(instruction, "error", "%s is not supported on the device",
           construct_of(instruction));
  } else {
    return;
  }
  report_callers(instruction, region);
  search->failed = true;
}

static void check_functions(struct search *search, struct list functions,
                            LLVMValueRef region) {
  FOR_EACH (LLVMValueRef, function, functions) {
    if (!map_add(&search->checked, function))
      continue;
    struct list instructions = instructions_of(function);
    FOR_EACH (LLVMValueRef, instruction, instructions)
      check_instruction(search, instruction, region);
  }
}

/* Makes calling FUNCTION an error at run time. */
static void stub_out(LLVMValueRef function) {
  bool is_deferred = is_unresolved(function);
  if (is_deferred)
    ((struct library *)libraries.items[0])->traits |= HEDDLE_IS_INCOMPLETE;
  LLVMValueRef message = string_constant(text(
      "called '%s', which has no device definition%s", users_name(function),
      is_deferred ? " in this region's shared library; name that library "
                    "when Heddle links the definition"
                  : ""));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  build_in(new_block(function));
  LLVMSetCurrentDebugLocation2(ir.builder, NULL);
  CALL("heddle_fail", message);
  LLVMBuildUnreachable(ir.builder);
}

static void stop_at(LLVMValueRef instruction, const char *why) {
  build_before(instruction);
  CALL("heddle_fail",
       string_constant(text("a function that the host passed cannot run on the "
                            "device: at %s:%u, %s",
                            file_of(instruction),
                            LLVMGetDebugLocLine(instruction), why)));
}

void defer_errors_outside(const struct set *needed) {
  struct list globals = globals_of(ir.module), missing = {0};
  FOR_EACH (LLVMValueRef, global, globals)
    if (is_missing(global) && !is_unresolved(global) &&
        !set_has(needed, global) && !is_host_address(global))
      list_add(&missing, global);
  struct list code = instructions_of_module();
  FOR_EACH (LLVMValueRef, instruction, code) {
    if (set_has(needed, function_of(instruction)))
      continue;
    if (is_call_to(instruction, "heddle_unsupported")) {
      stop_at(instruction,
              text("%s is not supported", construct_of(instruction)));
      replace_instruction(instruction, NULL);
      continue;
    }
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i);
      LLVMValueRef global = LLVMIsAConstant(operand)
                                ? address_in_constant(operand, &(int64_t){0})
                                : NULL;
      if (global && is_missing(global) && !LLVMIsAPHINode(instruction))
        stop_at(instruction,
                text("'%s' has no device definition", users_name(global)));
    }
  }
  FOR_EACH (LLVMValueRef, global, missing)
    if (LLVMIsAFunction(global))
      stub_out(global);
    else
      LLVMReplaceAllUsesWith(global, null_pointer());
}

/* A table may name a function that the program never calls on the device, such
   as a virtual one for the host. */
static bool only_in_tables(LLVMValueRef function) {
  struct list users = users_of(function);
  FOR_EACH (LLVMValueRef, user, users)
    if (LLVMIsAInstruction(user))
      return false;
  return true;
}

bool check_reachable(void) {
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (is_missing(function) && only_in_tables(function))
      stub_out(function);
  drop_host_initializers();
  functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (is_unresolved(function))
      stub_out(function);
  if (((struct library *)libraries.items[0])->traits & HEDDLE_IS_INCOMPLETE)
    survey_calls();
  functions = functions_of(ir.module);
  struct search search = {0};
  struct list regions = regions_of_module();
  FOR_EACH (LLVMValueRef, region, regions)
    check_functions(&search, reachable_functions(region), region);
  check_functions(&search, functions, NULL);
  struct list globals = globals_of(ir.module);
  FOR_EACH (LLVMValueRef, global, globals) {
    LLVMValueRef missing =
        LLVMIsAGlobalVariable(global) && !LLVMIsDeclaration(global)
            ? missing_in(global, &search.seen)
            : NULL;
    if (missing) {
      report_missing(global, missing);
      search.failed = true;
    }
  }
  return !search.failed;
}
