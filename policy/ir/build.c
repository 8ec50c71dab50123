/* The part of ir.h that builds. */
#include "policy/ir/ir.h"

#include <llvm-c/Target.h>

#include <string.h>

#include <llvm-c/DebugInfo.h>

LLVMValueRef int32(uint64_t value) {
  return LLVMConstInt(ir.i32, (uint32_t)value, false);
}

LLVMValueRef int64(uint64_t value) {
  return LLVMConstInt(ir.i64, value, false);
}

LLVMValueRef null_pointer(void) { return LLVMConstNull(ir.pointer); }

LLVMValueRef private_constant(LLVMValueRef initialiser) {
  LLVMValueRef global =
      LLVMAddGlobal(ir.module, LLVMTypeOf(initialiser), "constant");
  LLVMSetInitializer(global, initialiser);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(global, true);
  return global;
}

LLVMValueRef string_constant(const char *words) {
  return private_constant(
      LLVMConstStringInContext2(ir.context, words, strlen(words), false));
}

LLVMValueRef word_array(const void *words, size_t bytes) {
  return LLVMConstDataArray(ir.i32, words, bytes);
}

void build_before(LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(ir.builder, instruction);
  LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
  LLVMMetadataRef scope = LLVMGetSubprogram(function_of(instruction));
  /* A call that may be inlined must have a place. */
  if (!place && scope)
    place = LLVMDIBuilderCreateDebugLocation(ir.context, 0, 0, scope, NULL);
  LLVMSetCurrentDebugLocation2(ir.builder, place);
}

void build_after(LLVMValueRef instruction) {
  LLVMValueRef next = LLVMGetNextInstruction(instruction);
  while (LLVMIsAPHINode(next))
    next = LLVMGetNextInstruction(next);
  build_before(next);
}

void build_at_entry(LLVMValueRef function) {
  LLVMValueRef first =
      LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (LLVMIsAAllocaInst(first) && is_static_alloca(first))
    first = LLVMGetNextInstruction(first);
  build_before(first);
}

void build_in(LLVMBasicBlockRef block) {
  LLVMPositionBuilderAtEnd(ir.builder, block);
}

LLVMBasicBlockRef new_block(LLVMValueRef function) {
  return LLVMAppendBasicBlockInContext(ir.context, function, "");
}

LLVMValueRef declare_function(const char *name, LLVMTypeRef type) {
  LLVMValueRef function = LLVMGetNamedFunction(ir.module, name);
  return function ? function : LLVMAddFunction(ir.module, name, type);
}

LLVMValueRef new_function(const char *name, LLVMTypeRef result,
                          LLVMTypeRef *parameters, unsigned count,
                          LLVMValueRef model) {
  LLVMValueRef function = LLVMAddFunction(
      ir.module, name, LLVMFunctionType(result, parameters, count, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  set_flag(function, "convergent", true);
  set_flag(function, "nounwind", true);
  set_flag(function, NO_SPECULATION, model && has_flag(model, NO_SPECULATION));
  build_in(new_block(function));
  LLVMSetCurrentDebugLocation2(
      ir.builder, model ? borrow_debug_scope(function, model) : NULL);
  return function;
}

LLVMValueRef new_local(LLVMTypeRef type) {
  LLVMValueRef local = LLVMBuildAlloca(ir.builder, type, "");
  LLVMValueRef first =
      LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(local)));
  if (first != local)
    move_before(local, first);
  return local;
}

LLVMValueRef new_bytes(uint64_t size) {
  LLVMValueRef local = new_local(LLVMArrayType2(ir.i8, size));
  LLVMSetAlignment(local, 16);
  return local;
}

LLVMValueRef build_offset(LLVMValueRef pointer, uint64_t bytes) {
  LLVMValueRef offset = int64(bytes);
  return bytes ? LLVMBuildGEP2(ir.builder, ir.i8, pointer, &offset, 1, "")
               : pointer;
}

LLVMValueRef build_is_true(LLVMValueRef integer) {
  return LLVMBuildIsNotNull(ir.builder, integer, "");
}

LLVMValueRef build_call(LLVMValueRef function, LLVMValueRef *arguments,
                        unsigned count) {
  return LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function), function,
                        arguments, count, "");
}

LLVMValueRef build_intrinsic(const char *name, LLVMTypeRef overload,
                             LLVMValueRef *arguments, unsigned count) {
  return build_call(LLVMGetIntrinsicDeclaration(
                        ir.module, LLVMLookupIntrinsicID(name, strlen(name)),
                        &overload, overload != NULL),
                    arguments, count);
}

static LLVMValueRef build_register(const char *name) {
  return build_intrinsic(text("llvm.nvvm.read.ptx.sreg.%s", name), NULL, NULL,
                         0);
}

LLVMValueRef build_thread_number(void) {
  LLVMValueRef number = build_register("tid.z");
  for (char axis = 'y'; axis >= 'x'; axis--) {
    number = LLVMBuildNSWMul(ir.builder, number,
                             build_register(text("ntid.%c", axis)), "");
    number = LLVMBuildNSWAdd(ir.builder, number,
                             build_register(text("tid.%c", axis)), "");
  }
  return number;
}

void build_assumption(const char *attribute, LLVMValueRef *operands,
                      unsigned count) {
  LLVMValueRef assume = LLVMGetIntrinsicDeclaration(
      ir.module, LLVMLookupIntrinsicID("llvm.assume", strlen("llvm.assume")),
      NULL, 0);
  LLVMOperandBundleRef fact =
      LLVMCreateOperandBundle(attribute, strlen(attribute), operands, count);
  LLVMValueRef holds = LLVMConstAllOnes(ir.i1);
  LLVMBuildCallWithOperandBundles(ir.builder, LLVMGlobalGetValueType(assume),
                                  assume, &holds, 1, &fact, 1, "");
  LLVMDisposeOperandBundle(fact);
}

static LLVMTypeRef integer_like(LLVMTypeRef type) {
  return LLVMIntTypeInContext(
      ir.context,
      LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(ir.module), type));
}

LLVMValueRef build_bits_as(LLVMValueRef value, LLVMTypeRef type) {
  LLVMTypeRef from = LLVMTypeOf(value);
  if (from == type)
    return value;
  LLVMValueRef bits =
      LLVMGetTypeKind(from) == LLVMPointerTypeKind
          ? LLVMBuildPtrToInt(ir.builder, value, ir.i64, "")
          : LLVMBuildBitCast(ir.builder, value, integer_like(from), "");
  bits = LLVMBuildIntCast2(ir.builder, bits, integer_like(type), false, "");
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind
             ? LLVMBuildIntToPtr(ir.builder, bits, type, "")
             : LLVMBuildBitCast(ir.builder, bits, type, "");
}

LLVMValueRef library_function(const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(ir.module, name);
  if (function)
    return function;
  LLVMValueRef definition = LLVMGetNamedFunction(ir.library, name);
  if (!definition)
    fail("the device runtime has no %s; reinstall Heddle", name);
  function =
      LLVMAddFunction(ir.module, name, LLVMGlobalGetValueType(definition));
  set_flag(function, "convergent", true);
  return function;
}

void reserve_routine(const char *name) {
  LLVMValueRef anchor = private_constant(library_function(name));
  LLVMSetLinkage(anchor, LLVMExternalLinkage);
  rename_value(anchor, text(RESERVED_PREFIX "%s", name));
}

void release_routine(const char *name) {
  LLVMValueRef anchor =
      LLVMGetNamedGlobal(ir.module, text(RESERVED_PREFIX "%s", name));
  if (anchor)
    LLVMDeleteGlobal(anchor);
}

/* ARGUMENTS ends in a null. */
LLVMValueRef build_library_call(const char *name, LLVMValueRef *arguments) {
  LLVMValueRef function = library_function(name);
  unsigned count = 0;
  for (; arguments[count] && count < LLVMCountParams(function); count++)
    arguments[count] = build_bits_as(arguments[count],
                                     LLVMTypeOf(LLVMGetParam(function, count)));
  if (arguments[count] || count != LLVMCountParams(function))
    bug("wrong number of arguments for %s", name);
  return build_call(function, arguments, count);
}

LLVMValueRef build_clone(LLVMValueRef original, const struct map *copies) {
  LLVMValueRef copy = LLVMInstructionClone(original);
  for (int i = 0; i < LLVMGetNumOperands(copy); i++)
    if (map_get(copies, LLVMGetOperand(copy, i)))
      LLVMSetOperand(copy, i, map_get(copies, LLVMGetOperand(copy, i)));
  LLVMInsertIntoBuilderWithName(ir.builder, copy, name_of(original));
  /* The builder has given it its own line, but a fault is the original's. */
  if (LLVMGetInstructionParent(original) &&
      function_of(original) == function_of(copy) &&
      LLVMGetDebugLocLine(original))
    LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(original));
  return copy;
}

void add_incoming(LLVMValueRef phi, LLVMValueRef value,
                  LLVMBasicBlockRef from) {
  LLVMAddIncoming(phi, &value, &from, 1);
}

void replace_instruction(LLVMValueRef old, LLVMValueRef with) {
  if (with && LLVMGetFirstUse(old))
    LLVMReplaceAllUsesWith(old, with);
  LLVMInstructionEraseFromParent(old);
}

void replace_operand(LLVMValueRef user, LLVMValueRef old, LLVMValueRef with) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++)
    if (LLVMGetOperand(user, i) == old)
      LLVMSetOperand(user, i, with);
}

LLVMValueRef build_assembly(LLVMTypeRef type, const char *code,
                            const char *operands, bool has_effects,
                            LLVMValueRef *arguments) {
  LLVMValueRef assembly =
      LLVMGetInlineAsm(type, code, strlen(code), operands, strlen(operands),
                       has_effects, false, LLVMInlineAsmDialectATT, false);
  return LLVMBuildCall2(ir.builder, type, assembly, arguments,
                        LLVMCountParamTypes(type), "");
}

LLVMValueRef build_alloca_bytes(LLVMValueRef alloca) {
  uint64_t element = LLVMABISizeOfType(LLVMGetModuleDataLayout(ir.module),
                                       LLVMGetAllocatedType(alloca));
  return LLVMBuildMul(ir.builder,
                      build_bits_as(LLVMGetOperand(alloca, 0), ir.i64),
                      int64(element), "");
}

void drop_lifetime(LLVMValueRef alloca) {
  struct list users = users_of(alloca);
  FOR_EACH (LLVMValueRef, user, users)
    if (is_lifetime_marker(user))
      replace_instruction(user, NULL);
}
