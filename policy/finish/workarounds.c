/* Ways round faults of LLVM and ptxas. docs/internals/architecture.md names
   the test of each. */
#include "arithmetic.h"
#include "policy/finish/finish.h"

/* REAL, put together again from two halves. */
static LLVMValueRef build_from_halves(LLVMValueRef real) {
  bool is_wide = size_of(LLVMTypeOf(real)) == sizeof(double);
  LLVMTypeRef whole = is_wide ? ir.i64 : ir.i32;
  unsigned width = is_wide ? 32 : 16;
  LLVMTypeRef half = LLVMIntTypeInContext(ir.context, width);
  LLVMValueRef bits = build_bits_as(real, whole);
  LLVMValueRef low =
      is_for_gpu()
          ? build_assembly(LLVMFunctionType(half, &whole, 1, false),
                           text("{.reg .b%u high; mov.b%u {$0, high}, $1;}",
                                width, 2 * width),
                           is_wide ? "=r,l" : "=h,r", false, &bits)
          : build_bits_as(bits, half);
  LLVMValueRef high = LLVMBuildAnd(
      ir.builder, bits, LLVMConstInt(whole, ~0ULL << width, true), "");
  return build_bits_as(
      LLVMBuildOr(ir.builder, build_bits_as(low, whole), high, ""),
      LLVMTypeOf(real));
}

static bool is_real(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind ||
         kind == LLVMDoubleTypeKind;
}

/* VALUE again, with each real that its bits come from in halves, if it has over
   PIECE bytes. Null if there is none. */
static LLVMValueRef build_hidden(LLVMValueRef value, uint64_t piece) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMIsAConstant(value))
    return NULL;
  if (is_real(type) && size_of(type) > piece)
    return build_from_halves(value);
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
      is_real(LLVMGetElementType(type)) &&
      size_of(LLVMGetElementType(type)) > piece) {
    LLVMValueRef hidden = value;
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
      hidden = LLVMBuildInsertElement(ir.builder, hidden,
                                      build_from_halves(LLVMBuildExtractElement(
                                          ir.builder, value, int32(i), "")),
                                      int32(i), "");
    return hidden;
  }
  LLVMValueRef source = LLVMIsATruncInst(value) || LLVMIsABitCastInst(value) ||
                                LLVMIsAFreezeInst(value) ||
                                LLVMIsAExtractElementInst(value)
                            ? build_hidden(LLVMGetOperand(value, 0), piece)
                            : NULL;
  if (!source)
    return NULL;
  struct map copies = {0};
  map_put(&copies, LLVMGetOperand(value, 0), source);
  return build_clone(value, &copies);
}

/* ptxas 13.0 stores the low bytes of a register that holds a real by converting
   it to an integer. It cannot see through two halves. A store that is not
   aligned is made of such pieces. */
void hide_stored_reals(LLVMValueRef function) {
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, store, instructions) {
    if (!LLVMIsAStoreInst(store))
      continue;
    build_before(store);
    LLVMValueRef hidden =
        build_hidden(LLVMGetOperand(store, 0),
                     smaller(access_bytes(store), LLVMGetAlignment(store)));
    if (hidden)
      LLVMSetOperand(store, 0, hidden);
  }
}

static bool joins_lanes(LLVMValueRef instruction) {
  static const char *const families[] = {"llvm.nvvm.bar", "llvm.nvvm.shfl.",
                                         "llvm.nvvm.vote.", "llvm.nvvm.match."};
  for (size_t i = 0; i < LENGTH(families); i++)
    if (is_call_to_family(instruction, families[i]))
      return true;
  return false;
}

/* ptxas 13.0 can start to wait for a warp's lanes before the write that some of
   them are waiting for, such as a lock's release. It moves nothing across the
   idle instruction. */
void write_before_joining(LLVMValueRef function) {
  struct set starts = {0}, joins = {0};
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, write, instructions)
    if (address_of(write) && !LLVMIsALoadInst(write) &&
        !is_plain_access(write) && !is_local(address_of(write)))
      set_add(&starts, write);
  FOR_EACH (LLVMValueRef, next, starts.list) {
    while (!joins_lanes(next) && !LLVMIsATerminatorInst(next))
      next = LLVMGetNextInstruction(next);
    if (joins_lanes(next))
      set_add(&joins, next);
    else
      for (unsigned i = 0; i < LLVMGetNumSuccessors(next); i++)
        set_add(&starts, LLVMGetFirstInstruction(LLVMGetSuccessor(next, i)));
  }
  FOR_EACH (LLVMValueRef, join, joins.list) {
    build_before(join);
    build_assembly(LLVMFunctionType(ir.none, NULL, 0, false), "pmevent 0;",
                   "~{memory}", true, NULL);
  }
}

/* ptxas 13.0 can lose the target of a call if it is a choice among pointers. */
void reload_callees(LLVMValueRef function) {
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

static bool may_be_shared_or_local(LLVMValueRef pointer, struct map *seen) {
  LLVMValueRef object = underlying_object(pointer);
  if (LLVMTypeOf(object) != ir.pointer)
    return LLVMGetTypeKind(LLVMTypeOf(object)) == LLVMPointerTypeKind &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(object)) == SHARED_SPACE;
  if (!is_choice(object) || !map_add(seen, object))
    return LLVMIsAAllocaInst(object);
  for (int i = 0; i < LLVMGetNumOperands(object); i++)
    if (may_be_shared_or_local(LLVMGetOperand(object, i), seen))
      return true;
  return false;
}

static bool needs_hiding(LLVMValueRef user) {
  bool has_null = false;
  for (int i = 0; i < LLVMGetNumOperands(user); i++)
    has_null |= LLVMGetOperand(user, i) == null_pointer();
  struct map seen = {0};
  for (int i = 0; has_null && i < LLVMGetNumOperands(user); i++)
    if (may_be_shared_or_local(LLVMGetOperand(user, i), &seen))
      return true;
  return false;
}

/* LLVM takes a choice between null and an address in shared or local memory to
   be in that memory, and null does not survive the way there and back. */
void hide_nulls(LLVMValueRef function) {
  LLVMValueRef hidden = NULL;
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, user, instructions) {
    if (!(is_choice(user) || LLVMIsAICmpInst(user)) || !needs_hiding(user))
      continue;
    if (!hidden) {
      build_at_entry(function);
      hidden = build_assembly(LLVMFunctionType(ir.pointer, NULL, 0, false),
                              is_for_gpu() ? "mov.u64 $0, 0;" : "movq $$0, $0",
                              is_for_gpu() ? "=l" : "=r", false, NULL);
    }
    replace_operand(user, null_pointer(), hidden);
  }
}
