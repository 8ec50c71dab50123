/* Puts bins in place of the private copies of reduced arrays. The loop's
   accesses stay those of a local array until it has been batched, since no load
   need wait for those. */
#include "policy/analyse/bins.h"
#include "policy/analyse/uses.h"
#include "policy/apply/apply.h"

#include <llvm-c/DebugInfo.h>

/* What the kernel computes of an array before it starts. */
struct placed_array {
  const struct binned_array *binned;
  LLVMValueRef own, combiner;
  LLVMValueRef shared, count, start;
};

struct bins {
  struct list arrays;
  LLVMValueRef bytes;       /* of one copy of them all */
  LLVMValueRef least, most; /* of the sizes of their elements */
  LLVMValueRef end;         /* the call that follows the last update */
};

/* A copy in the kernel of the computation of AT. COPIES already has the arrays
   that the private ones are merged into. */
static LLVMValueRef build_in_kernel(const struct variant *variant,
                                    struct located at, struct map *copies) {
  at = resolve(at);
  if (LLVMIsAConstant(at.value))
    return at.value;
  if (LLVMIsAArgument(at.value)) {
    unsigned index = parameter_index(at.value);
    return LLVMGetParam(variant->kernel,
                        index ? KERNEL_SETTINGS + HEDDLE_SETTINGS + index - 1
                              : KERNEL_SLOTS);
  }
  if (map_get(copies, at.value))
    return map_get(copies, at.value);
  LLVMValueRef clone = LLVMInstructionClone(at.value);
  LLVMInstructionSetDebugLoc(clone, NULL);
  for (int i = 0; i < LLVMGetNumOperands(clone); i++)
    LLVMSetOperand(
        clone, i,
        build_in_kernel(variant,
                        (struct located){at.scope, LLVMGetOperand(clone, i)},
                        copies));
  if (LLVMIsAGetElementPtrInst(clone))
    LLVMGEPSetNoWrapFlags(clone, 0);
  LLVMInsertIntoBuilder(ir.builder, clone);
  map_put(copies, at.value, clone);
  return clone;
}

static struct placed_array *place_array(const struct variant *variant,
                                        const struct binned_array *binned) {
  struct placed_array *array = NEW(struct placed_array);
  struct map copies = {0};
  for (size_t i = binned->copies.count; i--;) {
    const struct private_copy *copy = binned->copies.items[i];
    struct located shared = {copy->scope,
                             LLVMGetOperand(copy->reduce, REDUCE_SHARED)};
    array->shared = build_in_kernel(variant, shared, &copies);
    array->own = copy->array;
    array->combiner = LLVMGetOperand(copy->reduce, REDUCE_COMBINER);
    map_put(&copies, copy->array, array->shared);
  }
  array->binned = binned;
  array->count = build_in_kernel(variant, binned->count, &copies);
  return array;
}

static void drop_copies(const struct binned_array *binned) {
  FOR_EACH (LLVMValueRef, clear, binned->clears)
    replace_instruction(clear, NULL);
  FOR_EACH (struct private_copy *, copy, binned->copies) {
    replace_instruction(copy->reduce, NULL);
    if (copy_index > 0)
      replace_instruction(copy->array, null_pointer());
  }
}

void start_bins(struct variant *variant) {
  if (!variant->plan->bins)
    return;
  struct bins *bins = variant->bins = NEW(struct bins);
  struct list arrays = chosen_bins(variant->root);
  if (!arrays.count)
    bug("a region has lost its bins");
  uint64_t least = UINT64_MAX, most = 0;
  build_before(LLVMGetLastInstruction(LLVMGetEntryBasicBlock(variant->kernel)));
  bins->bytes = int64(0);
  FOR_EACH (struct binned_array *, binned, arrays) {
    struct placed_array *array = place_array(variant, binned);
    list_add(&bins->arrays, array);
    array->start = bins->bytes;
    bins->bytes = LLVMBuildAdd(
        ir.builder, bins->bytes,
        CALL("heddle_bin_bytes", int64(binned->size), array->count), "");
    least = binned->size < least ? binned->size : least;
    most = binned->size > most ? binned->size : most;
  }
  FOR_EACH (struct binned_array *, binned, arrays)
    drop_copies(binned);
  bins->least = int32(least);
  bins->most = int32(most);
  build_after(only_worksharing_loop(variant->root->children.items[0])->end);
  bins->end = CALL("heddle_end_updates", bins->least, bins->most);
}

static LLVMValueRef build_identity(const struct binned_array *binned) {
  LLVMValueRef identity = new_bytes(binned->size);
  LLVMBuildMemSet(ir.builder, identity, LLVMConstNull(ir.i8),
                  int64(binned->size), 1);
  FOR_EACH (struct identity_part *, part, binned->identity)
    if (!is_zero(part->value))
      LLVMSetAlignment(LLVMBuildStore(ir.builder, part->value,
                                      build_offset(identity, part->offset)),
                       1);
  return identity;
}

/* Of POINTER in its local array. */
static LLVMValueRef build_place(LLVMValueRef pointer) {
  if (LLVMIsAAllocaInst(pointer))
    return int64(0);
  LLVMValueRef offset = build_place(LLVMGetOperand(pointer, 0));
  int64_t step;
  if (constant_offset(pointer, &step))
    return LLVMBuildAdd(ir.builder, offset, int64(step), "");
  for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
    LLVMValueRef index = LLVMBuildIntCast2(
        ir.builder, LLVMGetOperand(pointer, i), ir.i64, true, "");
    offset = LLVMBuildAdd(
        ir.builder, offset,
        LLVMBuildMul(ir.builder, index, int64(index_scale(pointer, i)), ""),
        "");
  }
  return offset;
}

/* The header of the innermost loop around STORE. Lanes pass it together, even
   if only some of them store. */
static LLVMBasicBlockRef meeting_place(LLVMValueRef store) {
  LLVMBasicBlockRef own = LLVMGetInstructionParent(store), found = own;
  struct list blocks = blocks_of(function_of(store));
  FOR_EACH (LLVMBasicBlockRef, block, blocks)
    if (block != found && on_cycle(own, NULL) && !on_cycle(own, block) &&
        dominates(LLVMGetBasicBlockTerminator(block),
                  LLVMGetBasicBlockTerminator(found)))
      found = block;
  return found;
}

/* Where a warp has one copy, STORE leaves its value in what this returns. */
static LLVMValueRef build_update(const struct bins *bins,
                                 const struct placed_array *array,
                                 LLVMValueRef identity, LLVMValueRef store) {
  LLVMValueRef size = int64(array->binned->size);
  LLVMValueRef first = first_after_phis(meeting_place(store));
  build_before(store);
  LLVMValueRef update =
      new_bytes(HEDDLE_UPDATE_HEADER_BYTES + HEDDLE_LARGEST_ELEMENT);
  LLVMValueRef places[] = {first, bins->end};
  for (size_t i = 0; i < LENGTH(places); i++) {
    build_before(places[i]);
    CALL("heddle_make_update", update, size, identity, array->combiner,
         bins->least, bins->most);
  }
  return update;
}

static void redirect_array(const struct variant *variant,
                           const struct placed_array *array, unsigned number) {
  const struct binned_array *binned = array->binned;
  LLVMValueRef size = int64(binned->size);
  build_at_entry(function_of(array->own));
  LLVMValueRef identity = build_identity(binned);
  LLVMValueRef start = CALL("heddle_start_of_bins", int32(number));
  struct list uses = uses_through(array->own);
  FOR_EACH (struct use *, use, uses) {
    LLVMValueRef access = use->instruction, other = identity;
    bool stores = LLVMIsAStoreInst(access);
    if (!address_of(access))
      bug("a bin is used by %s", LLVMPrintValueToString(access));
    if (stores && variant->plan->bins == HEDDLE_THREAD_OR_WARP_BINS) {
      other = build_update(variant->bins, array, identity, access);
      build_after(start);
      CALL("heddle_start_update", other, size, identity);
    }
    build_before(access);
    LLVMValueRef offset = build_place(address_of(access));
    LLVMValueRef within = access_bytes(access) == binned->size
                              ? int64(0)
                              : LLVMBuildURem(ir.builder, offset, size, "");
    LLVMSetOperand(access, use->operand,
                   CALL(stores ? "heddle_bin_to_store" : "heddle_bin_to_load",
                        start, size, offset, within, other));
    /* The local array may have had more than its elements have. */
    while (binned->size % LLVMGetAlignment(access))
      LLVMSetAlignment(access, LLVMGetAlignment(access) / 2);
  }
  replace_instruction(array->own, null_pointer());
}

void bind_bins(const struct variant *variant) {
  if (!variant->bins)
    return;
  FOR_EACH (struct placed_array *, array, variant->bins->arrays)
    redirect_array(variant, array, array_index);
  /* LLVM cannot tell that the loops which cleared the copies end. */
  struct list scopes = all_scopes(variant->root);
  FOR_EACH (struct scope *, scope, scopes) {
    set_flag(scope->function, "mustprogress", true);
    run_function_passes(scope->function, "dce,loop(loop-deletion)");
    set_flag(scope->function, "mustprogress", false);
  }
}

static LLVMValueRef setting_of(const struct variant *variant,
                               enum heddle_setting setting) {
  return LLVMGetParam(variant->kernel, KERNEL_SETTINGS + setting);
}

LLVMValueRef build_bins_start(const struct variant *variant) {
  const struct bins *bins = variant->bins;
  bool is_constant = true;
  FOR_EACH (struct placed_array *, array, bins->arrays)
    is_constant &= LLVMIsAConstant(array->count) != NULL;
  if (!is_constant)
    CALL("heddle_confirm_bins", bins->bytes,
         setting_of(variant, HEDDLE_SETTING_BIN_BYTES));
  LLVMValueRef are_best = CALL("heddle_place_bins", bins->bytes,
                               setting_of(variant, HEDDLE_SETTING_BINS_AT));
  FOR_EACH (struct placed_array *, array, bins->arrays)
    CALL("heddle_clear_bins", int32(array_index), array->start,
         int64(array->binned->size), array->count,
         build_identity(array->binned));
  return is_constant ? NULL : build_is_true(are_best);
}

void build_bins_finish(const struct variant *variant) {
  const struct list *arrays = &variant->bins->arrays;
  FOR_EACH (struct placed_array *, array, *arrays)
    CALL("heddle_merge_bins", array->start, int64(array->binned->size),
         array->count, build_identity(array->binned), array->combiner);
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir.builder);
  LLVMBasicBlockRef level = new_block(variant->kernel);
  LLVMBasicBlockRef merge = new_block(variant->kernel);
  LLVMBasicBlockRef done = new_block(variant->kernel);
  LLVMBuildBr(ir.builder, level);
  build_in(level);
  LLVMValueRef span = LLVMBuildPhi(ir.builder, ir.i32, "");
  LLVMBuildCondBr(ir.builder,
                  build_is_true(CALL("heddle_completes_group", span)), merge,
                  done);
  build_in(merge);
  FOR_EACH (struct placed_array *, array, *arrays)
    CALL("heddle_merge_group", span, array->shared, array->start,
         int64(array->binned->size), array->count, array->combiner);
  add_incoming(span, int32(1), before);
  add_incoming(
      span, LLVMBuildMul(ir.builder, span, int32(HEDDLE_BIN_GROUP), ""), merge);
  unroll(LLVMBuildBr(ir.builder, level), 1);
  build_in(done);
}
