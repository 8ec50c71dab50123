/* A reduction's variable passes from each iteration to the next, so a tile's
   iterations cannot update it in lockstep:

     if (j < i)
       sum += a[i][j] * a[j][i];

   The variable goes back to memory, and an update becomes a store, with a
   condition like any other. Once the code is replicated, each copy of that
   store loads the variable afresh and repeats the arithmetic on it. */
#include "policy/sequential/tile.h"

/* What one block does to the variable. */
struct update {
  LLVMValueRef old;  /* a phi or another update's result; later a load */
  struct list chain; /* ends with the result */
  LLVMValueRef store;
};

struct accumulator {
  LLVMValueRef phi;  /* of the header */
  struct list joins; /* the other phis */
  struct list updates;
};

static LLVMValueRef last_of(const struct list *list) {
  return list->items[list->count - 1];
}

static struct map values_from(const struct marked_loop *loop,
                              LLVMValueRef phi) {
  struct set values = {0};
  set_add(&values, phi);
  FOR_EACH (LLVMValueRef, value, values.list) {
    struct list users = users_of(value);
    FOR_EACH (LLVMValueRef, user, users)
      if (is_in_loop(loop, user))
        set_add(&values, user);
  }
  return values.members;
}

/* Whether each way into PHI's block brings the variable's LATEST value. */
static bool takes_latest(const struct marked_loop *loop, LLVMValueRef phi,
                         const struct map *latest) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    bool is_inside = from == loop->header || map_get(&loop->in_body, from);
    if (is_inside && LLVMGetIncomingValue(phi, i) != map_get(latest, from))
      return false;
  }
  return true;
}

/* Null unless PHI's value only passes through updates, one after another. */
static struct accumulator *follow(const struct parallel_loop *parallel,
                                  LLVMValueRef phi, struct map *taken) {
  const struct marked_loop *loop = parallel->marked;
  struct accumulator *found = NEW(struct accumulator);
  found->phi = phi;
  struct map values = values_from(loop, phi), latest = {0};
  struct list others = phis_of(loop->header);
  FOR_EACH (LLVMValueRef, other, others)
    if (other != phi && map_get(&values, other))
      return NULL;
  map_put(&latest, loop->header, phi);
  FOR_EACH (LLVMBasicBlockRef, block, parallel->blocks) {
    struct update *update = NEW(struct update);
    struct list sources = predecessors_of(block), contents = contents_of(block);
    bool is_agreed = true;
    FOR_EACH (LLVMBasicBlockRef, source, sources) {
      LLVMValueRef value = map_get(&latest, source); /* none on a back edge */
      is_agreed &= !value || !update->old || value == update->old;
      update->old = value ? value : update->old;
    }
    FOR_EACH (LLVMValueRef, link, contents) {
      if (!map_get(&values, link))
        continue;
      if (!map_add(taken, link) || on_cycle(block, loop->header))
        return NULL;
      if (LLVMIsAPHINode(link)) {
        if (!takes_latest(loop, link, &latest))
          return NULL;
        list_add(&found->joins, update->old = link);
        is_agreed = true;
        continue;
      }
      for (int i = 0; i < LLVMGetNumOperands(link); i++) {
        LLVMValueRef operand = LLVMGetOperand(link, i);
        if (map_get(&values, operand) && operand != update->old &&
            (LLVMIsAPHINode(operand) ||
             LLVMGetInstructionParent(operand) != block))
          return NULL;
      }
      if (!is_harmless_arithmetic(link))
        return NULL;
      list_add(&update->chain, link);
    }
    LLVMValueRef result =
        update->chain.count ? last_of(&update->chain) : update->old;
    if (!is_agreed || LLVMTypeOf(result) != LLVMTypeOf(phi))
      return NULL;
    if (update->chain.count)
      list_add(&found->updates, update);
    map_put(&latest, block, result);
  }
  return takes_latest(loop, phi, &latest) ? found : NULL;
}

bool find_accumulators(struct tile *tile) {
  const struct marked_loop *loop = tile->parallel->marked;
  struct map taken = {0};
  struct list phis = phis_of(loop->header);
  FOR_EACH (LLVMValueRef, phi, phis) {
    bool is_used = false;
    struct list users = users_of(phi);
    FOR_EACH (LLVMValueRef, user, users)
      is_used |= is_in_loop(loop, user);
    if (!is_used)
      continue;
    /* With lastprivate, it could be any private variable. */
    struct accumulator *found =
        LLVMGetFirstUse(loop->end) ? NULL : follow(tile->parallel, phi, &taken);
    if (!found)
      return false;
    list_add(&tile->accumulators, found);
    map_add(&tile->is_accumulator, phi);
  }
  return true;
}

void store_accumulators(const struct tile *tile) {
  const struct marked_loop *loop = tile->parallel->marked;
  FOR_EACH (struct accumulator *, accumulator, tile->accumulators) {
    LLVMValueRef phi = accumulator->phi;
    LLVMTypeRef type = LLVMTypeOf(phi);
    build_before(phi);
    LLVMValueRef variable = new_local(type);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
      LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
      if (map_get(&loop->in_body, from))
        continue;
      build_before(LLVMGetBasicBlockTerminator(from));
      LLVMBuildStore(ir.builder, LLVMGetIncomingValue(phi, i), variable);
    }
    FOR_EACH (struct update *, update, accumulator->updates) {
      build_before(update->chain.items[0]);
      LLVMValueRef load = LLVMBuildLoad2(ir.builder, type, variable, "");
      FOR_EACH (LLVMValueRef, link, update->chain)
        replace_operand(link, update->old, load);
      update->old = load;
      build_after(last_of(&update->chain));
      update->store =
          LLVMBuildStore(ir.builder, last_of(&update->chain), variable);
    }
    FOR_EACH (LLVMValueRef, join, accumulator->joins)
      replace_instruction(join, LLVMGetPoison(type));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->header);
    build_before(first_after_phis(split_edges(
        &loop->header, 1, LLVMGetSuccessor(branch, !loop->enters))));
    replace_instruction(phi, LLVMBuildLoad2(ir.builder, type, variable, ""));
  }
}

void order_updates(const struct tile *tile) {
  const struct lockstep *lockstep = &tile->lockstep;
  FOR_EACH (struct accumulator *, accumulator, tile->accumulators)
    FOR_EACH (struct update *, update, accumulator->updates)
      for (unsigned n = 0; n < lockstep->rows * lockstep->columns; n++) {
        LLVMValueRef store = copy_for(lockstep, update->store, n);
        struct map copies = {0};
        build_before(store);
        map_put(&copies, update->old, build_clone(update->old, &copies));
        FOR_EACH (LLVMValueRef, link, update->chain) {
          LLVMValueRef copy = build_clone(link, &copies);
          for (int i = 0; i < LLVMGetNumOperands(copy); i++)
            LLVMSetOperand(copy, i,
                           copy_for(lockstep, LLVMGetOperand(copy, i), n));
          map_put(&copies, link, copy);
        }
        LLVMSetOperand(store, 0, map_get(&copies, last_of(&update->chain)));
      }
}
