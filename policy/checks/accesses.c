/* What reports say about an instruction: its accesses, and the user's line. */
#include "policy/checks/checks.h"
#include "policy/ir/report.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MOST_PORT_ARGUMENTS = 6 };

static void add_access(struct list *accesses, struct access access) {
  struct access *copy = NEW(struct access);
  *copy = access;
  list_add(accesses, copy);
}

struct list accesses_of(LLVMValueRef instruction) {
  struct list accesses = {0};
  if (LLVMIsAMemIntrinsic(instruction)) {
    LLVMValueRef size = LLVMGetOperand(instruction, 2);
    if (!LLVMIsAMemSetInst(instruction))
      add_access(&accesses,
                 (struct access){LLVMGetOperand(instruction, 1), size, false});
    add_access(&accesses,
               (struct access){LLVMGetOperand(instruction, 0), size, true});
  } else if (address_of(instruction)) {
    add_access(&accesses, (struct access){address_of(instruction),
                                          int64(access_bytes(instruction)),
                                          !LLVMIsALoadInst(instruction)});
  }
  return accesses;
}

/* One global for each value, so that addresses can be compared. */
static LLVMValueRef shared_constant(LLVMValueRef initialiser) {
  static struct map globals;
  static LLVMModuleRef module;
  if (module != ir.module)
    globals = (struct map){0};
  module = ir.module;
  /* By name, since the optimiser deletes those that are not used. */
  const char *name = map_get(&globals, initialiser);
  LLVMValueRef global = name ? LLVMGetNamedGlobal(ir.module, name) : NULL;
  if (global)
    return global;
  static unsigned count;
  global = private_constant(initialiser);
  rename_value(global, text("heddle_check_%u", count++));
  map_put(&globals, initialiser, text("%s", name_of(global)));
  return global;
}

static LLVMValueRef string_of(const char *words) {
  return LLVMConstStringInContext2(ir.context, words, strlen(words), false);
}

LLVMValueRef describe_action(const char *verb, LLVMValueRef address) {
  return shared_constant(
      string_of(text("a %s%s", verb, words_for_address(address))));
}

LLVMValueRef describe_access(const struct access *access) {
  return describe_action(access->writes ? "write" : "read", access->address);
}

/* The C++ library's code counts as the line that called it. */
static LLVMValueRef place_at(LLVMMetadataRef location) {
  for (; location && LLVMDILocationGetLine(location);
       location = LLVMDILocationGetInlinedAt(location)) {
    const char *file = file_at(location);
    if (strstr(file, "/include/c++/"))
      continue;
    LLVMValueRef fields[] = {int32(LLVMDILocationGetLine(location)),
                             string_of(file)};
    return shared_constant(
        LLVMConstStructInContext(ir.context, fields, LENGTH(fields), false));
  }
  return NULL;
}

/* An instruction that was moved or merged has lost its line. What uses a value
   is nearly always on the line that computed it. */
LLVMValueRef place_of(LLVMValueRef instruction) {
  enum { MOST_NEIGHBOURS = 16 };
  struct list neighbours = {0};
  list_add(&neighbours, instruction);
  if (LLVMIsAStoreInst(instruction))
    for (int i = 0; i < 2; i++)
      if (LLVMIsAInstruction(LLVMGetOperand(instruction, i)))
        list_add(&neighbours, LLVMGetOperand(instruction, i));
  FOR_EACH (LLVMValueRef, neighbour, neighbours) {
    if (LLVMGetDebugLocLine(neighbour))
      return place_at(LLVMInstructionGetDebugLoc(neighbour));
    for (LLVMUseRef use = LLVMGetFirstUse(neighbour);
         use && neighbours.count < MOST_NEIGHBOURS; use = LLVMGetNextUse(use))
      list_add(&neighbours, LLVMGetUser(use));
  }
  return NULL;
}

/* ARGUMENTS ends in a null. */
LLVMValueRef build_port_call(const char *name, LLVMValueRef *arguments) {
  LLVMTypeRef types[MOST_PORT_ARGUMENTS];
  unsigned count = 0;
  for (; arguments[count]; count++)
    types[count] = LLVMTypeOf(arguments[count]);
  LLVMValueRef function = LLVMGetNamedFunction(ir.module, name);
  if (!function) {
    function = LLVMAddFunction(ir.module, name,
                               LLVMFunctionType(ir.none, types, count, false));
    set_flag(function, "nounwind", true);
    set_flag(function, "nomerge", true); /* Each call keeps its line. */
  }
  return build_call(function, arguments, count);
}
