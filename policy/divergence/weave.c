/* ptxas brings lanes together only where all paths from a branch meet. So the
   cycles of a machine are cut into stages, each with one way in, and strung on
   one loop:

     do {
       if (next == 0) stage 0;
       if (next == 1) stage 1;
       ...
     } while (next names a stage);

   A stage ends by setting next. All the lanes that need it run it together,
   once a turn, whichever way they came. */
#include "policy/divergence/machine.h"

#define STAGE_MARK "heddle.stage"

struct stage {
  LLVMBasicBlockRef head;
  LLVMBasicBlockRef guard;
  unsigned number;
  bool is_marked;
  struct set passing; /* the stages for which lanes pass its guard */
};

/* A slot that takes a value from one stage to another. */
struct carried {
  LLVMValueRef slot;
  struct set live;
};

struct loom {
  LLVMValueRef function;
  struct set blocks;  /* on the cycles */
  struct list order;  /* the same, each before those that it leads on to */
  struct set marked;  /* those that have marks */
  struct map owners;  /* from each to the head of its stage */
  struct list stages; /* and after them the latch, and the ways out */
  struct map by_head;
  unsigned count; /* of true stages */
  LLVMValueRef next;
  struct list carried; /* of struct carried */
};

void build_stage_mark(void) {
  LLVMValueRef mark = LLVMGetNamedFunction(ir.module, STAGE_MARK);
  if (!mark) {
    mark = LLVMAddFunction(ir.module, STAGE_MARK,
                           LLVMFunctionType(ir.none, NULL, 0, false));
    set_marker_effects(mark, true, false);
    set_flag(mark, "convergent", true);
  }
  build_call(mark, NULL, 0);
}

/* LLVM does not copy this, so it cannot thread a jump through its block. */
static void build_pin(void) {
  LLVMTypeRef type = LLVMFunctionType(ir.none, NULL, 0, false);
  LLVMValueRef pin = build_assembly(type, "", "", true, NULL);
  set_call_flag(pin, "convergent");
}

static void add_postorder(const struct loom *loom, LLVMBasicBlockRef block,
                          struct map *seen, struct list *postorder) {
  if (!set_has(&loom->blocks, block) || !map_add(seen, block))
    return;
  struct list successors = successors_of(block);
  FOR_EACH (LLVMBasicBlockRef, successor, successors)
    add_postorder(loom, successor, seen, postorder);
  list_add(postorder, block);
}

static bool is_way_in(const struct loom *loom, LLVMBasicBlockRef block) {
  struct list predecessors = predecessors_of(block);
  FOR_EACH (LLVMBasicBlockRef, predecessor, predecessors)
    if (!set_has(&loom->blocks, predecessor))
      return true;
  return false;
}

static void order_blocks(struct loom *loom) {
  struct list postorder = {0};
  struct map seen = {0};
  FOR_EACH (LLVMBasicBlockRef, block, loom->blocks.list)
    if (is_way_in(loom, block))
      add_postorder(loom, block, &seen, &postorder);
  for (size_t i = postorder.count; i--;)
    list_add(&loom->order, postorder.items[i]);
}

/* Gives each block the head that leads to it. Returns one that two lead to. */
static LLVMBasicBlockRef find_join(struct loom *loom, const struct set *heads) {
  loom->owners = (struct map){0};
  FOR_EACH (LLVMBasicBlockRef, head, heads->list)
    map_put(&loom->owners, head, head);
  FOR_EACH (LLVMBasicBlockRef, block, loom->order) {
    LLVMBasicBlockRef owner = map_get(&loom->owners, block);
    struct list successors = successors_of(block);
    FOR_EACH (LLVMBasicBlockRef, successor, successors) {
      if (!set_has(&loom->blocks, successor) || set_has(heads, successor))
        continue;
      LLVMBasicBlockRef rival = map_get(&loom->owners, successor);
      if (rival && rival != owner)
        return successor;
      map_put(&loom->owners, successor, owner);
    }
  }
  return NULL;
}

static struct stage *add_stage(struct loom *loom, LLVMBasicBlockRef head) {
  struct stage *stage = NEW(struct stage);
  *stage = (struct stage){.head = head,
                          .number = loom->stages.count,
                          .is_marked = set_has(&loom->marked, head)};
  list_add(&loom->stages, stage);
  map_put(&loom->by_head, head, stage);
  return stage;
}

static void find_stages(struct loom *loom) {
  struct set heads = {0};
  FOR_EACH (LLVMBasicBlockRef, block, loom->order)
    if (set_has(&loom->marked, block) || is_way_in(loom, block))
      set_add(&heads, block);
  for (LLVMBasicBlockRef join; (join = find_join(loom, &heads));)
    set_add(&heads, join);
  FOR_EACH (LLVMBasicBlockRef, block, loom->order)
    if (set_has(&heads, block))
      add_stage(loom, block)->guard = new_block(loom->function);
  loom->count = loom->stages.count;
  add_stage(loom, NULL)->guard = new_block(loom->function);
}

static void find_carried(struct loom *loom, const struct list *slots) {
  FOR_EACH (LLVMValueRef, slot, *slots) {
    struct carried *carried = NEW(struct carried);
    *carried = (struct carried){slot, live_range(slot)};
    bool is_carried = false;
    FOR_EACH (LLVMBasicBlockRef, block, carried->live.list)
      is_carried |= map_get(&loom->by_head, block) != NULL;
    if (is_carried)
      list_add(&loom->carried, carried);
  }
}

/* Returns a block that leads to GUARD, for lanes that are bound for TARGETS.
   It drops what they do not need, so that stages can share registers. */
static LLVMBasicBlockRef add_step(const struct loom *loom,
                                  const struct list *targets,
                                  LLVMBasicBlockRef guard) {
  LLVMBasicBlockRef step = start_block(loom->function);
  FOR_EACH (struct carried *, carried, loom->carried) {
    bool is_needed = false;
    FOR_EACH (struct stage *, target, *targets)
      is_needed |= set_has(&carried->live, target->head);
    if (!is_needed)
      store_slot(carried->slot,
                 LLVMGetUndef(LLVMGetAllocatedType(carried->slot)));
  }
  build_before(LLVMBuildBr(ir.builder, guard));
  return step;
}

/* Sends an edge to its TARGET by way of the guards, from number FIRST on. */
static void route(struct loom *loom, LLVMBasicBlockRef from,
                  const struct stage *target, unsigned first) {
  struct stage **stages = (struct stage **)loom->stages.items;
  struct list targets = {0};
  list_add(&targets, target);
  redirect_edge(from, target->head,
                add_step(loom, &targets, stages[first]->guard));
  store_slot(loom->next, int32(target->number));
  unsigned last = target->number < loom->count ? target->number : loom->count;
  for (unsigned i = first; i != last; i = (i + 1) % (loom->count + 1))
    set_add(&stages[i]->passing, target);
}

static void route_edges_from(struct loom *loom, LLVMBasicBlockRef block) {
  const struct stage *own =
      map_get(&loom->by_head, map_get(&loom->owners, block));
  struct list successors = successors_of(block);
  FOR_EACH (LLVMBasicBlockRef, successor, successors) {
    const struct stage *target = map_get(&loom->by_head, successor);
    if (!target && !set_has(&loom->blocks, successor) &&
        !LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(successor)))
      target = add_stage(loom, successor);
    /* A loop of the program's own stays inside its stage. */
    if (target && (target != own || own->is_marked))
      route(loom, block, target, own->number + 1);
  }
}

static void route_edges(struct loom *loom) {
  FOR_EACH (struct stage *, stage, loom->stages) {
    struct list predecessors =
        stage->head ? predecessors_of(stage->head) : (struct list){0};
    FOR_EACH (LLVMBasicBlockRef, predecessor, predecessors)
      if (!set_has(&loom->blocks, predecessor))
        route(loom, predecessor, stage, 0);
  }
  FOR_EACH (LLVMBasicBlockRef, block, loom->order)
    route_edges_from(loom, block);
}

static LLVMValueRef build_test(const struct loom *loom,
                               LLVMIntPredicate relation, unsigned number) {
  return LLVMBuildICmp(ir.builder, relation, load_slot(loom->next),
                       int32(number), "");
}

static void build_guards(const struct loom *loom) {
  struct stage **stages = (struct stage **)loom->stages.items;
  LLVMBasicBlockRef nowhere = start_block(loom->function);
  LLVMBuildUnreachable(ir.builder);
  LLVMBasicBlockRef out = start_block(loom->function);
  LLVMValueRef choice =
      LLVMBuildSwitch(ir.builder, load_slot(loom->next), nowhere, 0);
  for (size_t i = loom->count + 1; i < loom->stages.count; i++)
    LLVMAddCase(choice, int32(i), stages[i]->head);
  for (unsigned i = 0; i <= loom->count; i++) {
    const struct stage *stage = stages[i];
    LLVMBasicBlockRef past = add_step(
        loom, &stage->passing.list, stages[(i + 1) % (loom->count + 1)]->guard);
    build_in(stage->guard);
    build_pin();
    if (i == loom->count)
      LLVMBuildCondBr(ir.builder, build_test(loom, LLVMIntULT, i), past, out);
    else if (stage->passing.list.count)
      LLVMBuildCondBr(ir.builder, build_test(loom, LLVMIntEQ, i), stage->head,
                      past);
    else
      LLVMBuildBr(ir.builder, stage->head);
  }
}

#define TIDY "sroa,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,adce"

void weave(LLVMValueRef function) {
  run_function_passes(function, TIDY ",simplifycfg");
  struct loom loom = {.function = function};
  struct list marks = calls_to(STAGE_MARK, function);
  FOR_EACH (LLVMValueRef, mark, marks) {
    set_add(&loom.marked, LLVMGetInstructionParent(mark));
    if (!loom.blocks.list.count)
      loom.blocks = cycles_through(LLVMGetInstructionParent(mark));
    replace_instruction(mark, NULL);
  }
  if (!loom.blocks.list.count)
    return;
  /* Without phis, edges may be moved freely. Demoting adds blocks. */
  struct list slots = demote(function);
  loom.blocks = cycles_through(loom.blocks.list.items[0]);
  build_at_entry(function);
  loom.next = new_local(ir.i32);
  order_blocks(&loom);
  find_stages(&loom);
  find_carried(&loom, &slots);
  route_edges(&loom);
  build_guards(&loom);
  run_function_passes(function, TIDY ",simplifycfg");
}
