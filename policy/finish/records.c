/* Where each thread writes a record of its own, every store of a warp touches
   32 different places:

     out[i].a = ...;  out[i].b = ...;  out[i].c = ...;  out[i].d = ...;

   That takes up to six times as long as writing the same bytes in order. So the
   lanes leave their records in shared memory, each with its address, and then
   neighbouring lanes write neighbouring words. The records may lie anywhere,
   and atomic updates gain in the same way.

   A warp has one buffer. Its lanes may be in several places at once, so only a
   majority uses it. */
#include "arithmetic.h"
#include "policy/analyse/apart.h"
#include "policy/analyse/effects.h"
#include "policy/finish/finish.h"
#include "policy/finish/spare.h"
#include "policy/ir/algebra.h"
#include "policy/ir/aliases.h"
#include "policy/kernel/variant.h"

#include <stdlib.h>

enum {
  WORD_BYTES = 4,
  ADDRESS_BYTES = 8,
  LEAST_STORED_BYTES = 24,
  LEAST_UPDATED_BYTES = 12,
  LONGEST_RECORD = 432,
  BUFFER_BYTES = 1792 /* 32 records of 48 bytes, and fewer of more */
};

struct field {
  LLVMValueRef write;
  struct position position;
  size_t number; /* in its basic block */
};

/* Fields in one row, which can all wait until the last of them. */
struct group {
  struct list fields;
  bool is_open;
};

static LLVMValueRef value_of(LLVMValueRef write) {
  return LLVMGetOperand(write, !LLVMIsAStoreInst(write));
}

/* Not the runtime's own memory, which one thread of a block writes. */
static bool is_program_input(LLVMValueRef object) {
  LLVMValueRef parameter = LLVMIsAArgument(
      LLVMIsAIntToPtrInst(object) ? LLVMGetOperand(object, 0) : object);
  return parameter && parameter_index(parameter) > KERNEL_SCRATCH;
}

/* No lane can reach another's stack. */
static bool can_stage(LLVMValueRef write, bool has_stack) {
  if (!(LLVMIsAStoreInst(write) && is_plain_access(write)) &&
      !is_blind_update(write))
    return false;
  LLVMValueRef object = underlying_object(address_of(write));
  bool is_variable =
      LLVMIsAGlobalVariable(object) &&
      LLVMGetPointerAddressSpace(LLVMTypeOf(object)) <= GLOBAL_SPACE;
  return (is_program_input(object) || is_variable ||
          (LLVMIsALoadInst(object) && !has_stack)) &&
         access_bytes(write) % WORD_BYTES == 0 &&
         LLVMGetAlignment(write) >= WORD_BYTES;
}

static bool are_alike(LLVMValueRef one, LLVMValueRef other) {
  if (LLVMIsAStoreInst(one) || LLVMIsAStoreInst(other))
    return LLVMIsAStoreInst(one) && LLVMIsAStoreInst(other);
  return is_blind_update(one) && is_blind_update(other) &&
         LLVMTypeOf(one) == LLVMTypeOf(other) &&
         LLVMGetAtomicRMWBinOp(one) == LLVMGetAtomicRMWBinOp(other) &&
         LLVMGetAtomicRMWBinOp(one) != LLVMAtomicRMWBinOpXchg &&
         LLVMGetAtomicSyncScopeID(one) == LLVMGetAtomicSyncScopeID(other);
}

static bool can_wait_for(struct algebra *algebra, const struct field *field,
                         LLVMValueRef later) {
  LLVMValueRef write = field->write, address = address_of(later);
  if (!address || (!is_plain_access(later) && !is_blind_update(later)))
    return is_bookkeeping(later) ||
           (!may_read(later) && !may_write(later) &&
            (!LLVMIsACallInst(later) || is_speculatable(later)));
  if (is_local(address) || are_apart(write, later) ||
      have_scopes_apart(write, later) || have_scopes_apart(later, write) ||
      LLVMGetMetadata(later, metadata_kind("invariant.load")))
    return true;
  struct position own = field->position, other = position_of(algebra, address);
  if (!is_same_row(own, other))
    return !LLVMIsAStoreInst(write) && are_alike(write, later);
  return own.offset + (int64_t)access_bytes(write) <= other.offset ||
         other.offset + (int64_t)access_bytes(later) <= own.offset;
}

static struct list find_groups(LLVMBasicBlockRef block, bool has_stack) {
  struct algebra algebra = {0};
  struct list groups = {0};
  struct list instructions = contents_of(block);
  size_t writes = 0;
  FOR_EACH (LLVMValueRef, each, instructions)
    writes += can_stage(each, has_stack);
  if (writes < 2)
    return groups;
  FOR_EACH (LLVMValueRef, each, instructions) {
    struct field *added = can_stage(each, has_stack) ? NEW(struct field) : NULL;
    if (added)
      *added = (struct field){each, position_of(&algebra, address_of(each)),
                              each_index};
    struct group *home = NULL;
    FOR_EACH (struct group *, group, groups) {
      const struct field *first = group->fields.items[0];
      for (size_t i = 0; group->is_open && i < group->fields.count; i++)
        group->is_open = can_wait_for(&algebra, group->fields.items[i], each);
      if (added && group->is_open && are_alike(first->write, each) &&
          is_same_row(first->position, added->position))
        home = group;
    }
    if (added && !home) {
      list_add(&groups, home = NEW(struct group));
      home->is_open = true;
    }
    if (added)
      list_add(&home->fields, added);
  }
  return groups;
}

/* Fields that follow one another in memory. */
struct record {
  struct field **fields;
  size_t count;
  uint64_t bytes;
  uint64_t unit;      /* that one lane writes */
  uint64_t row_bytes; /* in the buffer: its address, and then its fields */
  LLVMValueRef buffer, lanes, lane_count, rank;
};

static LLVMValueRef build_lane_count(LLVMValueRef lanes) {
  return build_intrinsic("llvm.ctpop", ir.i32, &lanes, 1);
}

static LLVMValueRef build_is_below(LLVMValueRef value, LLVMValueRef limit) {
  return LLVMBuildICmp(ir.builder, LLVMIntULT, value, limit, "");
}

static LLVMValueRef build_element(LLVMValueRef array, uint64_t size,
                                  LLVMValueRef index) {
  return LLVMBuildGEP2(ir.builder, LLVMArrayType2(ir.i8, size), array, &index,
                       1, "");
}

static void fill_row(const struct record *record, LLVMValueRef number) {
  LLVMValueRef row = build_element(record->buffer, record->row_bytes, number);
  const struct field *first = record->fields[0];
  LLVMBuildStore(ir.builder, build_bits_as(address_of(first->write), ir.i64),
                 row);
  for (size_t i = 0; i < record->count; i++) {
    const struct field *field = record->fields[i];
    uint64_t offset = field->position.offset - first->position.offset;
    LLVMSetAlignment(LLVMBuildStore(ir.builder, value_of(field->write),
                                    build_offset(row, ADDRESS_BYTES + offset)),
                     record->unit);
  }
}

static void write_unit(const struct record *record, LLVMValueRef number) {
  LLVMValueRef model = record->fields[0]->write;
  LLVMValueRef units = int32(record->bytes / record->unit);
  LLVMValueRef row =
      build_element(record->buffer, record->row_bytes,
                    LLVMBuildUDiv(ir.builder, number, units, ""));
  LLVMValueRef column = LLVMBuildURem(ir.builder, number, units, "");
  bool is_global =
      is_for_gpu() && !LLVMIsALoadInst(underlying_object(address_of(model)));
  LLVMValueRef start = LLVMBuildIntToPtr(
      ir.builder, LLVMBuildLoad2(ir.builder, ir.i64, row, ""),
      LLVMPointerTypeInContext(ir.context, is_global ? GLOBAL_SPACE : 0), "");
  LLVMValueRef value = LLVMBuildLoad2(
      ir.builder,
      LLVMIsAStoreInst(model)
          ? LLVMIntTypeInContext(ir.context, 8 * record->unit)
          : LLVMTypeOf(model),
      build_element(build_offset(row, ADDRESS_BYTES), record->unit, column),
      "");
  LLVMValueRef address = build_element(start, record->unit, column);
  if (LLVMIsAStoreInst(model)) {
    LLVMBuildStore(ir.builder, value, address);
    return;
  }
  LLVMValueRef update = build_clone(model, &(struct map){0});
  LLVMSetOperand(update, 0, address);
  LLVMSetOperand(update, 1, value);
  LLVMSetAlignment(update, record->unit);
}

/* for (first = 0; first < lane_count; first += rows) {
     if (rank - first < rows) fill that row;
     for (n = rank; n < the units in the filled rows; n += lane_count)
       write unit n;
   } */
static void build_rounds(const struct record *record, LLVMBasicBlockRef done) {
  LLVMBuilderRef builder = ir.builder;
  LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
  LLVMValueRef kernel = LLVMGetBasicBlockParent(before);
  LLVMBasicBlockRef round = new_block(kernel), fill = new_block(kernel),
                    filled = new_block(kernel), write = new_block(kernel),
                    written = new_block(kernel);
  LLVMValueRef rows = int32(BUFFER_BYTES / record->row_bytes);
  LLVMValueRef lanes = record->lanes;
  LLVMBuildBr(builder, round);

  build_in(round);
  LLVMValueRef first = LLVMBuildPhi(builder, ir.i32, "");
  LLVMValueRef row = LLVMBuildSub(builder, record->rank, first, "");
  LLVMBuildCondBr(builder, build_is_below(row, rows), fill, filled);
  build_in(fill);
  fill_row(record, row);
  LLVMBuildBr(builder, filled);

  build_in(filled);
  build_intrinsic("llvm.nvvm.bar.warp.sync", NULL, &lanes, 1);
  LLVMValueRef left[] = {LLVMBuildSub(builder, record->lane_count, first, ""),
                         rows};
  LLVMValueRef end =
      LLVMBuildMul(builder, build_intrinsic("llvm.umin", ir.i32, left, 2),
                   int32(record->bytes / record->unit), "");
  LLVMBuildCondBr(builder, build_is_below(record->rank, end), write, written);
  build_in(write);
  LLVMValueRef number = LLVMBuildPhi(builder, ir.i32, "");
  write_unit(record, number);
  LLVMValueRef next = LLVMBuildAdd(builder, number, record->lane_count, "");
  LLVMBuildCondBr(builder, build_is_below(next, end), write, written);
  add_incoming(number, record->rank, filled);
  add_incoming(number, next, write);

  /* This frees the buffer, and lets each lane see what was written for it. */
  build_in(written);
  build_intrinsic("llvm.nvvm.bar.warp.sync", NULL, &lanes, 1);
  next = LLVMBuildAdd(builder, first, rows, "");
  LLVMBuildCondBr(builder, build_is_below(next, record->lane_count), round,
                  done);
  add_incoming(first, int32(0), before);
  add_incoming(first, next, written);
}

static void stage(struct record *record) {
  const struct field *last = record->fields[0];
  record->unit = ADDRESS_BYTES;
  for (size_t i = 0; i < record->count; i++) {
    const struct field *field = record->fields[i];
    last = field->number > last->number ? field : last;
    if (access_bytes(field->write) % ADDRESS_BYTES ||
        LLVMGetAlignment(field->write) < ADDRESS_BYTES)
      record->unit = WORD_BYTES;
  }
  /* An odd length puts neighbouring rows on different banks. */
  record->row_bytes =
      ((divide_up(record->bytes, ADDRESS_BYTES) + 1) | 1) * ADDRESS_BYTES;
  build_before(last->write);
  record->lanes = build_intrinsic("llvm.nvvm.activemask", NULL, NULL, 0);
  record->lane_count = build_lane_count(record->lanes);
  LLVMValueRef are_few =
      build_is_below(record->lane_count, int32(HEDDLE_WARP / 2 + 1));
  LLVMValueRef plain_end = insert_if(are_few, last->write);
  for (size_t i = 0; i < record->count; i++)
    move_before(record->fields[i]->write, plain_end);
  LLVMBasicBlockRef staged = new_block(function_of(plain_end));
  LLVMSetSuccessor(
      LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(record->lanes)), 1,
      staged);
  build_before(last->write);
  build_in(staged);
  record->rank = build_lane_count(LLVMBuildAnd(
      ir.builder, record->lanes,
      build_intrinsic("llvm.nvvm.read.ptx.sreg.lanemask.lt", NULL, NULL, 0),
      ""));
  build_rounds(record, LLVMGetSuccessor(plain_end, 0));
}

static int by_offset(const void *left, const void *right) {
  int64_t a = (*(struct field *const *)left)->position.offset;
  int64_t b = (*(struct field *const *)right)->position.offset;
  return (a > b) - (a < b);
}

static void add_records(struct list *records, const struct group *group) {
  struct field **fields = (struct field **)group->fields.items;
  struct field **end = fields + group->fields.count;
  qsort((void *)fields, group->fields.count, sizeof *fields, by_offset);
  while (fields < end) {
    struct record *record = NEW(struct record);
    record->fields = fields;
    int64_t start = (*fields)->position.offset;
    do
      record->bytes += access_bytes((*fields++)->write);
    while (fields < end &&
           (*fields)->position.offset == start + (int64_t)record->bytes &&
           record->bytes + access_bytes((*fields)->write) <= LONGEST_RECORD);
    record->count = fields - record->fields;
    LLVMValueRef first = record->fields[0]->write;
    if (record->count > 1 && !LLVMIsAConstant(address_of(first)) &&
        record->bytes >= (LLVMIsAStoreInst(first) ? LEAST_STORED_BYTES
                                                  : LEAST_UPDATED_BYTES))
      list_add(records, record);
  }
}

void stage_records(LLVMValueRef function) {
  if (!threads_sharing(function))
    return;
  bool has_stack = false;
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, each, instructions)
    has_stack |= LLVMIsAAllocaInst(each) != NULL;
  struct list records = {0};
  struct list blocks = blocks_of(function);
  FOR_EACH (LLVMBasicBlockRef, block, blocks) {
    struct list groups = find_groups(block, has_stack);
    FOR_EACH (struct group *, group, groups)
      add_records(&records, group);
  }
  LLVMValueRef buffer =
      records.count ? take_spare_memory(function, BUFFER_BYTES, true) : NULL;
  for (size_t i = 0; buffer && i < records.count; i++) {
    struct record *record = records.items[i];
    record->buffer = buffer;
    stage(record);
  }
}
