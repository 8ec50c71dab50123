/* The checks that are always on. They go in after the optimiser, and as calls
   of one small function, so that they add little to the time of a link. */
#include "include/checks.h"
#include "policy/apply/apply.h"
#include "policy/checks/checks.h"

#include <string.h>

void mark_barriers(void) {
  static const char *const barriers[] = {"GOMP_barrier", "GOMP_loop_end",
                                         "GOMP_sections_end"};
  for (size_t i = 0; i < LENGTH(barriers); i++) {
    struct list calls = calls_to(barriers[i], NULL);
    FOR_EACH (LLVMValueRef, call, calls) {
      if (!place_of(call))
        continue;
      build_before(call);
      CALL_PORT("heddle_port_note_barrier", place_of(call));
      build_after(call);
      CALL_PORT("heddle_port_note_barrier", null_pointer());
    }
  }
}

/* heddle_guard(address, action) returns the address to use, which is the same
   unless it is hidden. With no action, it lets any address through. It keeps
   its caller's registers. LLVM would save them all before the comparison. */
static const char guard_code[] =
    ".pushsection .text\n"
    "heddle_guard:\n"
    "  movq heddle_port_range@GOTPCREL(%rip), %r11\n"
    "  movq %rdi, %rax\n"
    "  subq (%r11), %rax\n"
    "  cmpq 8(%r11), %rax\n"
    "  jae 1f\n"
    "  orq 16(%r11), %rax\n"
    "  addq (%r11), %rax\n"
    "  ret\n"
    "1: movq %rdi, %rax\n"
    "  testq %rsi, %rsi\n"
    "  jz 2f\n"
    "  leaq __ehdr_start(%rip), %r11\n" /* the module's own variables */
    "  cmpq %r11, %rdi\n"
    "  jb heddle_guard_failed\n"
    "  leaq _end(%rip), %r11\n"
    "  cmpq %r11, %rdi\n"
    "  jae heddle_guard_failed\n"
    "2: ret\n"
    ".hidden _end\n"
    ".popsection\n";

static LLVMValueRef define_guard(void) {
  LLVMTypeRef types[] = {ir.pointer, ir.pointer};
  LLVMValueRef failed = new_function("heddle_guard_failed", ir.pointer, types,
                                     LENGTH(types), NULL);
  LLVMSetFunctionCallConv(failed, LLVMPreserveAllCallConv);
  /* Only the assembly uses it, which LLVM does not see. */
  LLVMSetLinkage(failed, LLVMExternalLinkage);
  LLVMSetVisibility(failed, LLVMHiddenVisibility);
  CALL_PORT("heddle_port_check_address", LLVMGetParam(failed, 0), int64(1),
            LLVMGetParam(failed, 1));
  LLVMBuildRet(ir.builder, LLVMGetParam(failed, 0));
  LLVMAppendModuleInlineAsm(ir.module, guard_code, sizeof guard_code - 1);
  LLVMValueRef guard = LLVMAddFunction(ir.module, "heddle_guard",
                                       LLVMGlobalGetValueType(failed));
  LLVMSetFunctionCallConv(guard, LLVMPreserveAllCallConv);
  LLVMSetVisibility(guard, LLVMHiddenVisibility);
  return guard;
}

static LLVMValueRef build_guard(LLVMValueRef guard, LLVMValueRef address,
                                LLVMValueRef action) {
  LLVMValueRef arguments[] = {address, action};
  LLVMValueRef call = build_call(guard, arguments, LENGTH(arguments));
  LLVMSetInstructionCallConv(call, LLVMPreserveAllCallConv);
  return call;
}

static bool may_be_foreign(LLVMValueRef address) {
  LLVMValueRef object = underlying_object(address);
  /* The emulator's own copy of the parameters. */
  if (LLVMIsAArgument(object) && tag_of(LLVMGetParamParent(object), KERNEL_TAG))
    return false;
  return !LLVMIsAAllocaInst(object) && !LLVMIsAGlobalValue(object) &&
         !is_call_to(object, "heddle_port_shared_memory") &&
         !is_call_to(object, "heddle_port_spare_memory") &&
         !is_call_to(object, "heddle_port_block_note");
}

static bool is_real_call(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) &&
         !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

/* Whether a report could have to name its line. */
static bool can_stop(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
    return !LLVMIsAConstant(LLVMGetOperand(instruction, 1));
  case LLVMCall:
    return may_write(instruction) || may_read(instruction);
  default:
    return address_of(instruction);
  }
}

/* They come last, since an address is named by how it was computed. */
struct change {
  LLVMValueRef instruction;
  int operand;
  LLVMValueRef address;
};

struct guarding {
  LLVMValueRef guard;
  LLVMValueRef variable; /* heddle_port_place */
  LLVMValueRef place;    /* what that is known to hold */
  /* From the addresses that the block has used, to those to use instead. */
  struct map guarded, translated;
  struct list *changes;
};

static void keep_place(struct guarding *guarding, LLVMValueRef instruction) {
  LLVMValueRef place = place_of(instruction);
  if (place && place != guarding->place) {
    LLVMValueRef store = LLVMBuildStore(ir.builder, place, guarding->variable);
    LLVMSetVolatile(store, true);
    guarding->place = place;
  }
  if (is_real_call(instruction) &&
      !(callee_of(instruction) && LLVMIsDeclaration(callee_of(instruction))))
    guarding->place = NULL;
}

/* Whether operand INDEX is a pointer that code without guards may follow. */
static bool is_followed(LLVMValueRef instruction, unsigned index) {
  if (!LLVMIsACallInst(instruction))
    return index == (LLVMIsAStoreInst(instruction) ? 1 : 0) &&
           address_of(instruction);
  LLVMValueRef callee = callee_of(instruction);
  unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
  return index < LLVMGetNumArgOperands(instruction) &&
         LLVMTypeOf(LLVMGetOperand(instruction, index)) == ir.pointer &&
         ((callee && LLVMIsDeclaration(callee)) ||
          LLVMGetCallSiteEnumAttribute(instruction, index + 1, by_value));
}

static void translate_operands(struct guarding *guarding,
                               LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef address = LLVMGetOperand(instruction, i);
    if (!is_followed(instruction, i) || !may_be_foreign(address))
      continue;
    if (!map_get(&guarding->translated, address))
      map_put(&guarding->translated, address,
              build_guard(guarding->guard, address, null_pointer()));
    struct change *change = NEW(struct change);
    *change = (struct change){instruction, i,
                              map_get(&guarding->translated, address)};
    list_add(guarding->changes, change);
  }
}

static void guard_instruction(struct guarding *guarding,
                              LLVMValueRef instruction) {
  build_before(instruction);
  keep_place(guarding, instruction);
  if (is_indirect_call(instruction)) {
    LLVMValueRef target = LLVMGetCalledValue(instruction);
    build_guard(guarding->guard, target,
                describe_action(HEDDLE_CALL_VERB, target));
  }
  struct list accesses = accesses_of(instruction);
  FOR_EACH (struct access *, access, accesses) {
    if (!may_be_foreign(access->address))
      continue;
    if (!LLVMIsAConstantInt(access->size) || is_zero(access->size))
      CALL_PORT("heddle_port_check_address", access->address,
                build_bits_as(access->size, ir.i64), describe_access(access));
    else if (map_add(&guarding->guarded, access->address))
      map_put(&guarding->translated, access->address,
              build_guard(guarding->guard, access->address,
                          describe_access(access)));
  }
  translate_operands(guarding, instruction);
}

void guard_addresses(void) {
  struct list functions = functions_of(ir.module), changes = {0};
  LLVMValueRef guard = define_guard();
  LLVMValueRef variable =
      LLVMAddGlobal(ir.module, ir.pointer, "heddle_port_place");
  FOR_EACH (LLVMValueRef, function, functions) {
    struct list blocks = blocks_of(function);
    FOR_EACH (LLVMBasicBlockRef, block, blocks) {
      struct guarding guarding = {
          .guard = guard, .variable = variable, .changes = &changes};
      for (LLVMValueRef instruction = LLVMGetFirstInstruction(block);
           instruction; instruction = LLVMGetNextInstruction(instruction))
        if (can_stop(instruction))
          guard_instruction(&guarding, instruction);
    }
  }
  FOR_EACH (struct change *, change, changes)
    LLVMSetOperand(change->instruction, change->operand, change->address);
}
