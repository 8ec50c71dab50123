/* A pointer to a function, or an object's pointer to its virtual table, may
   hold a host address. The units list those that can, and the code compares
   such a pointer with each before it uses it:

     p(x)   becomes   (p == HOST_F ? f : p == HOST_G ? g : p)(x)

   HOST_F is a variable of the image, which the run-time library binds to the
   host's f. The comparisons go in after inlining, so a call whose target is
   known by then has none. */
#include "markers.h"
#include "policy/analyse/calls.h"
#include "policy/prepare/libraries.h"
#include "policy/prepare/prepare.h"

#define KEPT_TAG "heddle-kept"

bool is_host_address(LLVMValueRef global) {
  return tag_of(global, HEDDLE_HOST_ADDRESS_ATTRIBUTE);
}

bool is_kept_for_host(LLVMValueRef global) { return tag_of(global, KEPT_TAG); }

static struct list listings(void) {
  struct list found = {0};
  for (LLVMValueRef global = LLVMGetFirstGlobal(ir.module); global;
       global = LLVMGetNextGlobal(global))
    if (is_host_address(global) && !LLVMIsDeclaration(global))
      list_add(&found, global);
  return found;
}

/* The device's function or table, or null if there is none. */
static LLVMValueRef counterpart_of(LLVMValueRef listing) {
  LLVMValueRef global = LLVMIsAGlobalValue(LLVMGetInitializer(listing));
  return global && (!LLVMIsDeclaration(global) || is_provided(global)) ? global
                                                                       : NULL;
}

bool offers_host_addresses(void) {
  struct list all = listings();
  FOR_EACH (LLVMValueRef, listing, all)
    if (!home_of(listing)->number && counterpart_of(listing))
      return true;
  return false;
}

/* The operand through which CALL reaches a function, or -1. */
static int pointer_operand(LLVMValueRef call) {
  if (is_indirect_call(call))
    return LLVMGetNumOperands(call) - 1;
  return is_call_to(call, "qsort") || is_call_to(call, "bsearch")
             ? (int)LLVMGetNumArgOperands(call) - 1
             : -1;
}

/* The types need not agree, as Fortran's implicit interfaces show. */
static unsigned arity_of(LLVMValueRef call) {
  return is_indirect_call(call) ? LLVMGetNumArgOperands(call) : 2;
}

void keep_host_addresses(struct set *used) {
  struct list all = listings();
  for (size_t count = 0; all.count && count != used->list.count;) {
    count = used->list.count;
    struct set arities = {0};
    FOR_EACH (LLVMValueRef, value, used->list) {
      struct list code =
          LLVMIsAFunction(value) ? instructions_of(value) : (struct list){0};
      FOR_EACH (LLVMValueRef, call, code)
        if (pointer_operand(call) >= 0)
          set_add(&arities, int32(arity_of(call)));
    }
    bool reads_tables =
        set_has(used,
                LLVMGetNamedFunction(ir.module, HEDDLE_VIRTUAL_TABLE_MARKER)) ||
        set_has(used, LLVMGetNamedFunction(ir.module, "__dynamic_cast"));
    FOR_EACH (LLVMValueRef, listing, all) {
      LLVMValueRef own = counterpart_of(listing);
      const struct library *home = home_of(listing);
      if (own && (!home->number || home->is_adopted) &&
          (LLVMIsAFunction(own) ? set_has(&arities, int32(LLVMCountParams(own)))
           : is_type_table(own) ? arities.list.count > 0
                                : reads_tables))
        set_add(used, listing);
      if (set_has(used, listing))
        set_tag(listing, KEPT_TAG, "");
      /* The run-time library attaches mapped objects to it. */
      if (set_has(used, listing) && own && is_type_table(own))
        set_tag(own, KEPT_TAG, "");
    }
    add_reachable(used, is_imported);
  }
}

bool fold_known_virtual_tables(void) {
  bool has_folded = false, has_tables = false;
  struct list all = listings();
  FOR_EACH (LLVMValueRef, listing, all)
    has_tables |= LLVMIsAGlobalVariable(LLVMGetInitializer(listing)) != NULL;
  struct list calls = calls_to(HEDDLE_VIRTUAL_TABLE_MARKER, NULL);
  FOR_EACH (LLVMValueRef, call, calls)
    if (!has_tables || LLVMIsAConstant(LLVMGetOperand(call, 0))) {
      replace_instruction(call, LLVMGetOperand(call, 0));
      has_folded = true;
    }
  return has_folded;
}

/* Whether POINTER can only be an address that the device's code has taken. */
static bool is_devices(LLVMValueRef pointer, struct map *seen) {
  if (LLVMIsAConstant(pointer) || !map_add(seen, pointer))
    return true;
  if (LLVMIsALoadInst(pointer)) {
    LLVMValueRef table = underlying_object(address_of(pointer));
    return is_call_to(table, HEDDLE_VIRTUAL_TABLE_MARKER) ||
           (LLVMIsAGlobalVariable(table) && LLVMIsGlobalConstant(table));
  }
  if (!is_choice(pointer))
    return false;
  for (int i = LLVMIsASelectInst(pointer) != NULL;
       i < LLVMGetNumOperands(pointer); i++)
    if (!is_devices(LLVMGetOperand(pointer, i), seen))
      return false;
  return true;
}

static void translate_function(LLVMValueRef call, const struct list *all) {
  int operand = pointer_operand(call);
  if (operand < 0 ||
      is_devices(LLVMGetOperand(call, operand), &(struct map){0}))
    return;
  LLVMValueRef given = LLVMGetOperand(call, operand), chosen = given;
  build_before(call);
  FOR_EACH (LLVMValueRef, listing, *all) {
    LLVMValueRef own = counterpart_of(listing);
    if (own && LLVMIsAFunction(own) && LLVMCountParams(own) == arity_of(call))
      chosen = LLVMBuildSelect(
          ir.builder, LLVMBuildICmp(ir.builder, LLVMIntEQ, given, listing, ""),
          own, chosen, "");
  }
  LLVMSetOperand(call, operand, chosen);
}

/* An object points into its table, at a different place for each base. */
static LLVMValueRef build_device_table(LLVMValueRef given,
                                       const struct list *all) {
  LLVMValueRef chosen = given;
  FOR_EACH (LLVMValueRef, listing, *all) {
    LLVMValueRef own = counterpart_of(listing);
    if (!own || LLVMIsAFunction(own) || is_type_table(own))
      continue;
    LLVMValueRef offset = LLVMBuildSub(ir.builder, build_bits_as(given, ir.i64),
                                       build_bits_as(listing, ir.i64), "");
    /* With no virtual function it points to the end, and never to the start. */
    LLVMValueRef is_inside = LLVMBuildICmp(
        ir.builder, LLVMIntULT, LLVMBuildSub(ir.builder, offset, int64(1), ""),
        int64(size_of(LLVMGlobalGetValueType(own))), "");
    chosen = LLVMBuildSelect(
        ir.builder, is_inside,
        LLVMBuildGEP2(ir.builder, ir.i8, own, &offset, 1, ""), chosen, "");
  }
  return chosen;
}

static void translate_tables(const struct list *all) {
  struct list calls = calls_to(HEDDLE_VIRTUAL_TABLE_MARKER, NULL);
  FOR_EACH (LLVMValueRef, call, calls) {
    build_before(call);
    replace_instruction(call, build_device_table(LLVMGetOperand(call, 0), all));
  }
  if (!LLVMGetNamedFunction(ir.module, "__dynamic_cast"))
    return;
  /* The runtime calls the marker too, and is linked later. */
  LLVMValueRef marker =
      declare_function(HEDDLE_VIRTUAL_TABLE_MARKER,
                       LLVMFunctionType(ir.pointer, &ir.pointer, 1, false));
  build_in(new_block(marker));
  LLVMSetCurrentDebugLocation2(ir.builder, NULL);
  LLVMBuildRet(ir.builder, build_device_table(LLVMGetParam(marker, 0), all));
}

void translate_host_addresses(void) {
  struct list all = listings(), globals = globals_of(ir.module);
  struct set needed = {0};
  FOR_EACH (LLVMValueRef, global, globals)
    if (all.count && must_be_kept(global) && !is_kept_for_host(global))
      set_add(&needed, global);
  add_reachable(&needed, NULL);
  struct list code = all.count ? instructions_of_module() : all;
  FOR_EACH (LLVMValueRef, call, code)
    translate_function(call, &all);
  translate_tables(&all);
  FOR_EACH (LLVMValueRef, listing, all) {
    LLVMSetInitializer(listing, NULL);
    LLVMSetLinkage(listing, LLVMExternalLinkage);
  }
  if (all.count) {
    defer_errors_outside(&needed);
    run_passes("globaldce", NULL);
  }
  survey_calls();
}
