/* The explicit stack. A level's record holds the values that it keeps across a
   call and, if there is a choice, the number of the place where it goes on.

   Lanes at different depths would each reach a cache line of their own in the
   thread's stack, so the newest records stay in a ring in shared memory, where
   every lane has its own bank. Older ones are moved out to a segment of the
   stack. When that is full, the machine calls itself for another segment, so a
   level's variables never move. */
#include "plan.h"
#include "policy/divergence/machine.h"

enum {
  WORD = sizeof(uint32_t),
  MOST_LEVELS = 128, /* in a segment */
  FEWEST_LEVELS = 2,
  MOST_SEGMENT_BYTES = 1536,
  MOST_RING_LEVELS = 16
};

struct record {
  LLVMBasicBlockRef point; /* where its level goes on */
  const struct needs *needs;
  uint64_t *offsets; /* of the saved slots */
  unsigned words;    /* that they take */
};

struct stack {
  struct machine *machine;
  struct list records;
  unsigned words; /* in each; the last is the number, if there is one */
  unsigned levels, ring_levels;
  LLVMValueRef segment;
  LLVMValueRef ring;    /* this thread's first word of it, or null */
  unsigned ring_stride; /* the bytes from each of its words to the next */
  LLVMValueRef moved;   /* a slot: how many records are in the segment */
};

static LLVMBasicBlockRef point_after(const struct site *site) {
  return successors_of(site->block).items[0];
}

static void place_values(struct record *record) {
  const struct list *slots = &record->needs->saved.list;
  record->offsets = allocate(slots->count + 1, sizeof *record->offsets);
  uint64_t bytes = 0;
  /* The small ones come last, and share words. */
  for (int is_small = 0; is_small < 2; is_small++)
    FOR_EACH (LLVMValueRef, slot, *slots) {
      uint64_t size = alloca_bytes(slot);
      if ((size < WORD) != is_small)
        continue;
      record->offsets[slot_index] =
          heddle_round_up(bytes, is_small && size ? size : WORD);
      bytes = record->offsets[slot_index] + size;
    }
  record->words = heddle_round_up(bytes, WORD) / WORD;
}

static void lay_out_records(struct stack *stack) {
  const struct machine *machine = stack->machine;
  struct set points = {0};
  FOR_EACH (struct site *, site, machine->sites)
    if (point_after(site) != machine->leave)
      set_add(&points, point_after(site));
  struct map needs = find_needs(machine, &points);
  FOR_EACH (LLVMBasicBlockRef, point, points.list) {
    struct record *record = NEW(struct record);
    *record = (struct record){.point = point, .needs = map_get(&needs, point)};
    place_values(record);
    list_add(&stack->records, record);
    if (record->words > stack->words)
      stack->words = record->words;
  }
  stack->words += points.list.count > 1;
}

static void add_segment(struct stack *stack) {
  struct machine *machine = stack->machine;
  uint64_t level_bytes = WORD * stack->words + machine->local_bytes;
  stack->levels = MOST_LEVELS;
  while (stack->levels > FEWEST_LEVELS &&
         stack->levels * level_bytes > MOST_SEGMENT_BYTES)
    stack->levels--;
  build_at_entry(machine->function);
  stack->segment = new_bytes((uint64_t)WORD * stack->words * stack->levels);
  LLVMValueRef locals = new_bytes(machine->local_bytes * stack->levels);
  LLVMSetAlignment(locals, machine->alignment);
  replace_instruction(machine->locals, locals);
  machine->locals = locals;
}

static LLVMValueRef build_element(LLVMValueRef array, LLVMValueRef index,
                                  uint64_t stride) {
  LLVMValueRef offset = LLVMBuildZExt(
      ir.builder, LLVMBuildNUWMul(ir.builder, index, int32(stride), ""), ir.i64,
      "");
  return LLVMBuildGEP2(ir.builder, ir.i8, array, &offset, 1, "");
}

static void add_ring(struct stack *stack) {
  struct room room = stack->machine->room;
  unsigned levels = MOST_RING_LEVELS;
  while (levels > stack->levels || WORD * stack->words * levels > room.bytes)
    levels /= 2;
  if (!stack->words || levels < FEWEST_LEVELS)
    return;
  stack->ring_levels = levels;
  stack->ring_stride = WORD * (room.threads ? room.threads : 1);
  LLVMTypeRef type = LLVMArrayType2(ir.i8, (uint64_t)stack->ring_stride *
                                               stack->words * levels);
  build_at_entry(stack->machine->function);
  stack->moved = new_local(ir.i32);
  store_slot(stack->moved, int32(0));
  stack->ring = room.threads ? LLVMAddGlobalInAddressSpace(
                                   ir.module, type, "heddle_ring", SHARED_SPACE)
                             : new_local(type);
  LLVMSetAlignment(stack->ring, WORD);
  if (!room.threads)
    return;
  LLVMSetInitializer(stack->ring, LLVMGetUndef(type));
  LLVMSetLinkage(stack->ring, LLVMInternalLinkage);
  stack->ring = build_element(stack->ring, build_thread_number(), WORD);
}

static LLVMValueRef in_segment(const struct stack *stack, LLVMValueRef level,
                               unsigned word) {
  return build_offset(build_element(stack->segment, level, WORD * stack->words),
                      WORD * word);
}

/* Where the newest records are. */
static LLVMValueRef in_reach(const struct stack *stack, LLVMValueRef level,
                             unsigned word) {
  if (!stack->ring)
    return in_segment(stack, level, word);
  LLVMValueRef place =
      LLVMBuildAnd(ir.builder, level, int32(stack->ring_levels - 1), "");
  return build_offset(build_element(stack->ring, place, stack->ring_stride),
                      (uint64_t)stack->ring_stride * stack->ring_levels * word);
}

static void copy_word(LLVMValueRef to, LLVMValueRef from) {
  LLVMBuildStore(ir.builder, LLVMBuildLoad2(ir.builder, ir.i32, from, ""), to);
}

/* Adds STEP to a slot, and returns the lower of its two values. */
static LLVMValueRef build_step(LLVMValueRef slot, int step) {
  LLVMValueRef old = load_slot(slot);
  LLVMValueRef new = LLVMBuildAdd(ir.builder, old, int32(step), "");
  store_slot(slot, new);
  return step > 0 ? old : new;
}

/* A record becomes words by way of a variable, which LLVM removes. */
static void build_push(const struct stack *stack, size_t number) {
  const struct record *record = stack->records.items[number];
  LLVMValueRef words = new_bytes(WORD * record->words);
  FOR_EACH (LLVMValueRef, slot, record->needs->saved.list)
    LLVMSetAlignment(
        LLVMBuildStore(ir.builder,
                       LLVMBuildFreeze(ir.builder, load_slot(slot), ""),
                       build_offset(words, record->offsets[slot_index])),
        1);
  LLVMValueRef level = build_step(stack->machine->level, 1);
  for (unsigned i = 0; i < record->words; i++)
    copy_word(in_reach(stack, level, i), build_offset(words, WORD * i));
  if (stack->records.count > 1)
    LLVMBuildStore(ir.builder, int32(number),
                   in_reach(stack, level, stack->words - 1));
}

static LLVMBasicBlockRef add_restore(const struct stack *stack,
                                     const struct record *record) {
  LLVMBasicBlockRef block = start_block(stack->machine->function);
  LLVMValueRef level = load_slot(stack->machine->level);
  LLVMValueRef words = new_bytes(WORD * record->words);
  for (unsigned i = 0; i < record->words; i++)
    copy_word(build_offset(words, WORD * i), in_reach(stack, level, i));
  FOR_EACH (LLVMValueRef, slot, record->needs->saved.list) {
    LLVMValueRef value =
        LLVMBuildLoad2(ir.builder, LLVMGetAllocatedType(slot),
                       build_offset(words, record->offsets[slot_index]), "");
    LLVMSetAlignment(value, 1);
    store_slot(slot, value);
  }
  build_rebuilt(stack->machine, record->needs);
  LLVMBuildBr(ir.builder, record->point);
  return block;
}

static LLVMBasicBlockRef add_pop(const struct stack *stack) {
  const struct list *records = &stack->records;
  LLVMBasicBlockRef first = add_restore(stack, records->items[0]);
  LLVMBasicBlockRef pop = start_block(stack->machine->function);
  LLVMValueRef level = build_step(stack->machine->level, -1);
  LLVMValueRef number =
      records->count == 1
          ? int32(0)
          : LLVMBuildLoad2(ir.builder, ir.i32,
                           in_reach(stack, level, stack->words - 1), "");
  LLVMValueRef choice = LLVMBuildSwitch(ir.builder, number, first, 0);
  for (size_t i = 1; i < records->count; i++)
    LLVMAddCase(choice, int32(i), add_restore(stack, records->items[i]));
  return pop;
}

static LLVMValueRef build_none_in_reach(const struct stack *stack) {
  return LLVMBuildICmp(ir.builder, LLVMIntEQ, load_slot(stack->machine->level),
                       stack->ring ? load_slot(stack->moved) : int32(0), "");
}

/* Moves the newest record back to the ring, unless there are none. The lane
   pops it on the next turn, with the others. */
static LLVMBasicBlockRef add_fetch(const struct stack *stack,
                                   LLVMBasicBlockRef finish) {
  const struct machine *machine = stack->machine;
  LLVMBasicBlockRef move = start_block(machine->function);
  LLVMValueRef level = build_step(stack->moved, -1);
  for (unsigned i = 0; i < stack->words; i++)
    copy_word(in_reach(stack, level, i), in_segment(stack, level, i));
  LLVMBuildBr(ir.builder, machine->leave);
  LLVMBasicBlockRef test = start_block(machine->function);
  LLVMBuildCondBr(ir.builder, build_is_true(load_slot(stack->moved)), move,
                  finish);
  return test;
}

static void build_leave(const struct stack *stack) {
  const struct machine *machine = stack->machine;
  LLVMBasicBlockRef finish = start_block(machine->function);
  if (machine->total || machine->result)
    LLVMBuildRet(ir.builder,
                 load_slot(machine->total ? machine->total : machine->result));
  else
    LLVMBuildRetVoid(ir.builder);
  LLVMBasicBlockRef pop = stack->records.count ? add_pop(stack) : finish;
  if (stack->ring)
    finish = add_fetch(stack, finish);
  reopen(machine->leave);
  if (stack->records.count)
    build_stage_mark();
  LLVMBuildCondBr(ir.builder, build_none_in_reach(stack), finish, pop);
}

static LLVMBasicBlockRef add_next_segment(const struct machine *machine) {
  LLVMValueRef function = machine->function;
  LLVMBasicBlockRef block = start_block(function);
  unsigned count = LLVMCountParams(function);
  LLVMValueRef *arguments = new_values(count + 1);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = machine->arguments[i] ? load_slot(machine->arguments[i])
                                         : LLVMGetParam(function, i);
  LLVMValueRef result = build_call(function, arguments, count);
  if (machine->total)
    build_contribution(machine, result);
  else if (machine->result)
    store_slot(machine->result, result);
  LLVMBuildBr(ir.builder, machine->leave);
  return block;
}

/* Moves the oldest record out of the ring, and tries CALL again. So the ring is
   empty when the next segment's machine takes it over. */
static LLVMBasicBlockRef add_eviction(const struct stack *stack,
                                      LLVMBasicBlockRef call,
                                      LLVMBasicBlockRef next_segment) {
  LLVMBasicBlockRef move = start_block(stack->machine->function);
  LLVMValueRef level = build_step(stack->moved, 1);
  for (unsigned i = 0; i < stack->words; i++)
    copy_word(in_segment(stack, level, i), in_reach(stack, level, i));
  LLVMBuildBr(ir.builder, call);
  LLVMBasicBlockRef test = start_block(stack->machine->function);
  LLVMBuildCondBr(ir.builder, build_none_in_reach(stack), next_segment, move);
  return test;
}

/* Returns the block that starts a level, once there is room for its record. */
static LLVMBasicBlockRef add_call(const struct stack *stack) {
  const struct machine *machine = stack->machine;
  LLVMBasicBlockRef call = new_block(machine->function);
  LLVMBasicBlockRef make_room = add_next_segment(machine);
  if (stack->ring)
    make_room = add_eviction(stack, call, make_room);
  build_in(call);
  build_stage_mark();
  LLVMValueRef is_full =
      LLVMBuildICmp(ir.builder, LLVMIntUGE, load_slot(machine->level),
                    int32(stack->levels), "");
  if (stack->ring) {
    LLVMValueRef held = LLVMBuildSub(ir.builder, load_slot(machine->level),
                                     load_slot(stack->moved), "");
    is_full = LLVMBuildOr(ir.builder, is_full,
                          LLVMBuildICmp(ir.builder, LLVMIntEQ, held,
                                        int32(stack->ring_levels), ""),
                          "");
  }
  LLVMBuildCondBr(ir.builder, is_full, make_room, machine->enter);
  return call;
}

void build_frames(struct machine *machine) {
  struct stack stack = {.machine = machine};
  lay_out_records(&stack);
  add_segment(&stack);
  add_ring(&stack);
  LLVMBasicBlockRef call = add_call(&stack);
  redirect_edge(LLVMGetEntryBasicBlock(machine->function), machine->enter,
                call);
  build_leave(&stack);
  FOR_EACH (struct site *, site, machine->sites) {
    build_before(LLVMGetBasicBlockTerminator(site->block));
    FOR_EACH (struct record *, record, stack.records)
      if (record->point == point_after(site))
        build_push(&stack, record_index);
    redirect_edge(site->block, point_after(site), call);
  }
}
