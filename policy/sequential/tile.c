/* The marked loop becomes one over tiles and the threads in them, so a block's
   threads run the same iterations of it and can meet at barriers. Beyond the
   loop's edge a thread repeats the last row or column, and stores nothing. */
#include "policy/sequential/tile.h"

enum {
  BOTH_AXES = ALONG_ROW | ALONG_COLUMN,
  TILE_THREADS = HEDDLE_TILE_SIDE * HEDDLE_TILE_SIDE,
  HEAVIEST = 120, /* of what is repeated for every iteration */
  SHORTEST = 8
};

/* Null unless the body asks for it exactly once. */
static LLVMValueRef index_of(const struct marked_loop *loop,
                             unsigned dimension) {
  LLVMValueRef index = NULL;
  struct list users = users_of(loop->declare);
  FOR_EACH (LLVMValueRef, user, users) {
    if (!is_call_to(user, "heddle_loop_index") ||
        constant_operand(user, 1) != dimension)
      continue;
    if (index)
      return NULL;
    index = user;
  }
  return index;
}

static bool has_free_order(const struct marked_loop *loop) {
  return loop->depth >= 2 && !loop->safelen && !keeps_chunks(loop) &&
         !constant_operand(loop->declare, LOOP_TEAM_SCHEDULE) &&
         !phis_of(loop->header).count && loop->end &&
         !LLVMGetFirstUse(loop->end) && loop->counts[loop->depth - 1] &&
         loop->counts[loop->depth - 2];
}

/* A repeated iteration may load what the real one is changing. */
static bool trusts_loads(const struct tile *tile,
                         const struct list *instructions) {
  struct lockstep loaded = {.rows = 1, .columns = 1};
  FOR_EACH (LLVMValueRef, instruction, *instructions)
    if (LLVMIsALoadInst(instruction) && axes_of(&tile->lockstep, instruction))
      seed(&loaded, instruction, ALONG_ROW);
  trace_variation(&loaded, &tile->parallel->blocks, NULL);
  FOR_EACH (LLVMValueRef, user, *instructions)
    if (address_of(user)
            ? axes_of(&loaded, address_of(user))
            : axes_of(&loaded, user) &&
                  (may_read(user) || (LLVMIsABinaryOperator(user) &&
                                      !is_harmless_arithmetic(user))))
      return true;
  return false;
}

static bool suits_lockstep(struct tile *tile) {
  const struct parallel_loop *parallel = tile->parallel;
  if (!trace_variation(&tile->lockstep, &parallel->blocks, NULL))
    return false;
  struct list repeated = {0};
  struct list instructions = instructions_in(&parallel->blocks);
  FOR_EACH (LLVMValueRef, instruction, instructions) {
    if (!is_simple(instruction))
      return false;
    if (axes_of(&tile->lockstep, instruction) == BOTH_AXES)
      list_add(&repeated, instruction);
  }
  return weight_of_code(&repeated) <= HEAVIEST &&
         !trusts_loads(tile, &instructions);
}

/* Whether each access in the loops serves several iterations. */
static bool only_shares_loads(const struct tile *tile) {
  FOR_EACH (struct plain_loop *, loop, tile->parallel->inner) {
    struct list instructions = instructions_in(&loop->blocks);
    FOR_EACH (LLVMValueRef, access, instructions)
      if (LLVMIsAStoreInst(access) ||
          (LLVMIsALoadInst(access) &&
           axes_of(&tile->lockstep, access) == BOTH_AXES))
        return false;
  }
  return true;
}

static struct list staged_loops(const struct tile *tile) {
  struct list loops = {0}, staged = {0};
  FOR_EACH (struct plain_loop *, loop, tile->parallel->inner)
    list_add(&loops, loop);
  FOR_EACH (struct plain_loop *, loop, loops) {
    FOR_EACH (struct plain_loop *, inner, loop->inner)
      list_add(&loops, inner);
    if ((!loop->trips || loop->trips >= SHORTEST) &&
        stageable_loads(tile, loop).count)
      list_add(&staged, loop);
  }
  return staged;
}

unsigned staged_line(const struct parallel_loop *parallel) {
  const struct marked_loop *loop = parallel->marked;
  if (!loop || !has_free_order(loop))
    return 0;
  LLVMValueRef across = index_of(loop, loop->depth - 1);
  LLVMValueRef down = index_of(loop, loop->depth - 2);
  if (!across || !down)
    return 0;
  struct tile tile = {.parallel = parallel,
                      .lockstep = {.rows = 1, .columns = 1},
                      .row.index = across,
                      .column.index = down};
  seed(&tile.lockstep, tile.row.index, ALONG_ROW);
  seed(&tile.lockstep, tile.column.index, ALONG_COLUMN);
  if (!suits_lockstep(&tile) || !only_shares_loads(&tile))
    return 0;
  struct list staged = staged_loops(&tile);
  return staged.count ? line_of_loop(staged.items[0]) : 0;
}

LLVMValueRef build_tile_index(const struct side *side, LLVMValueRef thread,
                              unsigned number) {
  LLVMValueRef place = LLVMBuildNUWAdd(
      ir.builder, thread, int32((uint64_t)number * HEDDLE_TILE_SIDE), "");
  return LLVMBuildNUWAdd(ir.builder, side->start, build_bits_as(place, ir.i64),
                         "");
}

/* Makes DIMENSION count tiles, each FACTOR times, and returns its old count. */
static LLVMValueRef count_tiles(const struct marked_loop *loop,
                                unsigned dimension, unsigned extent,
                                unsigned factor) {
  LLVMValueRef count = count_of(loop, dimension);
  build_before(loop->counts[dimension]);
  LLVMValueRef tiles = LLVMBuildUDiv(
      ir.builder, LLVMBuildAdd(ir.builder, count, int64(extent - 1), ""),
      int64(extent), "");
  LLVMSetOperand(loop->counts[dimension], 2,
                 LLVMBuildMul(ir.builder, tiles, int64(factor), ""));
  return count;
}

static struct side build_side(struct lockstep *lockstep, unsigned axis,
                              LLVMValueRef count, LLVMValueRef number,
                              LLVMValueRef thread) {
  unsigned run = lockstep->rows;
  struct side side = {
      .start = LLVMBuildNUWMul(ir.builder, number,
                               int64((uint64_t)run * HEDDLE_TILE_SIDE), ""),
      .last = LLVMBuildSub(ir.builder, count, int64(1), ""),
      .thread = thread,
      .validity = new_values(run)};
  for (unsigned n = 0; n < run; n++) {
    LLVMValueRef index = build_tile_index(&side, thread, n);
    side.validity[n] = LLVMBuildICmp(ir.builder, LLVMIntULT, index, count, "");
    index = build_least(index, side.last);
    if (n == 0)
      seed(lockstep, side.index = index, axis);
    set_copy(lockstep, side.index, axis == ALONG_ROW ? n : n * run, index);
  }
  return side;
}

static void build_sides(struct tile *tile) {
  const struct marked_loop *loop = tile->parallel->marked;
  unsigned across = loop->depth - 1, down = loop->depth - 2;
  unsigned extent = tile->lockstep.rows * HEDDLE_TILE_SIDE;
  LLVMValueRef old_across = index_of(loop, across);
  LLVMValueRef old_down = index_of(loop, down);
  LLVMValueRef width = count_tiles(loop, across, extent, TILE_THREADS);
  LLVMValueRef height = count_tiles(loop, down, extent, 1);
  build_before(LLVMGetFirstInstruction(loop->body.items[0]));
  LLVMValueRef position = build_loop_index(loop, across);
  LLVMValueRef thread = build_bits_as(
      LLVMBuildURem(ir.builder, position, int64(TILE_THREADS), ""), ir.i32);
  LLVMValueRef side = int32(HEDDLE_TILE_SIDE);
  LLVMValueRef x = LLVMBuildURem(ir.builder, thread, side, "");
  LLVMValueRef y = LLVMBuildUDiv(ir.builder, thread, side, "");
  tile->row = build_side(
      &tile->lockstep, ALONG_ROW, width,
      LLVMBuildUDiv(ir.builder, position, int64(TILE_THREADS), ""), x);
  tile->column = build_side(&tile->lockstep, ALONG_COLUMN, height,
                            build_loop_index(loop, down), y);
  replace_instruction(old_across, tile->row.index);
  replace_instruction(old_down, tile->column.index);
}

static void guard_store(const struct tile *tile, LLVMValueRef store) {
  unsigned run = tile->lockstep.rows;
  for (unsigned n = 0; n < run * run; n++) {
    if (!has_own_copy(&tile->lockstep, store, n))
      continue;
    LLVMValueRef copy = copy_for(&tile->lockstep, store, n);
    build_before(copy);
    move_before(copy,
                insert_if(LLVMBuildAnd(ir.builder, tile->row.validity[n % run],
                                       tile->column.validity[n / run], ""),
                          copy));
  }
}

void tile_loop(struct variant *variant, const struct parallel_loop *parallel) {
  unsigned run = variant->plan->tile_run;
  struct tile tile = {.parallel = parallel,
                      .lockstep = {.rows = run, .columns = run}};
  build_sides(&tile);
  struct list instructions = instructions_in(&parallel->blocks);
  struct list stores = {0};
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (LLVMIsAStoreInst(instruction))
      list_add(&stores, instruction);
  trace_variation(&tile.lockstep, &parallel->blocks, NULL);
  struct list staged = staged_loops(&tile);
  struct list blocks = {0};
  FOR_EACH (LLVMBasicBlockRef, block, parallel->blocks)
    list_add(&blocks, block);
  FOR_EACH (struct plain_loop *, loop, staged)
    list_add(&blocks, stage_loop(variant, &tile, loop));
  trace_variation(&tile.lockstep, &blocks, NULL);
  replicate(&tile.lockstep, &blocks);
  FOR_EACH (LLVMValueRef, store, stores)
    guard_store(&tile, store);
}
