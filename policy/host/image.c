/* The host module: the struct heddle_image of include/image.h, and the
   constructor that registers it. LLVM lays each structure out as C does. */
#include "include/checks.h"
#include "parts.h"
#include "policy/host/program.h"

#include <llvm-c/Linker.h>
#include <string.h>

#define STRUCTURE(...)                                                         \
  LLVMConstStructInContext(ir.context, (LLVMValueRef[]){__VA_ARGS__},          \
                           LENGTH(((LLVMValueRef[]){__VA_ARGS__})), false)

/* Stands for the array of regions, while the program is in parts. */
#define REGIONS_SYMBOL "heddle_regions"

/* Before any constructor of the program's, which may run a region. */
enum { REGISTRATION_PRIORITY = 100 };

void start_image(struct program *program, const char *library) {
  program->host_library = load_library(library);
  program->host = LLVMModuleCreateWithNameInContext("image", ir.context);
  LLVMSetTarget(program->host, LLVMGetTarget(program->host_library));
  LLVMSetDataLayout(program->host, LLVMGetDataLayoutStr(program->host_library));
}

void swap_modules(struct program *program) {
  struct ir before = ir;
  ir.module = program->host;
  ir.library = program->host_library;
  program->host = before.module;
  program->host_library = before.library;
}

static LLVMValueRef array_of(const struct list *items) {
  if (!items->count)
    return null_pointer();
  return private_constant(LLVMConstArray2(
      LLVMTypeOf(items->items[0]), (LLVMValueRef *)items->items, items->count));
}

static LLVMValueRef describe_region(const struct region *region) {
  const struct inputs *inputs = &region->inputs;
  struct list variants = {0};
  for (uint32_t i = 0; i < region->variant_count; i++) {
    const struct heddle_variant *variant = &region->variants[i];
    list_add(&variants,
             STRUCTURE(string_constant(variant->symbol),
                       string_constant(variant->scheme),
                       int32(variant->stack_bytes), int32(variant->uses_heap),
                       int32(variant->prints), int32(variant->uses_variables)));
  }
  for (unsigned i = 0; i < region->version_count; i++) {
    const struct planned *version = &region->versions[i];
    LLVMSetInitializer(version->menu_global, word_array(&version->decision.menu,
                                                        sizeof(struct menu)));
  }
  return STRUCTURE(
      string_constant(region->name), string_constant(region->file),
      int32(region->line), int32(inputs->slot_count), int32(inputs->count),
      int32(region->variant_count),
      int32((inputs->reads_slots ? HEDDLE_READS_SLOTS : 0) | region->traits),
      int32(region->library),
      private_constant(LLVMConstDataArray(ir.i8, (char *)inputs->slot_uses,
                                          inputs->slot_count)),
      private_constant(
          word_array(inputs->inputs, inputs->count * sizeof *inputs->inputs)),
      array_of(&variants), region->configure, int64(region->checksum));
}

/* Defined elsewhere in the same executable or library. */
static LLVMValueRef hidden_symbol(const char *name, LLVMLinkage linkage) {
  LLVMValueRef symbol = LLVMAddGlobal(ir.module, ir.i8, name);
  LLVMSetLinkage(symbol, linkage);
  LLVMSetVisibility(symbol, LLVMHiddenVisibility);
  return symbol;
}

static struct list describe_regions(const struct program *program) {
  struct list regions = {0};
  FOR_EACH (struct region *, region, program->regions)
    list_add(&regions, describe_region(region));
  return regions;
}

static LLVMValueRef define_look_up(void) {
  LLVMTypeRef types[] = {ir.pointer, ir.pointer};
  LLVMValueRef function =
      new_function("heddle_look_up", ir.pointer, types, LENGTH(types), NULL);
  LLVMValueRef arguments[] = {null_pointer(), LLVMGetParam(function, 1)};
  LLVMValueRef call =
      LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function),
                     LLVMGetParam(function, 0), arguments, LENGTH(types), "");
  LLVMSetTailCallKind(call, LLVMTailCallKindNoTail);
  LLVMBuildRet(ir.builder, call);
  return function;
}

static LLVMValueRef describe_variable(const struct heddle_variable *variable) {
  return STRUCTURE(
      string_constant(variable->name), string_constant(variable->symbol),
      variable->host_symbol ? string_constant(variable->host_symbol)
                            : null_pointer(),
      int64(variable->size), int32(variable->library), int32(variable->flags));
}

static LLVMValueRef describe_image(const struct program *program,
                                   LLVMValueRef regions) {
  struct list variables = {0}, linked = {0}, constants = {0};
  FOR_EACH (const struct variable *, variable, program->variables)
    list_add(&variables, describe_variable(&variable->entry));
  const struct library *output = libraries.items[0];
  FOR_EACH (const struct library *, library, libraries)
    if (library != output)
      list_add(&linked, STRUCTURE(string_constant(library->name),
                                  array_of(&library->copied_units.list),
                                  int32(library->copied_units.list.count),
                                  int32(library->is_adopted)));
  FOR_EACH (const struct heddle_constant *, constant, copied_constants)
    list_add(&constants,
             STRUCTURE(string_constant(constant->host_symbol),
                       int64(constant->size), int64(constant->checksum)));
  return private_constant(
      STRUCTURE(int32(HEDDLE_IMAGE_MAGIC), int32(HEDDLE_IMAGE_VERSION),
                int32(program->regions.count), int32(variables.count), regions,
                array_of(&variables),
                hidden_symbol("heddle_image_codes", LLVMExternalLinkage),
                int32(output->traits), int32(output->units.list.count),
                int32(linked.count), int32(constants.count),
                array_of(&output->units.list), array_of(&linked),
                array_of(&constants), define_look_up()));
}

/* Adds to LIST a function that calls CALLEE with COUNT pointers. */
static void call_from(const char *list, const char *callee,
                      LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef types[] = {ir.pointer, ir.pointer, ir.pointer};
  LLVMValueRef caller =
      new_function(text("%s.call", callee), ir.none, NULL, 0, NULL);
  build_call(LLVMAddFunction(ir.module, callee,
                             LLVMFunctionType(ir.none, types, count, false)),
             arguments, count);
  LLVMBuildRetVoid(ir.builder);
  LLVMValueRef entry =
      STRUCTURE(int32(REGISTRATION_PRIORITY), caller, null_pointer());
  LLVMValueRef entries = LLVMConstArray2(LLVMTypeOf(entry), &entry, 1);
  LLVMValueRef global = LLVMAddGlobal(ir.module, LLVMTypeOf(entries), list);
  LLVMSetLinkage(global, LLVMAppendingLinkage);
  LLVMSetInitializer(global, entries);
}

/* A program is linked with the same code, ready compiled. */
static void add_launch_code(void) {
  if (!link_needed(ir.module, ir.library))
    fail("cannot link the launch code; reinstall Heddle");
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions)
    if (!LLVMIsDeclaration(function))
      LLVMSetLinkage(function, LLVMInternalLinkage);
  verify("adding the launch code");
}

static void register_image(const struct program *program,
                           LLVMValueRef regions) {
  /* Without a section here, newer linkers stumble over a library's bounds. */
  static const char table[] =
      ".pushsection " HEDDLE_TABLE_SECTION ", \"awR\", @progbits\n.popsection";
  LLVMAppendModuleInlineAsm(ir.module, table, strlen(table));
  LLVMValueRef arguments[] = {
      describe_image(program, regions),
      hidden_symbol("__start_" HEDDLE_TABLE_SECTION, LLVMExternalWeakLinkage),
      hidden_symbol("__stop_" HEDDLE_TABLE_SECTION, LLVMExternalWeakLinkage)};
  call_from("llvm.global_ctors", "heddle_register", arguments, 3);
  call_from("llvm.global_dtors", "heddle_unregister", arguments, 1);
  verify("making the image");
}

void write_image(struct program *program, const char *path) {
  swap_modules(program);
  struct list regions = describe_regions(program);
  register_image(program, array_of(&regions));
  write_module(path);
}

static LLVMValueRef export_regions(const struct list *regions) {
  LLVMValueRef array =
      regions->count ? array_of(regions) : private_constant(null_pointer());
  LLVMSetLinkage(array, LLVMExternalLinkage);
  rename_value(array, REGIONS_SYMBOL);
  return array;
}

/* Returns that array, under no name. */
static LLVMValueRef take_regions(void) {
  LLVMValueRef array = LLVMGetNamedGlobal(ir.module, REGIONS_SYMBOL);
  LLVMSetLinkage(array, LLVMPrivateLinkage);
  rename_value(array, "");
  return array;
}

/* In place of a region it has the name, which no part knows, and the owner. */
void write_outline(struct program *program, const struct list *owners,
                   const char *path) {
  swap_modules(program);
  struct list regions = {0};
  FOR_EACH (struct region *, region, program->regions)
    list_add(&regions, STRUCTURE(string_constant(region->name),
                                 owners->items[region_index]));
  register_image(program, export_regions(&regions));
  write_bitcode(ir.module, path);
}

void write_regions(struct program *program, const char *path) {
  swap_modules(program);
  struct list regions = describe_regions(program);
  export_regions(&regions);
  write_bitcode(ir.module, path);
}

struct joined_part {
  LLVMValueRef regions;
  unsigned taken;
};

static LLVMValueRef with_name(LLVMValueRef region, LLVMValueRef name) {
  _Static_assert(offsetof(struct heddle_region, name) == 0, "it is replaced");
  unsigned count = LLVMGetNumOperands(region);
  LLVMValueRef *fields = new_values(count);
  for (unsigned i = 0; i < count; i++)
    fields[i] = i ? LLVMGetOperand(region, i) : name;
  return LLVMConstStructInContext(ir.context, fields, count, false);
}

void join_image(const char *outline, const char *folder) {
  ir.module = read_bitcode(outline);
  LLVMValueRef places = take_regions();
  struct list regions = {0}, parts = {0};
  for (int i = 0; i < LLVMGetNumOperands(LLVMGetInitializer(places)); i++) {
    LLVMValueRef place = LLVMGetOperand(LLVMGetInitializer(places), i);
    size_t owner = constant_operand(place, 1);
    while (parts.count <= owner) {
      const char *path = text(PART_REGIONS_FILE, folder, parts.count);
      if (LLVMLinkModules2(ir.module, read_bitcode(path)))
        bug("cannot link %s", path);
      struct joined_part *part = NEW(struct joined_part);
      part->regions = take_regions();
      list_add(&parts, part);
    }
    struct joined_part *part = parts.items[owner];
    list_add(&regions,
             with_name(LLVMGetOperand(LLVMGetInitializer(part->regions),
                                      part->taken++),
                       LLVMGetOperand(place, 0)));
  }
  LLVMReplaceAllUsesWith(places, array_of(&regions));
  run_passes("globaldce", NULL);
  verify("joining the parts");
  write_module(text("%s/image.ll", folder));
}

void attach_regions(struct program *program) {
  swap_modules(program);
  struct list regions = describe_regions(program);
  LLVMSetInitializer(
      LLVMAddGlobal(ir.module, ir.pointer, HEDDLE_OWN_REGIONS_SYMBOL),
      array_of(&regions));
  add_launch_code();
  swap_modules(program);
  if (LLVMLinkModules2(ir.module, program->host))
    bug("cannot link the regions to the emulator's code");
}
