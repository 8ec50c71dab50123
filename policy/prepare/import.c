/* Takes device code from shared libraries. Their units join the output's, and
   each name comes to mean what the dynamic loader makes it mean on the host. So
   a symbol that its library does not export gets a suffix:

     liba.so: static int calls;  int f(void) { return ++calls; }
     becomes  calls_9c41.in1     f, which the output may now inline

   A library keeps its own regions, unless they can work only in the output's
   image. The output then adopts the library: its regions, its variables and
   their initialisers. */
#include "markers.h"
#include "policy/prepare/libraries.h"
#include "policy/prepare/prepare.h"

#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

#define HOME_TAG "heddle-home"
#define UNIT_TAG "heddle-unit"
#define LOCAL_SUFFIX ".in"

struct list copied_constants;

void label_unit(LLVMModuleRef unit, struct library *library,
                uint32_t checksum) {
  if (!library->is_shared)
    return;
  set_add(&library->units, int32(checksum));
  find_constants(unit);
  struct list globals = globals_of(unit);
  FOR_EACH (LLVMValueRef, global, globals)
    if (library->number && !LLVMIsDeclaration(global)) {
      set_tag(global, HOME_TAG, text("%u", library->number));
      set_tag(global, UNIT_TAG, text("%u", checksum));
    }
}

struct library *home_of(LLVMValueRef global) {
  const char *number = tag_of(global, HOME_TAG);
  return libraries.items[number ? strtoul(number, NULL, 10) : 0];
}

void forget_home(LLVMValueRef global) {
  if (!tag_of(global, HOME_TAG))
    return;
  set_tag(global, HOME_TAG, "0");
  set_tag(global, UNIT_TAG, "0");
}

const char *name_at_home(LLVMValueRef global) {
  const char *name = name_of(global), *suffix = strstr(name, LOCAL_SUFFIX);
  return text("%.*s", (int)(suffix ? (size_t)(suffix - name) : strlen(name)),
              name);
}

static bool is_exported_by_a_library(LLVMValueRef global) {
  FOR_EACH (const struct library *, library, libraries)
    if (library->number && is_exported(global, library))
      return true;
  return false;
}

/* All definitions of an inline function are alike. */
static bool can_override(LLVMValueRef global) {
  return LLVMIsAFunction(global) &&
         LLVMGetLinkage(global) != LLVMWeakODRLinkage;
}

static bool is_common(LLVMValueRef global) {
  return LLVMGetLinkage(global) == LLVMCommonLinkage;
}

static bool may_need_libraries(void) {
  struct list globals = globals_of(ir.module);
  FOR_EACH (LLVMValueRef, global, globals)
    if ((LLVMIsDeclaration(global) || is_common(global) ||
         can_override(global)) &&
        is_exported_by_a_library(global))
      return true;
  FOR_EACH (const struct library *, library, libraries)
    if (library->traits)
      return true;
  return false;
}

static void make_local(const struct list *globals, LLVMModuleRef module,
                       const struct library *library) {
  const char *suffix = text(LOCAL_SUFFIX "%u", library->number);
  FOR_EACH (LLVMValueRef, global, *globals)
    if (!tag_of(global, HEDDLE_INITIALIZES_ATTRIBUTE))
      rename_value(global, text("%s%s", name_of(global), suffix));
  struct list functions = functions_of(module);
  FOR_EACH (LLVMValueRef, function, functions) {
    const char *variable = tag_of(function, HEDDLE_INITIALIZES_ATTRIBUTE);
    if (variable && LLVMGetNamedGlobal(module, text("%s%s", variable, suffix)))
      set_tag(function, HEDDLE_INITIALIZES_ATTRIBUTE,
              text("%s%s", variable, suffix));
  }
}

static void hide_own_namesakes(void) {
  struct list globals = globals_of(ir.module), hidden = {0};
  FOR_EACH (LLVMValueRef, global, globals)
    if (!LLVMIsDeclaration(global) &&
        !is_exported(global, libraries.items[0]) &&
        is_exported_by_a_library(global))
      list_add(&hidden, global);
  make_local(&hidden, ir.module, libraries.items[0]);
}

static LLVMValueRef earlier_definition(LLVMValueRef global) {
  LLVMValueRef earlier = LLVMGetNamedFunction(ir.module, name_of(global));
  if (!earlier)
    earlier = LLVMGetNamedGlobal(ir.module, name_of(global));
  return earlier && !LLVMIsDeclaration(earlier) ? earlier : NULL;
}

/* A common block yields to its block data, and the copy of a constant to the
   constant. Otherwise the first definition counts. */
static bool yields_to(LLVMValueRef earlier, LLVMValueRef later) {
  if (is_common(earlier))
    return !is_common(later);
  return tag_of(later, HEDDLE_VARIABLE_ATTRIBUTE) &&
         !tag_of(earlier, HEDDLE_VARIABLE_ATTRIBUTE);
}

static void link_library(struct library *library) {
  LLVMModuleRef module = read_units(library->path, library);
  if (!module)
    return;
  struct list globals = globals_of(module), local = {0};
  FOR_EACH (LLVMValueRef, global, globals) {
    if (LLVMIsDeclaration(global))
      continue;
    LLVMValueRef earlier = earlier_definition(global);
    if (earlier ? listing_of(global, library) != LINE_PREEMPTIBLE
                : !is_exported(global, library)) {
      list_add(&local, global);
    } else if (earlier) {
      if (can_override(global))
        list_add(&library->overridden, text("%s", name_of(global)));
      LLVMSetLinkage(yields_to(earlier, global) ? earlier : global,
                     LLVMAvailableExternallyLinkage);
    }
  }
  make_local(&local, module, library);
  /* LLVM's linker drops what is internal and unused, and we may yet adopt it.
   */
  FOR_EACH (LLVMValueRef, global, local)
    if (is_one_object(global))
      LLVMSetLinkage(global, LLVMExternalLinkage);
  if (LLVMLinkModules2(ir.module, module))
    fail("cannot link the device code of %s", library->name);
}

bool must_be_kept(LLVMValueRef global) {
  const struct library *home = home_of(global);
  if (LLVMIsDeclaration(global) || (home->number && !home->is_adopted))
    return false;
  /* A later link may copy any function of a library. */
  if (is_host_address(global) || is_kept_for_host(global))
    return is_kept_for_host(global);
  return tag_of(global, HEDDLE_REGION_ATTRIBUTE) ||
         tag_of(global, HEDDLE_VARIABLE_ATTRIBUTE) ||
         (home->is_shared && is_one_object(global) && !is_type_table(global));
}

static struct set used_by_roots(void) {
  struct set used = {0};
  struct list globals = globals_of(ir.module);
  FOR_EACH (LLVMValueRef, global, globals)
    if (must_be_kept(global))
      set_add(&used, global);
  add_reachable(&used, is_imported);
  keep_host_addresses(&used);
  FOR_EACH (LLVMValueRef, value, used.list)
    if (LLVMIsAGlobalValue(value))
      home_of(value)->is_needed = true;
  return used;
}

/* Its own image would run the function that the host does not. */
static bool calls_overridden_function(const struct library *library) {
  if (!library->overridden.count)
    return false;
  struct set used = {0};
  struct list globals = globals_of(ir.module);
  FOR_EACH (LLVMValueRef, global, globals)
    if (home_of(global) == library &&
        (tag_of(global, HEDDLE_REGION_ATTRIBUTE) ||
         tag_of(global, HEDDLE_VARIABLE_ATTRIBUTE)))
      set_add(&used, global);
  add_reachable(&used, NULL);
  FOR_EACH (const char *, name, library->overridden)
    if (set_has(&used, LLVMGetNamedFunction(ir.module, name)))
      return true;
  return false;
}

static bool is_loaded_with_output(const struct library *library) {
  return library->number && (library->is_needed || !library->is_dropped);
}

/* A function's address means something in one image only. */
static void adopt_libraries(unsigned own_traits) {
  struct image_traits all = {.traits = own_traits};
  FOR_EACH (const struct library *, library, libraries)
    if (is_loaded_with_output(library))
      add_image_traits(&all, library->traits);
  FOR_EACH (struct library *, library, libraries) {
    library->is_adopted =
        is_loaded_with_output(library) && library->has_image &&
        (library->traits & HEDDLE_IS_INCOMPLETE ||
         (library->traits & USES_FUNCTION_POINTERS && all.pointers_may_cross) ||
         calls_overridden_function(library));
    if (library->is_adopted)
      library->copied_units = library->units;
  }
}

/* Returns false if CONSTANT has an address in it. BYTES start as zeros. */
static bool read_bytes(LLVMValueRef constant, char *bytes) {
  if (LLVMIsAConstantAggregateZero(constant))
    return true;
  if (LLVMIsAConstantDataArray(constant)) {
    size_t size;
    const char *data = LLVMGetRawDataValues(constant, &size);
    memcpy(bytes, data, size);
    return true;
  }
  if (!LLVMIsAConstantStruct(constant))
    return false;
  /* The neutral IR's structures are packed. */
  for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
    if (!read_bytes(LLVMGetOperand(constant, i), bytes))
      return false;
    bytes += size_of(LLVMTypeOf(LLVMGetOperand(constant, i)));
  }
  return true;
}

/* So that the run-time library can tell when the library has changed. */
static void note_copy(LLVMValueRef global) {
  struct library *home = home_of(global);
  if (LLVMIsAGlobalVariable(global) && is_exported(global, home)) {
    if (is_imported(global) && !LLVMIsGlobalConstant(global))
      return;
    /* The neutral IR gives one byte to a variable that has none. */
    uint64_t size = size_of(LLVMGlobalGetValueType(global));
    char *bytes = LLVMIsGlobalConstant(global) ? allocate(size, 1) : NULL;
    if (bytes && size > 1 && read_bytes(LLVMGetInitializer(global), bytes)) {
      struct heddle_constant *constant = NEW(struct heddle_constant);
      *constant = (struct heddle_constant){host_symbol(name_of(global)), size,
                                           heddle_bytes_checksum(bytes, size)};
      list_add(&copied_constants, constant);
      return;
    }
  }
  if (home->has_image)
    set_add(&home->copied_units,
            int32(strtoul(tag_of(global, UNIT_TAG), NULL, 10)));
}

static unsigned requirements_of(const struct set *used) {
  unsigned traits = 0;
  FOR_EACH (LLVMValueRef, value, used->list) {
    if (!LLVMIsAFunction(value))
      continue;
    if (tag_of(value, HEDDLE_SHARED_MEMORY_ATTRIBUTE))
      traits |= HEDDLE_SHARES_MEMORY;
    if (strcmp(name_of(value), "heddle_run_on_host") == 0)
      traits |= HEDDLE_CALLS_HOST;
  }
  return traits;
}

/* A part of a program has only the flag to go by. */
bool shares_memory(void) {
  return LLVMGetNamedGlobal(ir.module, SHARING_FLAG) ||
         (libraries.count && ((struct library *)libraries.items[0])->traits &
                                 HEDDLE_SHARES_MEMORY);
}

bool import_libraries(void) {
  bool imports = may_need_libraries();
  if (imports) {
    hide_own_namesakes();
    FOR_EACH (struct library *, library, libraries)
      if (library->number)
        link_library(library);
  }
  struct set own = used_by_roots();
  struct library *output = libraries.items[0];
  output->traits |= offers_host_addresses() ? HEDDLE_TAKES_POINTERS : 0;
  unsigned own_traits = output->traits | pointer_traits(&own.list);
  adopt_libraries(own_traits);
  struct set used = used_by_roots();
  FOR_EACH (LLVMValueRef, value, used.list)
    if (LLVMIsAGlobalValue(value) && home_of(value)->number &&
        !home_of(value)->is_adopted)
      note_copy(value);
  output->traits |= requirements_of(&used);
  share_variables(&used, &own, own_traits & HEDDLE_CALLS_POINTERS);
  return imports;
}
