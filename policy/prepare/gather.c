/* Reads the units of neutral IR and links them. */
#include "markers.h"
#include "policy/prepare/libraries.h"
#include "policy/prepare/prepare.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/IRReader.h>
#include <stdlib.h>
#include <string.h>

#define SOURCE_LINE "\nsource_filename = \""

_Noreturn static void refuse_unit(const char *unit, const char *fault) {
  const char *source = strstr(unit, SOURCE_LINE);
  source = source ? source + strlen(SOURCE_LINE) : "an object";
  fail("the device code of %.*s %s", (int)strcspn(source, "\"\n"), source,
       fault);
}

/* Returns the checksum. */
static uint32_t check_heading(const char *unit) {
  static const char corrupt[] = "is corrupt; compile it again";
  if (!starts_with(unit, HEDDLE_IR_HEADER))
    refuse_unit(unit, corrupt);
  char *rest;
  long version = strtol(unit + strlen(HEDDLE_IR_HEADER), &rest, 10);
  if (version < 1 || version > HEDDLE_IR_VERSION)
    refuse_unit(unit, text("has format %ld, and this Heddle reads up to %d; "
                           "upgrade Heddle, or compile it again",
                           version, HEDDLE_IR_VERSION));
  if (*rest != ' ')
    refuse_unit(unit, corrupt);
  unsigned long checksum = strtoul(rest, &rest, 10);
  if (*rest != '\n' || checksum != heddle_ir_checksum(rest + 1))
    refuse_unit(unit, corrupt);
  return checksum;
}

static LLVMModuleRef parse_unit(const char *unit) {
  LLVMMemoryBufferRef bytes =
      LLVMCreateMemoryBufferWithMemoryRange(unit, strlen(unit), "unit", true);
  LLVMModuleRef module;
  char *message;
  if (LLVMParseIRInContext2(ir.context, bytes, &module, &message))
    refuse_unit(unit, text("cannot be read; compile it again\n%s", message));
  LLVMDisposeMemoryBuffer(bytes);
  return module;
}

static void internalise(void) {
  struct list globals = globals_of(ir.module);
  FOR_EACH (LLVMValueRef, global, globals) {
    if (LLVMIsDeclaration(global))
      continue;
    LLVMSetComdat(global, NULL);
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetLinkage(global, must_be_kept(global) ? LLVMExternalLinkage
                                                : LLVMInternalLinkage);
  }
  /* PTX has no aliases, and none can be overridden now. */
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(ir.module); alias;
       alias = LLVMGetNextGlobalAlias(alias)) {
    LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
    LLVMSetLinkage(alias, LLVMInternalLinkage);
  }
}

LLVMModuleRef read_units(const char *path, struct library *library) {
  LLVMMemoryBufferRef file;
  char *message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &message))
    fail("cannot read %s: %s", path, message);
  const char *unit = LLVMGetBufferStart(file);
  const char *end = unit + LLVMGetBufferSize(file);
  if (unit < end && end[-1] != '\0')
    fail("an object's device code is truncated; compile it again");
  struct list modules = {0};
  for (; unit < end; unit += strlen(unit) + 1) {
    if (!*unit)
      continue;
    uint32_t checksum = check_heading(unit);
    LLVMModuleRef module = parse_unit(unit);
    label_unit(module, library, checksum);
    note_initializers(module);
    list_add(&modules, module);
  }
  if (modules.count > 1 &&
      !link_all((LLVMModuleRef *)modules.items, modules.count))
    fail("cannot link the objects' device code");
  return list_at(&modules, 0);
}

void gather(const char *path) {
  ir.module = read_units(path, libraries.items[0]);
  if (!ir.module && libraries.count == 1)
    fail("%s holds no device code", path);
  if (!ir.module)
    ir.module = LLVMModuleCreateWithNameInContext("output", ir.context);
  bool has_imported = import_libraries();
  internalise();
  if (has_imported)
    run_passes("globaldce", NULL);
  add_destructor_region();
}

struct list regions_of_module(void) {
  struct list regions = {0};
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (tag_of(function, HEDDLE_REGION_ATTRIBUTE) &&
        !tag_of(function, HEDDLE_INITIALIZES_ATTRIBUTE))
      list_add(&regions, function);
  struct list initializers = initializer_regions();
  FOR_EACH (LLVMValueRef, initializer, initializers)
    list_add(&regions, initializer);
  return regions;
}

static LLVMValueRef fit_value(LLVMValueRef value, LLVMTypeRef type) {
  if (!value || LLVMTypeOf(value) == ir.none)
    return LLVMConstNull(type);
  return build_bits_as(value, type);
}

static void fit_call(LLVMValueRef call, LLVMValueRef callee) {
  unsigned count = LLVMCountParams(callee);
  LLVMValueRef *arguments = new_values(count);
  build_before(call);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = fit_value(
        i < LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, i) : NULL,
        LLVMTypeOf(LLVMGetParam(callee, i)));
  LLVMValueRef result = build_call(callee, arguments, count);
  replace_instruction(
      call, LLVMGetFirstUse(call) ? fit_value(result, LLVMTypeOf(call)) : NULL);
}

void fit_calls(void) {
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions) {
    struct list users = users_of(function);
    FOR_EACH (LLVMValueRef, user, users)
      if (callee_of(user) == function && !LLVMIsDeclaration(function) &&
          LLVMGetCalledFunctionType(user) != LLVMGlobalGetValueType(function))
        fit_call(user, function);
  }
}
