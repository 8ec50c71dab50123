/* Cuts a tile's inner loop into strips. Before each, the block's threads copy
   to shared memory what the strip will load.

     strip: left = last - base
     fill:  barrier; each thread fetches its share; barrier
            the loop, for the strip's iterations, loading from shared memory
     next:  base += STRIP; if (left >= STRIP) goto strip

   An array there has a line for each iteration of the strip, in which the
   elements of one thread are neighbours. */
#include "arithmetic.h"
#include "policy/sequential/sequential.h"
#include "policy/sequential/tile.h"

enum {
  STRIP = HEDDLE_TILE_SIDE,
  MOST_STAGED = 4,
  LINE_PADDING = 16, /* against bank conflicts */
  DEEPEST_ADDRESS = 16,
  UNROLLING = 8
};

static bool is_induction(const struct plain_loop *loop, LLVMValueRef value) {
  return LLVMIsAPHINode(value) &&
         LLVMGetInstructionParent(value) == loop->header &&
         step_of(loop, value);
}

/* The same for every thread and every iteration of LOOP. */
static bool is_fixed(const struct tile *tile, const struct plain_loop *loop,
                     LLVMValueRef value) {
  return !is_inside(loop, value) && !axes_of(&tile->lockstep, value);
}

/* Whether any thread can compute VALUE for another's iteration. */
static bool is_computable(const struct tile *tile,
                          const struct plain_loop *loop, LLVMValueRef value,
                          unsigned depth) {
  if (is_fixed(tile, loop, value) || value == tile->row.index ||
      value == tile->column.index)
    return true;
  if (depth > DEEPEST_ADDRESS)
    return false;
  if (is_induction(loop, value))
    return is_fixed(tile, loop, step_of(loop, value)) &&
           is_computable(tile, loop, first_value(loop, value), depth + 1);
  bool can = is_harmless_arithmetic(value);
  for (int i = 0; can && i < LLVMGetNumOperands(value); i++)
    can = is_computable(tile, loop, LLVMGetOperand(value, i), depth + 1);
  return can;
}

/* In a single column, an iteration may write its row and then load it. The
   thread that fetched the row for it would not wait for the store. */
static bool may_follow_own_store(const struct tile *tile, LLVMValueRef load) {
  struct list instructions = instructions_in(&tile->parallel->blocks);
  FOR_EACH (LLVMValueRef, earlier, instructions) {
    if (earlier == load)
      break;
    if (LLVMIsAStoreInst(earlier) && !are_apart(earlier, load))
      return true;
  }
  return false;
}

struct list stageable_loads(const struct tile *tile,
                            const struct plain_loop *loop) {
  struct list loads = {0};
  if (!loop->last || loop->inner.count)
    return loads;
  struct list instructions = instructions_in(&loop->blocks);
  FOR_EACH (LLVMValueRef, load, instructions) {
    unsigned axes = axes_of(&tile->lockstep, load);
    uint64_t size = LLVMIsALoadInst(load) ? size_of(LLVMTypeOf(load)) : 0;
    if (is_power_of_two(size) && size <= sizeof(uint64_t) &&
        (axes == ALONG_ROW || axes == ALONG_COLUMN) &&
        loads.count < MOST_STAGED &&
        dominates(load, LLVMGetBasicBlockTerminator(loop->latch)) &&
        is_computable(tile, loop, address_of(load), 0) &&
        !may_follow_own_store(tile, load))
      list_add(&loads, load);
  }
  return loads;
}

struct staging {
  struct tile *tile;
  const struct plain_loop *loop;
  LLVMValueRef base; /* the strip's first iteration */
};

/* One load of the loop. */
struct staged {
  LLVMValueRef load, array;
  const struct side *side;
  LLVMValueRef line, thread; /* whose elements this thread fetches */
  LLVMValueRef *fetched;
};

/* VALUE in iteration NUMBER of the loop, with the index that COPIES gives. */
static LLVMValueRef build_for(const struct staging *staging, LLVMValueRef value,
                              LLVMValueRef number, struct map *copies) {
  const struct plain_loop *loop = staging->loop;
  if (is_fixed(staging->tile, loop, value))
    return value;
  if (map_get(copies, value))
    return map_get(copies, value);
  if (is_induction(loop, value)) {
    LLVMValueRef first =
        build_for(staging, first_value(loop, value), number, copies);
    map_put(copies, value, build_induction(loop, value, first, number));
  } else {
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      build_for(staging, LLVMGetOperand(value, i), number, copies);
    map_put(copies, value, build_clone(value, copies));
  }
  return map_get(copies, value);
}

static uint64_t run_bytes(const struct tile *tile, LLVMValueRef load) {
  return tile->lockstep.rows * size_of(LLVMTypeOf(load));
}

static uint64_t line_bytes(const struct tile *tile, LLVMValueRef load) {
  return HEDDLE_TILE_SIDE * run_bytes(tile, load) + LINE_PADDING;
}

/* The address of THREAD's elements in a line. */
static LLVMValueRef build_run(const struct tile *tile,
                              const struct staged *staged, LLVMValueRef line,
                              LLVMValueRef thread) {
  LLVMValueRef run = LLVMBuildInBoundsGEP2(
      ir.builder, LLVMArrayType2(ir.i8, run_bytes(tile, staged->load)),
      staged->array, &thread, 1, "");
  return LLVMBuildInBoundsGEP2(
      ir.builder, LLVMArrayType2(ir.i8, line_bytes(tile, staged->load)), run,
      &line, 1, "");
}

/* Neighbouring threads should fetch neighbouring elements. */
static struct staged *start_staging(struct variant *variant,
                                    const struct staging *staging,
                                    LLVMValueRef load) {
  const struct tile *tile = staging->tile;
  bool runs_along_loop = coalesces(
      stride_in(tile->parallel->scope, staging->loop, address_of(load)));
  struct staged *staged = NEW(struct staged);
  *staged = (struct staged){
      .load = load,
      .array = build_team_variable(variant, STRIP * line_bytes(tile, load), 16),
      .side = axes_of(&tile->lockstep, load) == ALONG_ROW ? &tile->row
                                                          : &tile->column,
      .line = runs_along_loop ? tile->row.thread : tile->column.thread,
      .thread = runs_along_loop ? tile->column.thread : tile->row.thread,
      .fetched = new_values(tile->lockstep.rows)};
  return staged;
}

static void build_fetch(const struct staging *staging, struct staged *staged,
                        LLVMValueRef last_line) {
  LLVMValueRef number =
      LLVMBuildAdd(ir.builder, staging->base,
                   build_bits_as(build_least(staged->line, last_line),
                                 LLVMTypeOf(staging->base)),
                   "");
  for (unsigned n = 0; n < staging->tile->lockstep.rows; n++) {
    struct map copies = {0};
    map_put(&copies, staged->side->index,
            build_least(build_tile_index(staged->side, staged->thread, n),
                        staged->side->last));
    staged->fetched[n] = build_for(staging, staged->load, number, &copies);
  }
}

static void align_element(const struct tile *tile, const struct staged *staged,
                          LLVMValueRef access, uint64_t offset) {
  LLVMSetAlignment(access,
                   alignment_at(run_bytes(tile, staged->load) | offset));
}

static void build_deposit(const struct tile *tile,
                          const struct staged *staged) {
  uint64_t size = size_of(LLVMTypeOf(staged->load));
  LLVMValueRef run = build_run(tile, staged, staged->line, staged->thread);
  for (unsigned n = 0; n < tile->lockstep.rows; n++)
    align_element(tile, staged,
                  LLVMBuildStore(ir.builder, staged->fetched[n],
                                 build_offset(run, n * size)),
                  n * size);
}

static void load_from_line(struct tile *tile, const struct staged *staged,
                           LLVMValueRef line) {
  LLVMTypeRef type = LLVMTypeOf(staged->load);
  unsigned axis = axes_of(&tile->lockstep, staged->load);
  unsigned count = tile->lockstep.rows;
  build_before(staged->load);
  LLVMValueRef run = build_run(tile, staged, line, staged->side->thread);
  LLVMValueRef first = NULL;
  for (unsigned n = 0; n < count; n++) {
    LLVMValueRef load = LLVMBuildLoad2(
        ir.builder, type, build_offset(run, n * size_of(type)), "");
    align_element(tile, staged, load, n * size_of(type));
    if (n == 0)
      seed(&tile->lockstep, first = load, axis);
    set_copy(&tile->lockstep, first, axis == ALONG_ROW ? n : n * count, load);
  }
  /* The old load is left unused, as the lockstep knows it by its address. */
  LLVMReplaceAllUsesWith(staged->load, first);
}

/* Each phi of the loop goes round the strips too. */
static void carry_phis(const struct plain_loop *loop, LLVMBasicBlockRef strip,
                       LLVMBasicBlockRef fill, LLVMBasicBlockRef next) {
  struct list phis = phis_of(loop->header);
  build_before(LLVMGetFirstInstruction(strip));
  FOR_EACH (LLVMValueRef, phi, phis) {
    unsigned way = LLVMGetIncomingBlock(phi, 0) == loop->latch;
    LLVMValueRef outer = LLVMBuildPhi(ir.builder, LLVMTypeOf(phi), "");
    add_incoming(outer, first_value(loop, phi), LLVMGetIncomingBlock(phi, way));
    add_incoming(outer, next_value(loop, phi), next);
    LLVMSetOperand(phi, way, outer);
    set_incoming_block(phi, way, fill);
  }
}

/* Returns the number of the line. */
static LLVMValueRef count_lines(const struct plain_loop *loop,
                                LLVMValueRef last_line, LLVMBasicBlockRef fill,
                                LLVMBasicBlockRef next) {
  LLVMPositionBuilderBefore(ir.builder, LLVMGetFirstInstruction(loop->header));
  LLVMValueRef line = LLVMBuildPhi(ir.builder, ir.i32, "");
  build_in(loop->latch);
  add_incoming(line, int32(0), fill);
  add_incoming(line, LLVMBuildNSWAdd(ir.builder, line, int32(1), ""),
               loop->latch);
  unroll(
      LLVMBuildCondBr(ir.builder,
                      LLVMBuildICmp(ir.builder, LLVMIntNE, line, last_line, ""),
                      loop->header, next),
      UNROLLING);
  return line;
}

static void build_fill(const struct staging *staging, const struct list *all,
                       LLVMValueRef last_line) {
  FOR_EACH (struct staged *, staged, *all)
    build_fetch(staging, staged, last_line);
  CALL("heddle_port_block_barrier"); /* the last strip has been read */
  FOR_EACH (struct staged *, staged, *all)
    build_deposit(staging->tile, staged);
  CALL("heddle_port_block_barrier"); /* publishes this one */
  LLVMBuildBr(ir.builder, staging->loop->header);
}

LLVMBasicBlockRef stage_loop(struct variant *variant, struct tile *tile,
                             const struct plain_loop *loop) {
  LLVMValueRef function = function_of(loop->entry);
  LLVMBasicBlockRef strip = new_block(function), fill = new_block(function),
                    next = new_block(function);
  struct staging staging = {.tile = tile, .loop = loop};
  struct list all = {0};
  struct list loads = stageable_loads(tile, loop);
  build_before(loop->entry);
  FOR_EACH (LLVMValueRef, load, loads)
    list_add(&all, start_staging(variant, &staging, load));
  LLVMSetSuccessor(loop->entry, 0, strip);

  build_in(strip);
  staging.base = LLVMBuildPhi(ir.builder, LLVMTypeOf(loop->last), "");
  LLVMValueRef left = LLVMBuildSub(ir.builder, loop->last, staging.base, "");
  LLVMValueRef last_line =
      build_bits_as(build_least(left, constant_like(left, STRIP - 1)), ir.i32);
  LLVMBuildBr(ir.builder, fill);
  build_in(fill);
  build_fill(&staging, &all, last_line);

  carry_phis(loop, strip, fill, next);
  LLVMBasicBlockRef exit = open_latch(loop, next);
  LLVMValueRef line = count_lines(loop, last_line, fill, next);
  build_in(next);
  LLVMValueRef length = constant_like(left, STRIP);
  add_incoming(staging.base, constant_like(left, 0),
               LLVMGetInstructionParent(loop->entry));
  add_incoming(staging.base,
               LLVMBuildNUWAdd(ir.builder, staging.base, length, ""), next);
  unroll(
      LLVMBuildCondBr(ir.builder,
                      LLVMBuildICmp(ir.builder, LLVMIntUGE, left, length, ""),
                      strip, exit),
      1);
  FOR_EACH (struct staged *, staged, all)
    load_from_line(tile, staged, line);
  return strip;
}
