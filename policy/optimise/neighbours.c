/* LLVM lets neighbouring accesses share work only if no branch parts them. In
   an unrolled loop with an if in it, one always does:

     if (i > 0)     sum += a[j * n + i - 1];
     if (i < n - 1) sum += a[j * n + i + 1];

   Here the two get one address, which is computed before the first test. And a
   load moves up to its neighbour, where that is safe, so that the two can be
   one vector, or so that it leaves a loop. */
#include "policy/analyse/effects.h"
#include "policy/ir/aliases.h"
#include "policy/optimise/optimise.h"
#include "policy/optimise/rows.h"

enum {
  LONGEST_GATHERED = 64, /* bytes of one row, which all wait in registers */
  MOST_TRIED = 16,       /* neighbours of one load */
  FURTHEST_MOVE = 800,   /* instructions */
  LONGEST_GAP = 256      /* bytes between two loads that vouch for a third */
};

/* VALUE, or a copy of it that BLOCK can use at its end. */
static LLVMValueRef build_available(const struct flow *flow, LLVMValueRef value,
                                    LLVMBasicBlockRef block,
                                    struct map *copies) {
  if (!LLVMIsAInstruction(value) ||
      block_dominates(flow, LLVMGetInstructionParent(value), block))
    return value;
  if (!is_address_arithmetic(value))
    bug("the elements of a row have different indices");
  for (int i = 0; !map_get(copies, value) && i < LLVMGetNumOperands(value); i++)
    build_available(flow, LLVMGetOperand(value, i), block, copies);
  if (!map_get(copies, value))
    map_put(copies, value, build_clone(value, copies));
  return map_get(copies, value);
}

/* Addresses ELEMENT from POINTER, which lies at OFFSET in its row. */
static void set_address(const struct element *element, LLVMValueRef pointer,
                        int64_t offset) {
  LLVMValueRef distance = int64(element->offset - offset);
  build_before(element->access);
  LLVMSetOperand(element->access, LLVMIsAStoreInst(element->access) != NULL,
                 LLVMBuildGEP2(ir.builder, ir.i8, pointer, &distance, 1, ""));
}

/* Gives the COUNT ELEMENTS one address, computed at the end of BLOCK. */
static void share_address(const struct flow *flow, struct element **elements,
                          size_t count, LLVMBasicBlockRef block) {
  const struct element *first = elements[0];
  struct map copies = {0};
  build_before(LLVMGetBasicBlockTerminator(block));
  LLVMValueRef row = build_available(flow, first->base, block, &copies);
  for (unsigned i = first->count; i-- > 0;) {
    LLVMValueRef index = LLVMBuildSExt(
        ir.builder,
        build_available(flow, first->indices[i].value, block, &copies), ir.i64,
        "");
    index = LLVMBuildMul(ir.builder, index, int64(first->indices[i].scale), "");
    row = LLVMBuildGEP2(ir.builder, ir.i8, row, &index, 1, "");
  }
  for (size_t i = 0; i < count; i++)
    set_address(elements[i], row, 0);
}

void share_addresses(LLVMValueRef function) {
  bool changed = false;
  struct flow flow = flow_of(function);
  struct list rows = rows_of(&flow);
  FOR_EACH (struct list *, row, rows) {
    struct element **elements = (struct element **)row->items;
    for (size_t first = 0, end; first < row->count; first = end) {
      LLVMBasicBlockRef start = block_of(elements[first]), above = start;
      for (end = first + 1; end < row->count; end++) {
        LLVMBasicBlockRef next = block_of(elements[end]);
        LLVMBasicBlockRef common = common_dominator(&flow, above, next);
        if (!comes_after(&flow, next, start) ||
            loop_around(&flow, next) != loop_around(&flow, start) ||
            loop_around(&flow, common) != loop_around(&flow, start))
          break;
        above = common;
      }
      if (above == start || !elements[first]->count)
        continue;
      share_address(&flow, elements + first, end - first, above);
      changed = true;
    }
  }
  if (changed)
    run_function_passes(function, "early-cse,dce");
}

static bool may_change(LLVMValueRef instruction, LLVMValueRef load) {
  if (!may_write(instruction) || is_bookkeeping(instruction))
    return false;
  return !LLVMIsAStoreInst(instruction) || !is_plain_access(instruction) ||
         !(have_scopes_apart(load, instruction) ||
           have_scopes_apart(instruction, load));
}

/* Whether LOAD would read the same just after EARLIER, which dominates it from
   another block and is not far off. */
static bool can_move_up(LLVMValueRef load, LLVMValueRef earlier) {
  struct list between = {0};
  for (LLVMValueRef each = earlier; (each = LLVMGetNextInstruction(each));)
    list_add(&between, each);
  for (LLVMValueRef each = load; (each = LLVMGetPreviousInstruction(each));)
    list_add(&between, each);
  struct map seen = {0};
  map_add(&seen, LLVMGetInstructionParent(earlier));
  struct list blocks = predecessors_of(LLVMGetInstructionParent(load));
  FOR_EACH (LLVMBasicBlockRef, block, blocks) {
    if (!map_add(&seen, block))
      continue;
    struct list contents = contents_of(block), more = predecessors_of(block);
    FOR_EACH (LLVMValueRef, each, contents)
      list_add(&between, each);
    FOR_EACH (LLVMBasicBlockRef, before, more)
      list_add(&blocks, before);
    if (between.count > FURTHEST_MOVE)
      return false;
  }
  FOR_EACH (LLVMValueRef, each, between)
    if (may_change(each, load))
      return false;
  return true;
}

static int64_t end_of(const struct element *element) {
  return element->offset + (int64_t)access_bytes(element->access);
}

/* What is known of a row at the end of a block. */
struct loaded {
  int64_t start, end; /* all between can be read */
  uint64_t bytes;     /* in that block itself */
};

static struct loaded loaded_by(const struct flow *flow, const struct list *row,
                               LLVMBasicBlockRef block) {
  struct loaded loaded = {INT64_MAX, INT64_MIN, 0};
  FOR_EACH (struct element *, element, *row) {
    if (!block_dominates(flow, block_of(element), block))
      continue;
    if (element->offset < loaded.start)
      loaded.start = element->offset;
    if (end_of(element) > loaded.end)
      loaded.end = end_of(element);
    if (block_of(element) == block)
      loaded.bytes += access_bytes(element->access);
  }
  return loaded;
}

static bool should_join(const struct flow *flow, const struct list *row,
                        const struct element *load,
                        const struct element *earlier) {
  LLVMBasicBlockRef from = block_of(load), to = block_of(earlier);
  if (from == to || !LLVMIsALoadInst(earlier->access) ||
      !block_dominates(flow, to, from) || !is_as_deep(flow, from, to))
    return false;
  /* Only the earlier load's alignment is sure to hold in its place. */
  int64_t size = (int64_t)access_bytes(load->access);
  if (LLVMGetAlignment(earlier->access) < size ||
      (load->offset - earlier->offset) % size)
    return false;
  bool stays_in_loop = loop_around(flow, from) == loop_around(flow, to);
  if (stays_in_loop && load->offset != end_of(earlier) &&
      end_of(load) != earlier->offset)
    return false;
  struct loaded loaded = loaded_by(flow, row, to);
  bool lies_between = loaded.start <= load->offset &&
                      end_of(load) <= loaded.end &&
                      loaded.end - loaded.start <= LONGEST_GAP;
  /* In a loop, it must run in the same trip. */
  return loaded.bytes < LONGEST_GATHERED &&
         (lies_between ||
          (stays_in_loop && block_post_dominates(flow, from, to) &&
           !on_cycle(to, from))) &&
         can_move_up(load->access, earlier->access);
}

static void join(const struct element *load, const struct element *earlier) {
  LLVMValueRef access = load->access;
  unsigned kind = metadata_kind("invariant.load");
  LLVMValueRef is_invariant = LLVMGetMetadata(access, kind);
  speculate(access, LLVMGetNextInstruction(earlier->access));
  LLVMSetMetadata(access, kind, is_invariant);
  set_address(load, address_of(earlier->access), earlier->offset);
  uint64_t known = LLVMGetAlignment(earlier->access) |
                   (uint64_t)(load->offset - earlier->offset);
  LLVMSetAlignment(access, known & -known);
}

void gather_neighbours(LLVMValueRef function) {
  bool changed = false;
  struct flow flow = flow_of(function);
  struct list rows = rows_of(&flow);
  FOR_EACH (struct list *, row, rows)
    FOR_EACH (struct element *, load, *row) {
      size_t first = load_index > MOST_TRIED ? load_index - MOST_TRIED : 0;
      for (size_t i = first; LLVMIsALoadInst(load->access) && i < load_index;
           i++)
        if (should_join(&flow, row, load, row->items[i])) {
          join(load, row->items[i]);
          changed = true;
          break;
        }
    }
  /* LLVM often fails to see the distance between two trips' addresses. */
  rows = changed ? rows_of(&flow) : rows;
  FOR_EACH (struct list *, row, rows) {
    const struct element *first = row->items[0];
    FOR_EACH (struct element *, element, *row)
      if (block_of(element) != block_of(first)) {
        first = element;
      } else if (element != first && loop_around(&flow, block_of(first))) {
        set_address(element, address_of(first->access), first->offset);
        changed = true;
      }
  }
  if (changed)
    run_function_passes(function, "early-cse,dce,infer-alignment");
}
