/* The regions that construct and destroy C++ objects of static storage. */
#include "image.h"
#include "markers.h"
#include "policy/analyse/calls.h"
#include "policy/ir/report.h"
#include "policy/prepare/libraries.h"
#include "policy/prepare/prepare.h"

#include <stdlib.h>
#include <string.h>

struct initializer {
  const char *name;
  long priority;
};

static struct list initializers; /* in the order that they run */

void note_initializers(LLVMModuleRef unit) {
  struct list functions = functions_of(unit);
  FOR_EACH (LLVMValueRef, function, functions) {
    const char *priority = tag_of(function, HEDDLE_PRIORITY_ATTRIBUTE);
    if (!priority)
      continue;
    struct initializer *added = NEW(struct initializer);
    added->name = text(HEDDLE_CONSTRUCTOR_PREFIX "%zu", initializers.count);
    added->priority = strtol(priority, NULL, 10);
    rename_value(function, added->name);
    list_add(&initializers, added);
    for (size_t i = initializers.count - 1; i > 0; i--) {
      struct initializer *earlier = initializers.items[i - 1];
      if (earlier->priority <= added->priority)
        break;
      initializers.items[i] = earlier;
      initializers.items[i - 1] = added;
    }
  }
}

struct list initializer_regions(void) {
  struct list regions = {0};
  FOR_EACH (struct initializer *, initializer, initializers) {
    LLVMValueRef region = LLVMGetNamedFunction(ir.module, initializer->name);
    if (region)
      list_add(&regions, region);
  }
  return regions;
}

static bool registers_destructors(void) {
  return calls_to("__cxa_atexit", NULL).count > 0;
}

/* The loop is here and not in the runtime, so that analysis sees its call. */
void add_destructor_region(void) {
  if (!registers_destructors())
    return;
  LLVMValueRef region =
      new_function(HEDDLE_DESTRUCTOR_NAME, ir.none, &ir.pointer, 1, NULL);
  LLVMSetLinkage(region, LLVMExternalLinkage);
  set_tag(region, HEDDLE_REGION_ATTRIBUTE, "");
  LLVMBasicBlockRef test = new_block(region);
  LLVMBasicBlockRef body = new_block(region);
  LLVMBasicBlockRef end = new_block(region);
  LLVMValueRef place = new_local(ir.pointer);
  LLVMBuildBr(ir.builder, test);
  build_in(test);
  LLVMValueRef destructor = CALL("heddle_next_destructor", place);
  LLVMBuildCondBr(ir.builder, LLVMBuildIsNull(ir.builder, destructor, ""), end,
                  body);
  build_in(body);
  LLVMValueRef object = LLVMBuildLoad2(ir.builder, ir.pointer, place, "");
  LLVMBuildCall2(ir.builder, LLVMFunctionType(ir.none, &ir.pointer, 1, false),
                 destructor, &object, 1, "");
  LLVMBuildBr(ir.builder, test);
  build_in(end);
  LLVMBuildRetVoid(ir.builder);
}

/* In words, why the device cannot use VALUE itself; null if it can. UNSET maps
   the variables that only the host initialises to their names. */
static const char *lack_of(LLVMValueRef value, const struct map *unset) {
  if (is_call_to(value, "heddle_unsupported"))
    return construct_of(value);
  if (!LLVMIsAGlobalValue(value))
    return NULL;
  if (map_get(unset, value))
    return text("the value of '%s'", (const char *)map_get(unset, value));
  const char *mapping = tag_of(value, HEDDLE_VARIABLE_ATTRIBUTE);
  if (mapping && strcmp(mapping, "link") == 0)
    return "a 'link' variable before it is mapped";
  /* Nothing says that whoever defines it has it on the device. */
  bool is_doubtful = is_unresolved(value) && !mapping;
  return is_missing(value) || is_doubtful ? text("'%s'", users_name(value))
                                          : NULL;
}

/* Looks through all that REGION calls or names, tables too. */
static const char *first_lack(LLVMValueRef region, const struct map *unset) {
  struct list pending = {0};
  struct map seen = {0};
  list_add(&pending, region);
  FOR_EACH (LLVMValueRef, value, pending) {
    if (!map_add(&seen, value))
      continue;
    const char *lack = lack_of(value, unset);
    if (lack)
      return lack;
    if (LLVMIsAFunction(value)) {
      struct list instructions = instructions_of(value);
      FOR_EACH (LLVMValueRef, instruction, instructions)
        list_add(&pending, instruction);
      continue;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      if (LLVMIsAConstant(LLVMGetOperand(value, i)))
        list_add(&pending, LLVMGetOperand(value, i));
  }
  return NULL;
}

/* Such a program may be right all the same, with a target update. */
void drop_host_initializers(void) {
  struct map unset = {0};
  bool dropped = false;
  struct list regions = initializer_regions();
  FOR_EACH (LLVMValueRef, region, regions) {
    const char *lack = first_lack(region, &unset);
    if (!lack)
      continue;
    LLVMValueRef variable = LLVMGetNamedGlobal(
        ir.module, tag_of(region, HEDDLE_INITIALIZES_ATTRIBUTE));
    /* Each unit that uses an inline variable has an initialiser for it. */
    if (!variable || !map_get(&unset, variable))
      report(region, "warning",
             "the initializer of '%s' runs on the host alone, since the device "
             "lacks %s; copy the value with 'target update'",
             users_name(region), lack);
    if (variable)
      map_put(&unset, variable, text("%s", users_name(region)));
    delete_function(region);
    dropped = true;
  }
  if (dropped)
    run_passes("globaldce", NULL);
  LLVMValueRef destructor =
      LLVMGetNamedFunction(ir.module, HEDDLE_DESTRUCTOR_NAME);
  if (destructor && !registers_destructors())
    delete_function(destructor);
  if (dropped || destructor)
    survey_calls();
}
