/* Accumulations that may be regrouped: those of integers, minima and maxima,
   and those of reals under -fassociative-math or a reduction clause. Each of a
   lane's copies keeps a partial result, and they are merged after the loop. */
#include "policy/ir/contract.h"
#include "policy/sequential/spread.h"

static bool is_extremum(LLVMValueRef link) {
  return is_integer_extreme(link) || is_call_to_family(link, "llvm.minnum.") ||
         is_call_to_family(link, "llvm.maxnum.");
}

static bool is_fused(LLVMValueRef link) {
  return is_call_to_family(link, "llvm.fma.");
}

static LLVMOpcode opcode_of(LLVMValueRef link) {
  return is_fused(link) ? LLVMFAdd : LLVMGetInstructionOpcode(link);
}

/* Null unless LINK is an extremum. */
static LLVMValueRef merging_function(LLVMValueRef link) {
  return is_fused(link) ? NULL : callee_of(link);
}

/* The operation that merges what LINK accumulates: LLVMCall for an extremum,
   and 0 if there is none. */
static LLVMOpcode merge_for(LLVMValueRef link) {
  LLVMOpcode opcode = opcode_of(link);
  switch (opcode) {
  case LLVMAdd:
  case LLVMSub:
    return LLVMAdd;
  case LLVMMul:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
    return opcode;
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
    if (!may_regroup(link))
      return 0;
    return opcode == LLVMFMul ? LLVMFMul : LLVMFAdd;
  default:
    return is_extremum(link) ? LLVMCall : 0;
  }
}

/* Whether LINK only picks among values of the accumulator, or adds one term. */
static bool continues(const struct map *own, LLVMValueRef link) {
  unsigned first = LLVMIsASelectInst(link) != NULL;
  unsigned count = LLVMGetNumOperands(link), inputs = 0;
  for (unsigned i = 0; i < count; i++)
    inputs += map_get(own, LLVMGetOperand(link, i)) != NULL;
  bool has_first = map_get(own, LLVMGetOperand(link, 0));
  if (LLVMIsAPHINode(link) || first)
    return inputs == count - first && !(first && has_first);
  if (is_fused(link) && !map_get(own, LLVMGetOperand(link, 2)))
    return false;
  LLVMOpcode opcode = opcode_of(link);
  return inputs == 1 && merge_for(link) &&
         (has_first || (opcode != LLVMSub && opcode != LLVMFSub));
}

static bool is_summed_variable(LLVMValueRef address) {
  struct list users = is_local(address) ? users_of(address) : (struct list){0};
  FOR_EACH (LLVMValueRef, user, users)
    if (is_call_to(user, "heddle_reduce") &&
        LLVMGetOperand(user, REDUCE_OWN) == address &&
        constant_operand(user, REDUCE_OPERATOR) == HEDDLE_ADD)
      return true;
  return false;
}

/* Whether, after the loop, VALUE goes only to a reduction clause's sum. */
static bool is_only_reduced(const struct plain_loop *loop, LLVMValueRef value,
                            struct map *seen) {
  struct list users = map_add(seen, value) ? users_of(value) : (struct list){0};
  FOR_EACH (LLVMValueRef, user, users) {
    if (is_inside(loop, user) &&
        (is_inside(loop, value) || LLVMIsAPHINode(user)))
      continue;
    if (LLVMIsAPHINode(user)
            ? !is_only_reduced(loop, user, seen)
            : !LLVMIsAStoreInst(user) || !is_summed_variable(address_of(user)))
      return false;
  }
  return true;
}

/* One of the operations that accumulate into PHI, if all are alike and no other
   accumulator has CLAIMED them. */
static LLVMValueRef model_for(const struct spread *spread, LLVMValueRef phi,
                              struct map *claimed) {
  struct map own = {0};
  map_add(&own, phi);
  LLVMValueRef model = NULL;
  bool is_reduced = is_only_reduced(spread->loop, next_value(spread->loop, phi),
                                    &(struct map){0});
  FOR_EACH (LLVMValueRef, link, spread->chain) {
    bool is_reached = false;
    for (int i = 0; i < LLVMGetNumOperands(link); i++)
      is_reached |= map_get(&own, LLVMGetOperand(link, i)) != NULL;
    if (!is_reached)
      continue;
    if (is_reduced && opcode_of(link) == LLVMFAdd)
      LLVMSetFastMathFlags(link, LLVMGetFastMathFlags(link) |
                                     LLVMFastMathAllowReassoc);
    if (!continues(&own, link) || !map_add(claimed, link))
      return NULL;
    map_add(&own, link);
    if (!merge_for(link))
      continue;
    if (model && (merge_for(link) != merge_for(model) ||
                  merging_function(link) != merging_function(model)))
      return NULL;
    model = link;
  }
  return map_get(&own, next_value(spread->loop, phi)) ? model : NULL;
}

struct list regrouping_models(const struct spread *spread) {
  struct list models = {0};
  struct map claimed = {0};
  FOR_EACH (LLVMValueRef, phi, spread->carried) {
    LLVMValueRef model = model_for(spread, phi, &claimed);
    if (!model || LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMVectorTypeKind)
      return (struct list){0};
    list_add(&models, model);
  }
  return models;
}

static LLVMValueRef identity_for(LLVMValueRef model, LLVMValueRef first) {
  LLVMTypeRef type = LLVMTypeOf(model);
  switch (merge_for(model)) {
  case LLVMCall:
    return first;
  case LLVMMul:
    return constant_like(model, 1);
  case LLVMAnd:
    return LLVMConstAllOnes(type);
  case LLVMFAdd:
    return LLVMConstReal(type, -0.0);
  case LLVMFMul:
    return LLVMConstReal(type, 1);
  default:
    return LLVMConstNull(type);
  }
}

static LLVMValueRef new_combiner(LLVMValueRef model) {
  LLVMTypeRef parameters[] = {ir.pointer, ir.pointer};
  LLVMValueRef combiner =
      new_function("combine", ir.none, parameters, 2, function_of(model));
  always_inline(combiner);
  LLVMValueRef both[2];
  for (unsigned i = 0; i < 2; i++)
    both[i] = LLVMBuildLoad2(ir.builder, LLVMTypeOf(model),
                             LLVMGetParam(combiner, i), "");
  LLVMBuildStore(
      ir.builder,
      merging_function(model)
          ? build_call(callee_of(model), both, 2)
          : LLVMBuildBinOp(ir.builder, merge_for(model), both[0], both[1], ""),
      LLVMGetParam(combiner, 0));
  LLVMBuildRetVoid(ir.builder);
  return combiner;
}

/* What held for the whole sequence need not hold for a part. */
static void drop_promises(const struct spread *spread) {
  FOR_EACH (LLVMValueRef, link, spread->chain) {
    if (merge_for(link) == LLVMOr)
      LLVMSetIsDisjoint(link, false);
    if (merge_for(link) == LLVMAdd || merge_for(link) == LLVMMul) {
      LLVMSetNSW(link, false);
      LLVMSetNUW(link, false);
    }
  }
}

static LLVMValueRef build_merge(const struct lockstep *lockstep,
                                LLVMValueRef partial, LLVMValueRef total,
                                LLVMValueRef combiner) {
  LLVMTypeRef type = LLVMGetAllocatedType(partial);
  for (unsigned n = 1; n < lockstep->columns; n++)
    build_call(combiner,
               (LLVMValueRef[]){partial, copy_for(lockstep, partial, n)}, 2);
  CALL("heddle_reduce_lanes", partial, int64(size_of(type)), int64(1),
       combiner);
  build_call(combiner, (LLVMValueRef[]){total, partial}, 2);
  return LLVMBuildLoad2(ir.builder, type, total, "");
}

void keep_partials(const struct spread *spread, struct lockstep *lockstep,
                   LLVMValueRef is_valid, LLVMValueRef after) {
  const struct plain_loop *loop = spread->loop;
  drop_promises(spread);
  FOR_EACH (LLVMValueRef, phi, spread->carried) {
    LLVMValueRef model = spread->models.items[phi_index];
    LLVMValueRef combiner = new_combiner(model);
    LLVMValueRef first = first_value(loop, phi), next = next_value(loop, phi);
    LLVMTypeRef type = LLVMTypeOf(phi);
    build_before(loop->entry);
    LLVMValueRef total = new_local(type), partial = new_local(type);
    LLVMBuildStore(ir.builder, first, total);
    seed(lockstep, partial, ALONG_ROW);
    for (unsigned n = 0; n < lockstep->columns; n++) {
      LLVMValueRef copy = n ? new_local(type) : partial;
      set_copy(lockstep, partial, n, copy);
      LLVMBuildStore(ir.builder, identity_for(model, first), copy);
    }
    build_before(after);
    replace_after(loop, next, build_merge(lockstep, partial, total, combiner));
    build_after(phi);
    LLVMValueRef old = LLVMBuildLoad2(ir.builder, type, partial, "");
    build_before(LLVMGetBasicBlockTerminator(loop->latch));
    LLVMBuildStore(ir.builder,
                   LLVMBuildSelect(ir.builder, is_valid, next, old, ""),
                   partial);
    replace_instruction(phi, old);
  }
}
