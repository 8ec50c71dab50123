/* What optimised IR may hold, but PTX forbids or LLVM's NVPTX does slowly. */
#include "policy/apply/variant.h"
#include "policy/divergence/divergence.h"
#include "policy/divergence/graph.h"
#include "policy/prepare/passes.h"
#include "policy/sequential/sequential.h"

/* NVPTX unrolls a copy of a constant size below this. */
enum { SHORTEST_COPY_LOOP = 128 };

enum memory { STACK = 1 << 0, ELSEWHERE = 1 << 1, EITHER = STACK | ELSEWHERE };

/* A mask of the kinds of memory that POINTER may point into. */
static unsigned memory_of(LLVMValueRef pointer, struct map *seen) {
  LLVMValueRef object = underlying_object(pointer);
  if (!map_add(seen, object))
    return 0;
  if (LLVMIsAAllocaInst(object))
    return STACK;
  if (LLVMIsAIntToPtrInst(object))
    object = LLVMGetOperand(object, 0);
  if (LLVMIsAConstant(object) ||
      (LLVMIsAArgument(object) &&
       tag_of(LLVMGetParamParent(object), KERNEL_TAG)))
    return ELSEWHERE;
  if (LLVMTypeOf(object) != ir.pointer || !is_choice(object))
    return EITHER;
  unsigned kinds = 0;
  for (int i = LLVMIsASelectInst(object) ? 1 : 0;
       i < LLVMGetNumOperands(object); i++)
    kinds |= memory_of(LLVMGetOperand(object, i), seen);
  return kinds;
}

static LLVMValueRef build_is_on_stack(LLVMValueRef pointer) {
  return build_intrinsic("llvm.nvvm.isspacep.local", NULL, &pointer, 1);
}

/* No other thread can reach a thread's stack, so plain accesses will do. */
static void legalise_atomic(LLVMValueRef access) {
  LLVMValueRef pointer = address_of(access);
  if (LLVMTypeOf(pointer) != ir.pointer)
    return;
  unsigned kinds = memory_of(pointer, NEW(struct map));
  if (kinds == STACK) {
    make_plain(access);
  } else if (kinds == EITHER) {
    build_before(access);
    make_plain(duplicate_if(build_is_on_stack(pointer), access));
  }
}

static void legalise_atomics(LLVMValueRef function) {
  struct list instructions = instructions_of(function);
  bool has_stack = !tag_of(function, KERNEL_TAG);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    has_stack |= LLVMIsAAllocaInst(instruction) != NULL;
  FOR_EACH (LLVMValueRef, access, instructions)
    if (has_stack && address_of(access) && LLVMIsAtomic(access))
      legalise_atomic(access);
}

static bool is_long_copy(LLVMValueRef call) {
  if (!LLVMIsAMemIntrinsic(call))
    return false;
  LLVMValueRef size = LLVMGetOperand(call, 2);
  bool is_volatile = !is_zero(LLVMGetOperand(call, 3));
  return !is_volatile && (!LLVMIsAConstantInt(size) ||
                          LLVMConstIntGetZExtValue(size) >= SHORTEST_COPY_LOOP);
}

static LLVMValueRef generic_operand(LLVMValueRef call, unsigned index) {
  return LLVMBuildPointerCast(ir.builder, LLVMGetOperand(call, index),
                              ir.pointer, "");
}

static void widen_copy(LLVMValueRef copy) {
  build_before(copy);
  const char *name = "heddle_memset";
  LLVMValueRef source = LLVMGetOperand(copy, 1);
  uint64_t alignment = alignment_of_argument(copy, 0);
  if (!LLVMIsAMemSetInst(copy)) {
    name = LLVMIsAMemMoveInst(copy) ? "heddle_memmove" : "heddle_memcpy";
    source = generic_operand(copy, 1);
    if (alignment_of_argument(copy, 1) < alignment)
      alignment = alignment_of_argument(copy, 1);
  }
  CALL(name, generic_operand(copy, 0), source, LLVMGetOperand(copy, 2),
       int64(alignment));
  replace_instruction(copy, NULL);
}

static void widen_copies(LLVMValueRef function) {
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (is_long_copy(instruction))
      widen_copy(instruction);
}

/* Whether each trip round the program's loops ends the variable's life. */
static bool is_scoped(LLVMValueRef local, const struct list *saves) {
  FOR_EACH (LLVMValueRef, save, *saves)
    if (dominates(save, local) && !on_cycle(LLVMGetInstructionParent(local),
                                            LLVMGetInstructionParent(save)))
      return true;
  return false;
}

/* It keeps its memory for the next trip, and doubles it when that is short. */
static void reuse_memory(LLVMValueRef local) {
  struct list users = users_of(local);
  build_at_entry(function_of(local));
  LLVMValueRef memory = new_local(ir.pointer);
  LLVMValueRef capacity = new_local(ir.i64);
  LLVMBuildStore(ir.builder, null_pointer(), memory);
  LLVMBuildStore(ir.builder, int64(0), capacity);
  build_before(local);
  LLVMValueRef count = build_bits_as(LLVMGetOperand(local, 0), ir.i64);
  LLVMValueRef had = LLVMBuildLoad2(ir.builder, ir.i64, capacity, "");
  LLVMValueRef larger = LLVMBuildAdd(ir.builder, count, had, "");
  LLVMValueRef grow =
      insert_if(LLVMBuildICmp(ir.builder, LLVMIntUGT, count, had, ""), local);
  build_before(local);
  LLVMValueRef address = LLVMBuildLoad2(ir.builder, ir.pointer, memory, "");
  FOR_EACH (LLVMValueRef, user, users)
    replace_operand(user, local, address);
  move_before(local, grow);
  LLVMSetOperand(local, 0, larger);
  build_before(grow);
  LLVMBuildStore(ir.builder, local, memory);
  LLVMBuildStore(ir.builder, larger, capacity);
}

/* After a stacksave, ptxas 13.0 can align the old stack pointer in place of the
   new one, so that an alloca overlaps the frame. */
static void avoid_stack_saves(LLVMValueRef function) {
  struct list saves = calls_to("llvm.stacksave.p0", function);
  if (!saves.count)
    return;
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, local, instructions)
    if (LLVMIsAAllocaInst(local) && !is_static_alloca(local) &&
        on_cycle(LLVMGetInstructionParent(local), NULL) &&
        is_scoped(local, &saves))
      reuse_memory(local);
  FOR_EACH (LLVMValueRef, restore, instructions)
    if (is_call_to(restore, "llvm.stackrestore.p0"))
      replace_instruction(restore, NULL);
  FOR_EACH (LLVMValueRef, save, saves)
    replace_instruction(save, null_pointer());
}

/* ptxas 13.0 stores the low bytes of a register that holds a double by
   converting it to an integer. It cannot see through two halves. */
static void hide_stored_reals(LLVMValueRef function) {
  static const char halves[] =
      "{.reg .b32 low, high; mov.b64 {low, high}, $1; mov.b32 $0, low;}";
  LLVMTypeRef type = LLVMFunctionType(ir.i32, &ir.i64, 1, false);
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, store, instructions) {
    LLVMValueRef value =
        LLVMIsAStoreInst(store) ? LLVMGetOperand(store, 0) : NULL;
    LLVMValueRef source = value;
    while (source && (LLVMIsATruncInst(source) || LLVMIsABitCastInst(source) ||
                      LLVMIsAFreezeInst(source)))
      source = LLVMGetOperand(source, 0);
    if (!source || LLVMIsAConstant(source) ||
        LLVMGetTypeKind(LLVMTypeOf(source)) != LLVMDoubleTypeKind ||
        (size_of(LLVMTypeOf(value)) == 8 && LLVMGetAlignment(store) >= 8))
      continue;
    build_before(store);
    LLVMValueRef bits = build_bits_as(source, ir.i64);
    LLVMValueRef low = build_assembly(type, halves, "=r,l", false, &bits);
    bits =
        LLVMBuildOr(ir.builder, build_bits_as(low, ir.i64),
                    LLVMBuildAnd(ir.builder, bits, int64(~0ULL << 32), ""), "");
    LLVMSetOperand(store, 0, build_bits_as(bits, LLVMTypeOf(value)));
  }
}

static const char *const routines[] = {"heddle_memcpy", "heddle_memmove",
                                       "heddle_memset"};

void reserve_copy_routines(void) {
  for (size_t i = 0; i < LENGTH(routines); i++)
    reserve_routine(routines[i]);
}

/* ptxas 13.0 can lose the target of a call if it is a choice among pointers. */
static void reload_callees(LLVMValueRef function) {
  LLVMValueRef slot = NULL;
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, call, instructions) {
    LLVMValueRef callee =
        LLVMIsACallInst(call) ? LLVMGetCalledValue(call) : NULL;
    if (!callee || !(LLVMIsAInstruction(callee) || LLVMIsAArgument(callee)))
      continue;
    build_before(call);
    slot = slot ? slot : new_local(ir.pointer);
    LLVMSetVolatile(LLVMBuildStore(ir.builder, callee, slot), true);
    LLVMValueRef reloaded = LLVMBuildLoad2(ir.builder, ir.pointer, slot, "");
    LLVMSetVolatile(reloaded, true);
    LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, reloaded);
  }
}

void legalise(void) {
  group_roots();
  expose_indices();
  struct list functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions) {
    legalise_atomics(function);
    merge_atomics(function);
    widen_copies(function);
    avoid_stack_saves(function);
    hide_stored_reals(function);
  }
  for (size_t i = 0; i < LENGTH(routines); i++)
    release_routine(routines[i]);
  run_passes("always-inline,globaldce,function(mem2reg)", NULL);
  functions = functions_of(ir.module);
  FOR_EACH (LLVMValueRef, function, functions) {
    hide_nulls(function);
    reload_callees(function);
  }
  verify("legalising");
}
