/* Cuts a tile's inner loop into strips, whose loads the block's threads copy to
   shared memory. Only the first strip may be short, so the others need no
   bounds, and have a copy of the loop that is unrolled.

            fetch the first strip; barrier
     strip: deposit what was fetched in one of two buffers; barrier
            if (end != last) fetch the next strip
            the loop, for the strip's iterations, loading from the buffer
     next:  if (end != last) { end += length; goto strip }

   The next strip's loads are thus under way while this one is computed. A
   buffer is filled again only after a barrier that all reach when they have
   read it.

   An array in a buffer has a line for each iteration of the strip. There a
   thread's elements are in vectors of up to 16 bytes, and the vectors of
   neighbouring threads are neighbours. */
#include "arithmetic.h"
#include "policy/sequential/tile.h"

enum {
  LONG_STRIP = HEDDLE_TILE_SIDE,
  SHORT_STRIP = LONG_STRIP / 2,
  HEAVIEST_UNROLLED = 8,
  LINE_PADDING = VECTOR_BYTES /* against bank conflicts */
};

/* One load of the loop. Each thread fetches for one LINE: ELEMENTS of them from
   number FIRST on, for THREAD and for every SPACING threads after it. */
struct array {
  LLVMValueRef load;
  const struct side *side;
  uint64_t offset; /* in a buffer */
  LLVMValueRef line, thread, first;
  unsigned elements, spacing;
  struct list needed; /* whether each fetch may be made; empty: all */
};

struct staging {
  struct tile *tile;
  struct plain_loop *loop;
  unsigned length;  /* of a strip */
  unsigned fetches; /* by a thread, for each array and strip */
  struct list arrays;
  LLVMValueRef buffer; /* the offset of this strip's */
};

static unsigned extent_of(const struct tile *tile) {
  return tile->row.threads * tile->row.run;
}

static uint64_t line_bytes(const struct tile *tile, LLVMValueRef load) {
  return extent_of(tile) * access_bytes(load) + LINE_PADDING;
}

static uint64_t buffer_bytes(const struct tile *tile,
                             const struct staged_loop *staged,
                             unsigned length) {
  uint64_t bytes = 0;
  FOR_EACH (LLVMValueRef, load, staged->loads)
    bytes += length * line_bytes(tile, load);
  return bytes;
}

/* A large tile has no registers for a long strip's fetches. */
static unsigned strip_length(const struct tile *tile,
                             const struct staged_loop *staged) {
  unsigned run = extent_of(tile) / HEDDLE_TILE_SIDE;
  bool is_large =
      run >= HEDDLE_LARGE_TILE_RUN ||
      2 * buffer_bytes(tile, staged, LONG_STRIP) > MOST_STAGED_BYTES;
  return is_large && is_power_of_two(run) ? SHORT_STRIP : LONG_STRIP;
}

static bool has_one_strip(const struct plain_loop *loop, unsigned length) {
  return loop->trips && loop->trips <= length;
}

uint64_t staged_bytes(const struct tile *tile,
                      const struct staged_loop *staged) {
  unsigned length = strip_length(tile, staged);
  return buffer_bytes(tile, staged, length) *
         (has_one_strip(staged->loop, length) ? 1 : 2);
}

/* The elements in one vector. */
static unsigned width_of(const struct array *array) {
  return 1U << __builtin_ctzll(array->side->run |
                               VECTOR_BYTES / access_bytes(array->load));
}

/* Where element NUMBER of THREAD is, in a LINE of this strip's buffer. */
static LLVMValueRef build_element(const struct staging *staging,
                                  const struct array *array, LLVMValueRef line,
                                  LLVMValueRef thread, LLVMValueRef number) {
  uint64_t size = access_bytes(array->load), width = width_of(array);
  LLVMValueRef at = build_offset(staging->tile->area, array->offset);
  at = build_scaled(at, thread, width * size);
  at = build_scaled(at, LLVMBuildUDiv(ir.builder, number, int32(width), ""),
                    array->side->threads * width * size);
  at = build_scaled(at, LLVMBuildURem(ir.builder, number, int32(width), ""),
                    size);
  at = build_scaled(at, line, line_bytes(staging->tile, array->load));
  return build_scaled(at, staging->buffer, 1);
}

/* Likewise, how far that is from element 0 of thread 0. */
static uint64_t offset_of(const struct array *array, unsigned thread,
                          unsigned number) {
  uint64_t width = width_of(array);
  return ((number / width * array->side->threads + thread) * width +
          number % width) *
         access_bytes(array->load);
}

/* ACCESS is to one of COUNT consecutive elements of a thread. */
static void align_element(const struct array *array, LLVMValueRef access,
                          unsigned count, unsigned number) {
  LLVMSetAlignment(access, alignment_at((width_of(array) | count | number) *
                                        access_bytes(array->load)));
}

static LLVMValueRef build_plus(LLVMValueRef value, unsigned constant) {
  return LLVMBuildNUWAdd(ir.builder, value, constant_like(value, constant), "");
}

static LLVMValueRef build_fetched_thread(const struct array *array,
                                         unsigned fetch) {
  return build_plus(array->thread, fetch / array->elements * array->spacing);
}

/* Neighbouring threads should fetch neighbouring elements. */
static struct array *deal_array(const struct staging *staging,
                                LLVMValueRef load, uint64_t offset) {
  const struct tile *tile = staging->tile;
  LLVMBuilderRef builder = ir.builder;
  const struct side *side =
      axes_of(&tile->lockstep, load) == ALONG_ROW ? &tile->row : &tile->column;
  bool runs_along_loop = coalesces(
      stride_in(tile->parallel->scope, staging->loop, address_of(load)));
  unsigned fetchers = TILE_THREADS / staging->length; /* of a line */
  LLVMValueRef minor = int32(runs_along_loop ? staging->length : fetchers);
  LLVMValueRef low = LLVMBuildURem(builder, tile->thread, minor, "");
  LLVMValueRef high = LLVMBuildUDiv(builder, tile->thread, minor, "");
  LLVMValueRef fetcher = runs_along_loop ? high : low;
  unsigned spacing = smaller(fetchers, side->threads);
  unsigned elements = side->run * spacing / fetchers;
  struct array *array = NEW(struct array);
  *array = (struct array){
      .load = load,
      .side = side,
      .offset = offset,
      .line = runs_along_loop ? low : high,
      .thread = LLVMBuildURem(builder, fetcher, int32(spacing), ""),
      .first = LLVMBuildMul(builder,
                            LLVMBuildUDiv(builder, fetcher, int32(spacing), ""),
                            int32(elements), ""),
      .elements = elements,
      .spacing = spacing};
  LLVMValueRef flags = map_get(&tile->flags, staging->loop->header);
  for (unsigned n = 0; flags && n < staging->fetches; n++)
    list_add(&array->needed,
             build_is_needed(tile, flags, side, build_fetched_thread(array, n),
                             build_plus(array->first, n % elements)));
  return array;
}

/* Loads the strip that starts at iteration START. A short one has a LAST_LINE.
 */
static struct list build_fetch(const struct staging *staging,
                               LLVMValueRef start, LLVMValueRef last_line) {
  struct list fetched = {0};
  FOR_EACH (struct array *, array, staging->arrays) {
    LLVMValueRef line =
        last_line ? build_least(array->line, last_line) : array->line;
    LLVMValueRef number = LLVMBuildNUWAdd(
        ir.builder, start, build_bits_as(line, LLVMTypeOf(start)), "");
    for (unsigned n = 0; n < staging->fetches; n++) {
      LLVMValueRef row = LLVMBuildMul(
          ir.builder, build_plus(array->first, n % array->elements),
          int32(array->side->threads), "");
      struct map copies = {0};
      choose_place(
          &copies, array->side,
          LLVMBuildAdd(ir.builder, build_fetched_thread(array, n), row, ""));
      LLVMValueRef load =
          build_for(staging->tile, staging->loop, array->load, number, &copies);
      if (array->needed.count)
        set_condition(&staging->tile->lockstep, load, array->needed.items[n]);
      list_add(&fetched, load);
    }
  }
  return fetched;
}

static void build_deposit(const struct staging *staging,
                          const struct list *fetched) {
  FOR_EACH (struct array *, array, staging->arrays) {
    LLVMValueRef first =
        build_element(staging, array, array->line, array->thread, array->first);
    for (unsigned n = 0; n < staging->fetches; n++) {
      unsigned number = n % array->elements;
      LLVMValueRef store = LLVMBuildStore(
          ir.builder, fetched->items[array_index * staging->fetches + n],
          build_offset(
              first,
              offset_of(array, n / array->elements * array->spacing, number)));
      align_element(array, store, array->elements, number);
    }
  }
}

/* OLD is left unused, as the lockstep knows it by its address. */
static void load_from_line(const struct staging *staging,
                           const struct array *array, LLVMValueRef old,
                           LLVMValueRef line) {
  struct tile *tile = staging->tile;
  bool is_row = array->side == &tile->row;
  build_before(old);
  LLVMValueRef start =
      build_element(staging, array, line, array->side->thread, int32(0));
  LLVMValueRef first = NULL;
  for (unsigned n = 0; n < array->side->run; n++) {
    LLVMValueRef load =
        LLVMBuildLoad2(ir.builder, LLVMTypeOf(old),
                       build_offset(start, offset_of(array, 0, n)), "");
    align_element(array, load, array->side->run, n);
    if (n == 0)
      seed(&tile->lockstep, first = load, is_row ? ALONG_ROW : ALONG_COLUMN);
    set_copy(&tile->lockstep, first, is_row ? n : n * tile->row.run, load);
  }
  LLVMReplaceAllUsesWith(old, first);
}

static LLVMValueRef copy_of(const struct map *copies, LLVMValueRef value) {
  return map_get(copies, value) ? map_get(copies, value) : value;
}

static LLVMBasicBlockRef block_in(const struct map *copies,
                                  LLVMBasicBlockRef block) {
  return LLVMValueAsBasicBlock(copy_of(copies, LLVMBasicBlockAsValue(block)));
}

/* Returns the copies of the loop's blocks and instructions. */
static struct map clone_loop(const struct staging *staging) {
  struct lockstep *lockstep = &staging->tile->lockstep;
  struct map copies = {0};
  FOR_EACH (LLVMBasicBlockRef, block, staging->loop->blocks) {
    build_in(new_block(LLVMGetBasicBlockParent(block)));
    map_put(&copies, LLVMBasicBlockAsValue(block),
            LLVMBasicBlockAsValue(LLVMGetInsertBlock(ir.builder)));
    struct list contents = contents_of(block);
    FOR_EACH (LLVMValueRef, original, contents)
      map_put(&copies, original, build_clone(original, &copies));
  }
  struct list originals = instructions_in(&staging->loop->blocks);
  FOR_EACH (LLVMValueRef, original, originals) {
    LLVMValueRef copy = map_get(&copies, original);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++) {
      LLVMSetOperand(copy, i, copy_of(&copies, LLVMGetOperand(copy, i)));
      if (LLVMIsAPHINode(copy))
        set_incoming_block(copy, i,
                           block_in(&copies, LLVMGetIncomingBlock(copy, i)));
    }
    if (condition_of(lockstep, original))
      set_condition(lockstep, copy,
                    copy_of(&copies, condition_of(lockstep, original)));
  }
  return copies;
}

/* The blocks around the two loops. */
struct frame {
  LLVMBasicBlockRef strip, choice, next;
};

/* Each phi of the loop goes round the strips too. */
static void carry_phis(const struct plain_loop *loop, struct frame frame) {
  struct list phis = phis_of(loop->header);
  build_before(LLVMGetFirstInstruction(frame.strip));
  FOR_EACH (LLVMValueRef, phi, phis) {
    unsigned way = LLVMGetIncomingBlock(phi, 0) == loop->latch;
    LLVMValueRef outer = LLVMBuildPhi(ir.builder, LLVMTypeOf(phi), "");
    add_incoming(outer, first_value(loop, phi), LLVMGetIncomingBlock(phi, way));
    add_incoming(outer, next_value(loop, phi), frame.next);
    LLVMSetOperand(phi, way, outer);
    set_incoming_block(phi, way, frame.choice);
  }
}

/* Code after the loop takes its values from whichever copy has run. */
static void merge_results(const struct plain_loop *loop,
                          const struct map *copies, LLVMBasicBlockRef next) {
  struct list instructions = instructions_in(&loop->blocks);
  build_in(next);
  FOR_EACH (LLVMValueRef, value, instructions) {
    if (!LLVMGetFirstUse(value))
      continue;
    LLVMValueRef phi = LLVMBuildPhi(ir.builder, LLVMTypeOf(value), "");
    replace_after(loop, value, phi);
    if (!LLVMGetFirstUse(phi)) {
      replace_instruction(phi, NULL);
      continue;
    }
    add_incoming(phi, value, loop->latch);
    add_incoming(phi, map_get(copies, value), block_in(copies, loop->latch));
  }
}

/* Ends the copy of the loop that COPIES gives after LAST_LINE. */
static void count_lines(const struct staging *staging, const struct map *copies,
                        struct frame frame, LLVMValueRef last_line,
                        unsigned unrolling) {
  LLVMBasicBlockRef header = block_in(copies, staging->loop->header);
  LLVMBasicBlockRef latch = block_in(copies, staging->loop->latch);
  LLVMPositionBuilderBefore(ir.builder, LLVMGetFirstInstruction(header));
  LLVMValueRef line = LLVMBuildPhi(ir.builder, ir.i32, "");
  build_in(latch);
  add_incoming(line, int32(0), frame.choice);
  add_incoming(line, LLVMBuildNSWAdd(ir.builder, line, int32(1), ""), latch);
  unroll(
      LLVMBuildCondBr(ir.builder,
                      LLVMBuildICmp(ir.builder, LLVMIntNE, line, last_line, ""),
                      header, frame.next),
      unrolling);
  FOR_EACH (struct array *, array, staging->arrays)
    load_from_line(staging, array, copy_of(copies, array->load), line);
}

/* A heavy iteration gains nothing from it, and takes long to build. */
static unsigned unrolling_of(const struct staged_loop *staged, unsigned trips) {
  return staged->weight <= HEAVIEST_UNROLLED ? trips : 1;
}

/* Flattening may have given the loop more blocks. */
static void read_blocks(struct plain_loop *loop) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->latch);
  loop->blocks = blocks_from(
      loop->header,
      LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == loop->header));
  FOR_EACH (LLVMBasicBlockRef, block, loop->blocks)
    map_add(&loop->in_loop, block);
}

static LLVMValueRef build_phi(LLVMValueRef first, LLVMBasicBlockRef from) {
  LLVMValueRef phi = LLVMBuildPhi(ir.builder, LLVMTypeOf(first), "");
  add_incoming(phi, first, from);
  return phi;
}

void stage_loop(struct tile *tile, const struct staged_loop *staged) {
  LLVMBuilderRef builder = ir.builder;
  struct plain_loop *loop = staged->loop;
  LLVMValueRef function = function_of(loop->entry), last = loop->last;
  LLVMBasicBlockRef before = LLVMGetInstructionParent(loop->entry);
  LLVMBasicBlockRef ahead = new_block(function);
  struct frame frame = {new_block(function), new_block(function),
                        new_block(function)};
  unsigned length = strip_length(tile, staged);
  struct staging staging = {.tile = tile,
                            .loop = loop,
                            .length = length,
                            .fetches = extent_of(tile) * length / TILE_THREADS};
  read_blocks(loop);

  build_before(loop->entry);
  uint64_t bytes = 0;
  FOR_EACH (LLVMValueRef, load, staged->loads) {
    list_add(&staging.arrays, deal_array(&staging, load, bytes));
    bytes += length * line_bytes(tile, load);
  }
  if (loop->trips)
    last = constant_like(last, loop->trips - 1);
  LLVMValueRef first_end =
      LLVMBuildURem(builder, last, constant_like(last, length), "");
  LLVMValueRef first_lines = build_bits_as(first_end, ir.i32);
  struct list fetched =
      build_fetch(&staging, constant_like(last, 0), first_lines);
  CALL("heddle_port_block_barrier"); /* the area's last use is over */
  LLVMSetSuccessor(loop->entry, 0, frame.strip);

  build_in(frame.strip);
  LLVMValueRef end = build_phi(first_end, before); /* its last iteration */
  LLVMValueRef buffer = build_phi(int32(0), before);
  FOR_EACH (LLVMValueRef, value, fetched)
    fetched.items[value_index] = build_phi(value, before);
  staging.buffer = buffer;
  build_deposit(&staging, &fetched);
  CALL("heddle_port_block_barrier"); /* publishes the strip */
  LLVMValueRef goes_on = LLVMBuildICmp(builder, LLVMIntULT, end, last, "");
  LLVMBuildCondBr(builder, goes_on, ahead, frame.choice);

  build_in(ahead);
  struct list coming = build_fetch(&staging, build_plus(end, 1), NULL);
  LLVMBuildBr(builder, frame.choice);

  build_in(frame.choice);
  FOR_EACH (LLVMValueRef, value, coming) {
    LLVMValueRef phi = build_phi(value, ahead);
    add_incoming(phi, LLVMGetPoison(LLVMTypeOf(phi)), frame.strip);
    add_incoming(fetched.items[value_index], phi, frame.next);
  }
  LLVMValueRef is_full = LLVMBuildICmp(builder, LLVMIntUGE, end,
                                       constant_like(end, length - 1), "");

  carry_phis(loop, frame);
  LLVMBasicBlockRef exit = open_latch(loop, frame.next);
  struct map copies = clone_loop(&staging);
  build_in(frame.choice);
  LLVMBuildCondBr(builder, is_full, block_in(&copies, loop->header),
                  loop->header);
  merge_results(loop, &copies, frame.next);
  add_incoming(end, build_plus(end, length), frame.next);
  add_incoming(buffer, LLVMBuildXor(builder, buffer, int32(bytes), ""),
               frame.next);
  unroll(LLVMBuildCondBr(builder, goes_on, frame.strip, exit), 1);
  count_lines(&staging, &copies, frame, int32(length - 1),
              unrolling_of(staged, length));
  count_lines(&staging, &(struct map){0}, frame, first_lines,
              loop->trips ? unrolling_of(staged, (loop->trips - 1) % length + 1)
                          : 1);
}
