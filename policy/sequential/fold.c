/* The part of a spread loop that must run in order, such as the additions of a
   sum. It sees the same operands in the same order as on one thread, so its
   result has the same bits. Every lane runs it, and so has the result. */
#include "policy/sequential/spread.h"

enum { RUN = 8 /* positions whose terms are loaded together */ };

static uint64_t bytes_for_term(LLVMValueRef term) {
  uint64_t bytes = sizeof(uint32_t);
  while (bytes < size_of(LLVMTypeOf(term)))
    bytes *= 2;
  return bytes;
}

static struct list terms_of(const struct spread *spread) {
  struct list inputs = {0};
  FOR_EACH (LLVMValueRef, link, spread->chain)
    for (int i = 0; i < LLVMGetNumOperands(link); i++)
      list_add(&inputs, LLVMGetOperand(link, i));
  FOR_EACH (LLVMValueRef, phi, spread->carried)
    list_add(&inputs, next_value(spread->loop, phi));
  struct list terms = {0};
  struct map seen = {0};
  FOR_EACH (LLVMValueRef, input, inputs)
    if (is_inside(spread->loop, input) && !map_get(&spread->in_chain, input) &&
        map_add(&seen, input))
      list_add(&terms, input);
  return terms;
}

unsigned term_bytes(const struct spread *spread) {
  if (!folds(spread))
    return 0;
  unsigned bytes = 0;
  struct list terms = terms_of(spread);
  FOR_EACH (LLVMValueRef, term, terms)
    bytes += bytes_for_term(term);
  FOR_EACH (LLVMValueRef, link, spread->chain)
    bytes += LLVMIsAPHINode(link) ? sizeof(uint32_t) : 0;
  return bytes;
}

static LLVMValueRef build_way(LLVMValueRef phi) {
  build_before(phi);
  LLVMValueRef way = LLVMBuildPhi(ir.builder, ir.i32, "");
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    /* A switch may have several edges to one block. */
    unsigned first = 0;
    while (LLVMGetIncomingBlock(phi, first) != LLVMGetIncomingBlock(phi, i))
      first++;
    add_incoming(way, int32(first), LLVMGetIncomingBlock(phi, i));
  }
  return way;
}

struct fold start_fold(const struct spread *spread, LLVMValueRef area,
                       LLVMValueRef width) {
  struct fold fold = {.spread = spread, .terms = terms_of(spread)};
  FOR_EACH (LLVMValueRef, link, spread->chain)
    if (LLVMIsAPHINode(link)) {
      map_put(&fold.ways, link, build_way(link));
      list_add(&fold.terms, map_get(&fold.ways, link));
    }
  build_before(spread->loop->entry);
  FOR_EACH (LLVMValueRef, term, fold.terms) {
    map_put(&fold.places, term, area);
    LLVMValueRef bytes =
        LLVMBuildMul(ir.builder, width, int32(bytes_for_term(term)), "");
    area = LLVMBuildGEP2(ir.builder, ir.i8, area, &bytes, 1, "");
  }
  FOR_EACH (LLVMValueRef, phi, spread->carried) {
    map_put(&fold.variables, phi, new_local(LLVMTypeOf(phi)));
    LLVMBuildStore(ir.builder, first_value(spread->loop, phi),
                   map_get(&fold.variables, phi));
  }
  return fold;
}

static LLVMValueRef build_place(const struct fold *fold, LLVMValueRef term,
                                LLVMValueRef position) {
  return LLVMBuildGEP2(ir.builder, LLVMArrayType2(ir.i8, bytes_for_term(term)),
                       map_get(&fold->places, term), &position, 1, "");
}

void store_terms(const struct fold *fold, LLVMValueRef position) {
  FOR_EACH (LLVMValueRef, term, fold->terms) {
    build_after(term);
    LLVMSetAlignment(
        LLVMBuildStore(ir.builder, term, build_place(fold, term, position)),
        alignment_at(bytes_for_term(term)));
  }
}

static LLVMValueRef value_in(const struct map *values, LLVMValueRef original) {
  return map_get(values, original) ? map_get(values, original) : original;
}

/* The terms of an edge that was not taken are stale, and are not selected. */
static LLVMValueRef build_choice(const struct fold *fold, LLVMValueRef phi,
                                 const struct map *values) {
  LLVMValueRef way = map_get(values, map_get(&fold->ways, phi));
  LLVMValueRef chosen = value_in(values, LLVMGetIncomingValue(phi, 0));
  for (unsigned i = 1; i < LLVMCountIncoming(phi); i++)
    chosen = LLVMBuildSelect(
        ir.builder, LLVMBuildICmp(ir.builder, LLVMIntEQ, way, int32(i), ""),
        value_in(values, LLVMGetIncomingValue(phi, i)), chosen, "");
  return chosen;
}

/* For position START + NUMBER, where START is a multiple of UNIT. */
static void build_chain(const struct fold *fold, LLVMValueRef start,
                        unsigned unit, unsigned number) {
  const struct spread *spread = fold->spread;
  struct map values = {0};
  FOR_EACH (LLVMValueRef, term, fold->terms) {
    uint64_t bytes = bytes_for_term(term);
    LLVMValueRef load = LLVMBuildLoad2(
        ir.builder, LLVMTypeOf(term),
        build_offset(build_place(fold, term, start), number * bytes), "");
    LLVMSetAlignment(load, alignment_at((unit | number) * bytes));
    map_put(&values, term, load);
  }
  FOR_EACH (LLVMValueRef, phi, spread->carried)
    map_put(&values, phi,
            LLVMBuildLoad2(ir.builder, LLVMTypeOf(phi),
                           map_get(&fold->variables, phi), ""));
  FOR_EACH (LLVMValueRef, link, spread->chain)
    map_put(&values, link,
            LLVMIsAPHINode(link) ? build_choice(fold, link, &values)
                                 : build_clone(link, &values));
  FOR_EACH (LLVMValueRef, phi, spread->carried)
    LLVMBuildStore(ir.builder, value_in(&values, next_value(spread->loop, phi)),
                   map_get(&fold->variables, phi));
}

/* From position START up to END, UNIT at a time. */
static void build_runs(const struct fold *fold, LLVMValueRef start,
                       LLVMValueRef end, unsigned unit) {
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir.builder);
  LLVMBasicBlockRef run = new_block(LLVMGetBasicBlockParent(before));
  LLVMBasicBlockRef after = new_block(LLVMGetBasicBlockParent(before));
  LLVMBuildCondBr(ir.builder,
                  LLVMBuildICmp(ir.builder, LLVMIntULT, start, end, ""), run,
                  after);
  build_in(run);
  LLVMValueRef position = LLVMBuildPhi(ir.builder, ir.i32, "");
  for (unsigned number = 0; number < unit; number++)
    build_chain(fold, position, unit, number);
  LLVMValueRef next = LLVMBuildNSWAdd(ir.builder, position, int32(unit), "");
  unroll(LLVMBuildCondBr(ir.builder,
                         LLVMBuildICmp(ir.builder, LLVMIntULT, next, end, ""),
                         run, after),
         1);
  add_incoming(position, start, before);
  add_incoming(position, next, run);
  build_in(after);
}

void build_fold(const struct fold *fold, LLVMValueRef count) {
  LLVMValueRef whole = LLVMBuildAnd(ir.builder, count, int32(-RUN), "");
  CALL("heddle_sync_copies"); /* publishes the terms */
  build_runs(fold, int32(0), whole, RUN);
  build_runs(fold, whole, count, 1);
  CALL("heddle_sync_copies"); /* frees their places */
}

void finish_fold(const struct fold *fold) {
  const struct spread *spread = fold->spread;
  struct list dropped = {0};
  FOR_EACH (LLVMValueRef, phi, spread->carried) {
    replace_after(spread->loop, next_value(spread->loop, phi),
                  LLVMBuildLoad2(ir.builder, LLVMTypeOf(phi),
                                 map_get(&fold->variables, phi), ""));
    list_add(&dropped, phi);
  }
  FOR_EACH (LLVMValueRef, link, spread->chain)
    list_add(&dropped, link);
  FOR_EACH (LLVMValueRef, value, dropped)
    replace_instruction(value, LLVMGetPoison(LLVMTypeOf(value)));
}
