/* The marked loop becomes one over tiles, which are dealt to teams, so a
   block's threads run the same iterations of it and can meet at barriers.
   Beyond the loop's edge a thread repeats the last row or column, and stores
   nothing. */
#include "policy/sequential/tile.h"
#include "arithmetic.h"
#include "policy/analyse/calls.h"
#include "port.h"

enum { LONGEST_STREAMING = 16 /* trips of a staged loop */ };

LLVMValueRef build_scaled(LLVMValueRef pointer, LLVMValueRef index,
                          uint64_t bytes) {
  return LLVMBuildInBoundsGEP2(ir.builder, LLVMArrayType2(ir.i8, bytes),
                               pointer, &index, 1, "");
}

static LLVMValueRef build_own(const struct side *side, LLVMValueRef place) {
  LLVMValueRef own =
      LLVMBuildNUWAdd(ir.builder, side->start,
                      build_bits_as(place, LLVMTypeOf(side->start)), "");
  LLVMSetNSW(own, true);
  return own;
}

static LLVMValueRef build_clamped(const struct side *side, LLVMValueRef own) {
  LLVMValueRef last =
      LLVMBuildSub(ir.builder, side->count, constant_like(own, 1), "");
  return build_bits_as(build_least(own, last), ir.i64);
}

void choose_place(struct map *copies, const struct side *side,
                  LLVMValueRef place) {
  LLVMValueRef own = build_own(side, place);
  map_put(copies, side->own, own);
  map_put(copies, side->index, build_clamped(side, own));
}

LLVMValueRef build_for(const struct tile *tile, const struct plain_loop *loop,
                       LLVMValueRef value, LLVMValueRef number,
                       struct map *copies) {
  if (is_fixed(tile, loop, value))
    return value;
  if (map_get(copies, value))
    return map_get(copies, value);
  if (is_induction(loop, value)) {
    LLVMValueRef first =
        build_for(tile, loop, first_value(loop, value), number, copies);
    map_put(copies, value, build_induction(loop, value, first, number));
  } else {
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      build_for(tile, loop, LLVMGetOperand(value, i), number, copies);
    map_put(copies, value, build_clone(value, copies));
  }
  return map_get(copies, value);
}

/* Where the time goes on memory, a warp should take a whole row. Where it goes
   on arithmetic, a square of iterations needs the fewest loads. */
static void choose_shape(struct tile *tile, unsigned run) {
  bool streams = run > 1 && is_power_of_two(run);
  FOR_EACH (struct staged_loop *, staged, tile->staged)
    streams &= staged->loop->trips && staged->loop->trips <= LONGEST_STREAMING;
  tile->row.threads = streams ? HEDDLE_WARP : HEDDLE_TILE_SIDE;
  tile->column.threads = TILE_THREADS / tile->row.threads;
  tile->row.run = run * HEDDLE_TILE_SIDE / tile->row.threads;
  tile->column.run = run * HEDDLE_TILE_SIDE / tile->column.threads;
  tile->lockstep =
      (struct lockstep){.rows = tile->column.run, .columns = tile->row.run};
}

/* Makes DIMENSION count tiles. */
static void count_tiles(const struct marked_loop *loop, unsigned dimension,
                        struct side *side) {
  uint64_t extent = (uint64_t)side->threads * side->run;
  LLVMValueRef count = count_of(loop, dimension);
  build_before(loop->counts[dimension]);
  /* A whole number of tiles must have no sign in that type. */
  side->count = build_bits_as(
      count,
      signed_bits(count) <= 32 && is_power_of_two(extent) ? ir.i32 : ir.i64);
  LLVMValueRef tiles = LLVMBuildUDiv(
      ir.builder, LLVMBuildAdd(ir.builder, count, int64(extent - 1), ""),
      int64(extent), "");
  LLVMSetOperand(loop->counts[dimension], 2, tiles);
}

/* Returns a seed. */
static LLVMValueRef build_places(struct tile *tile, const struct side *side,
                                 LLVMValueRef thread) {
  bool is_row = side == &tile->row;
  LLVMValueRef first = NULL;
  for (unsigned n = 0; n < side->run; n++) {
    LLVMValueRef place = LLVMBuildNUWAdd(
        ir.builder, thread, int32((uint64_t)n * side->threads), "");
    if (n == 0)
      seed(&tile->lockstep, first = place, is_row ? ALONG_ROW : ALONG_COLUMN);
    set_copy(&tile->lockstep, first, is_row ? n : n * tile->row.run, place);
  }
  return first;
}

/* NUMBER is the tile's. Returns whether the iteration is inside the loop. */
static LLVMValueRef build_side(struct tile *tile, struct side *side,
                               LLVMValueRef number) {
  LLVMValueRef old = side->index;
  side->start = LLVMBuildNUWMul(
      ir.builder, build_bits_as(number, LLVMTypeOf(side->count)),
      constant_like(side->count, (uint64_t)side->threads * side->run), "");
  LLVMSetNSW(side->start, true);
  side->place = build_places(tile, side, side->thread);
  side->own = build_own(side, side->place);
  side->index = build_clamped(side, side->own);
  LLVMReplaceAllUsesWith(old, side->index);
  return LLVMBuildICmp(ir.builder, LLVMIntULT, side->own, side->count, "");
}

/* In a square, neighbouring lanes share a column: shared memory serves a warp's
   16-byte loads in half the time if its lanes ask for them in pairs. */
static void place_thread(struct tile *tile) {
  LLVMBuilderRef builder = ir.builder;
  LLVMValueRef thread = tile->thread, across = int32(tile->row.threads);
  LLVMValueRef rows = int32(HEDDLE_WARP / tile->row.threads);
  LLVMValueRef group = LLVMBuildUDiv(builder, thread, rows, "");
  tile->row.thread = LLVMBuildURem(builder, group, across, "");
  tile->column.thread = LLVMBuildAdd(
      builder,
      LLVMBuildMul(builder, LLVMBuildUDiv(builder, group, across, ""), rows,
                   ""),
      LLVMBuildURem(builder, thread, rows, ""), "");
}

static void build_sides(struct tile *tile) {
  const struct marked_loop *loop = tile->parallel->marked;
  unsigned across = loop->depth - 1, down = loop->depth - 2;
  count_tiles(loop, across, &tile->row);
  count_tiles(loop, down, &tile->column);
  LLVMSetOperand(loop->declare, LOOP_LEVELS, int32(HEDDLE_TEAMS));
  build_before(LLVMGetFirstInstruction(loop->body.items[0]));
  tile->thread = CALL("heddle_port_thread", int32(0));
  place_thread(tile);
  LLVMValueRef in_row =
      build_side(tile, &tile->row, build_loop_index(loop, across));
  LLVMValueRef in_column =
      build_side(tile, &tile->column, build_loop_index(loop, down));
  tile->is_valid = LLVMBuildAnd(ir.builder, in_row, in_column, "");
}

/* One area serves all that is staged, in turn. */
static void build_area(struct variant *variant, struct tile *tile) {
  uint64_t bytes = 0;
  struct list fitting = {0};
  FOR_EACH (LLVMValueRef, access, tile->transposed)
    if (transposed_bytes(tile, access) <= MOST_STAGED_BYTES) {
      list_add(&fitting, access);
      bytes = larger(bytes, transposed_bytes(tile, access));
    }
  tile->transposed = fitting;
  FOR_EACH (struct staged_loop *, staged, tile->staged)
    bytes = larger(bytes, staged_bytes(tile, staged));
  tile->area = build_team_variable(variant, bytes, 16);
}

/* Computes ACCESS's address and condition anew, just before it. A store runs
   only inside the loop, so its indices need no bound, and those of a row differ
   by constants. ZERO is null, or what to add to the thread's number. */
static void recompute(struct tile *tile, LLVMValueRef access,
                      LLVMValueRef zero) {
  bool is_store = LLVMIsAStoreInst(access);
  struct map copies = {0};
  const struct side *sides[] = {&tile->row, &tile->column};
  for (size_t i = 0; i < LENGTH(sides); i++) {
    const struct side *side = sides[i];
    LLVMValueRef place = side->place;
    if (zero)
      place = build_places(
          tile, side,
          LLVMBuildAnd(ir.builder,
                       LLVMBuildAdd(ir.builder, side->thread, zero, ""),
                       int32(side->threads - 1), ""));
    choose_place(&copies, side, place);
  }
  LLVMValueRef condition = condition_of(&tile->lockstep, access);
  if (condition && map_get(&tile->has_computable_condition, access))
    set_condition(&tile->lockstep, access,
                  build_for(tile, NULL, condition, NULL, &copies));
  struct map unclamped = {0};
  for (size_t i = 0; is_store && i < LENGTH(sides); i++)
    map_put(&unclamped, sides[i]->index,
            build_bits_as(map_get(&copies, sides[i]->own), ir.i64));
  LLVMSetOperand(access, is_store,
                 build_for(tile, NULL, address_of(access), NULL,
                           is_store ? &unclamped : &copies));
}

/* A large tile has no registers in which to keep addresses for the code after
   its loop. To keep LLVM and ptxas from computing them early, they depend on a
   zero that is read from shared memory. */
static void recompute_addresses(struct variant *variant, struct tile *tile,
                                const struct list *accesses) {
  const struct staged_loop *staged = list_at(&tile->staged, 0);
  LLVMValueRef zero = NULL;
  struct map is_transposed = {0};
  FOR_EACH (LLVMValueRef, access, tile->transposed)
    map_add(&is_transposed, access);
  FOR_EACH (LLVMValueRef, access, *accesses) {
    if (staged && access == staged->loads.items[0] &&
        variant->plan->tile_run == HEDDLE_LARGE_TILE_RUN) {
      build_after(tile->is_valid);
      zero = build_team_variable(variant, sizeof(uint32_t), sizeof(uint32_t));
      LLVMBuildStore(ir.builder, int32(0), zero);
    }
    if (!map_get(&tile->has_computable_address, access) ||
        map_get(&is_transposed, access) || !(zero || LLVMIsAStoreInst(access)))
      continue;
    build_before(access);
    recompute(tile, access,
              zero ? LLVMBuildLoad2(ir.builder, ir.i32, zero, "") : NULL);
  }
}

/* LLVM would move the arithmetic for each stored value under the store's
   condition, and keep all its operands in registers until then. */
static void pin_stored_values(const struct list *accesses) {
  FOR_EACH (LLVMValueRef, store, *accesses)
    if (LLVMIsAStoreInst(store) && moves_a_word(store)) {
      build_before(store);
      CALL("heddle_port_hold", LLVMGetOperand(store, 0));
    }
}

static struct list trace_body(struct tile *tile) {
  const struct marked_loop *loop = tile->parallel->marked;
  struct list blocks = blocks_from(loop->body.items[0], loop->header);
  if (!trace_variation(&tile->lockstep, &blocks, NULL))
    bug("a tile's iterations take different branches");
  return blocks;
}

/* For lastprivate, all threads leave the values of the last iteration. */
static void leave_last_indices(const struct tile *tile) {
  struct list phis = phis_of(tile->parallel->marked->header);
  FOR_EACH (LLVMValueRef, phi, phis)
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
      LLVMValueRef value = LLVMGetIncomingValue(phi, i);
      if (is_fixed(tile, NULL, value))
        continue;
      build_before(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
      struct map copies = {0};
      map_put(&copies, tile->row.index,
              build_clamped(&tile->row, tile->row.count));
      map_put(&copies, tile->column.index,
              build_clamped(&tile->column, tile->column.count));
      LLVMSetOperand(phi, i, build_for(tile, NULL, value, NULL, &copies));
    }
}

void tile_loop(struct variant *variant, struct tile *tile) {
  struct list accesses = {0};
  struct list instructions = instructions_in(&tile->parallel->blocks);
  FOR_EACH (LLVMValueRef, access, instructions)
    if ((may_read(access) || may_write(access)) && !facts_of(access))
      list_add(&accesses, access);
  store_accumulators(tile);
  choose_shape(tile, variant->plan->tile_run);
  build_sides(tile);
  build_area(variant, tile);
  flatten_forks(variant, tile);
  trace_body(tile);
  leave_last_indices(tile);
  recompute_addresses(variant, tile, &accesses);
  stage_transposed(tile, &accesses);
  pin_stored_values(&accesses);
  FOR_EACH (struct staged_loop *, staged, tile->staged)
    stage_loop(tile, staged);
  struct list blocks = trace_body(tile);
  replicate(&tile->lockstep, &blocks);
  order_updates(tile);
  cast_votes(tile);
  apply_conditions(&tile->lockstep);
}
