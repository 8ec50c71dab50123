/* Makes one function of a group. Its parameters are the member's number, if
   there is a choice, and the members' own, which share places by type. */
#include "plan.h"
#include "policy/divergence/machine.h"

static bool has_choice(const struct machine *machine) {
  return machine->group.list.count > 1;
}

/* Returns the positions of MEMBER's parameters in TYPES, which it extends. */
static unsigned *place_parameters(LLVMValueRef member, struct list *types,
                                  unsigned first) {
  unsigned count = LLVMCountParams(member);
  unsigned *positions = allocate(count + 1, sizeof *positions);
  bool *is_taken = allocate(types->count + count + 1, sizeof *is_taken);
  for (unsigned i = 0; i < count; i++) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(member, i));
    unsigned at = first;
    while (at < types->count && (is_taken[at] || types->items[at] != type))
      at++;
    if (at == types->count)
      list_add(types, type);
    is_taken[at] = true;
    positions[i] = at;
  }
  return positions;
}

static LLVMTypeRef result_type(LLVMValueRef function) {
  return LLVMGetReturnType(LLVMGlobalGetValueType(function));
}

/* A structure, if the members return different types. */
static LLVMTypeRef common_result(const struct machine *machine) {
  struct set types = {0};
  FOR_EACH (LLVMValueRef, member, machine->group.list)
    if (result_type(member) != ir.none)
      set_add(&types, result_type(member));
  if (types.list.count > 1)
    return LLVMStructTypeInContext(ir.context, (LLVMTypeRef *)types.list.items,
                                   types.list.count, false);
  return types.list.count ? types.list.items[0] : ir.none;
}

static unsigned field_of(LLVMTypeRef structure, LLVMTypeRef type) {
  unsigned field = 0;
  while (LLVMStructGetTypeAtIndex(structure, field) != type)
    field++;
  return field;
}

static void declare(struct machine *machine) {
  struct list types = {0};
  if (has_choice(machine))
    list_add(&types, ir.i32);
  FOR_EACH (LLVMValueRef, member, machine->group.list)
    map_put(&machine->operands, member,
            place_parameters(member, &types, has_choice(machine)));
  LLVMValueRef first = machine->group.list.items[0];
  machine->function =
      new_function(text("%s_loop", name_of(first)), common_result(machine),
                   (LLVMTypeRef *)types.items, types.count, first);
  never_inline(machine->function);
}

/* Replaces a call of a member, and returns the new one. */
static LLVMValueRef redirect_call(const struct machine *machine,
                                  LLVMValueRef call) {
  LLVMValueRef callee = callee_of(call);
  unsigned count = LLVMCountParams(machine->function);
  LLVMValueRef *arguments = new_values(count + 1);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = LLVMGetUndef(LLVMTypeOf(LLVMGetParam(machine->function, i)));
  FOR_EACH (LLVMValueRef, member, machine->group.list)
    if (member == callee && has_choice(machine))
      arguments[0] = int32(member_index);
  const unsigned *positions = map_get(&machine->operands, callee);
  for (unsigned i = 0; i < LLVMCountParams(callee); i++)
    arguments[positions[i]] = LLVMGetOperand(call, i);
  build_before(call);
  LLVMValueRef merged = build_call(machine->function, arguments, count);
  if (has_call_tag(call, REFILL_TAG))
    set_call_tag(merged, REFILL_TAG);
  LLVMValueRef result = merged;
  if (LLVMGetFirstUse(call) && LLVMTypeOf(call) != LLVMTypeOf(merged))
    result = LLVMBuildExtractValue(
        ir.builder, merged, field_of(LLVMTypeOf(merged), LLVMTypeOf(call)), "");
  replace_instruction(call, result);
  return merged;
}

static void build_return(const struct machine *machine, LLVMValueRef value) {
  LLVMTypeRef type = result_type(machine->function);
  if (type == ir.none)
    LLVMBuildRetVoid(ir.builder);
  else if (LLVMTypeOf(value) == ir.none)
    LLVMBuildRet(ir.builder, LLVMGetUndef(type));
  else if (LLVMTypeOf(value) == type)
    LLVMBuildRet(ir.builder, value);
  else
    LLVMBuildRet(ir.builder,
                 LLVMBuildInsertValue(ir.builder, LLVMGetUndef(type), value,
                                      field_of(type, LLVMTypeOf(value)), ""));
}

/* If not, one copy of LOCAL serves every level. */
static bool outlives_a_call(LLVMValueRef local, const struct list *calls) {
  struct list users = users_of(local), starts = {0}, ends = {0};
  FOR_EACH (LLVMValueRef, user, users)
    if (is_lifetime_marker(user))
      list_add(is_call_to_family(user, "llvm.lifetime.start") ? &starts : &ends,
               user);
  FOR_EACH (LLVMValueRef, user, *(starts.count ? &starts : &users))
    if (leads_to(user, calls, &ends))
      return true;
  return false;
}

/* Moves to FRAME those of LOCALS that need it, and returns their size. */
static uint64_t place_locals(struct machine *machine, const struct list *locals,
                             const struct list *calls, LLVMValueRef frame) {
  uint64_t bytes = 0;
  FOR_EACH (LLVMValueRef, local, *locals) {
    bool moves = outlives_a_call(local, calls);
    struct list users = users_of(local);
    FOR_EACH (LLVMValueRef, user, users)
      if (is_lifetime_marker(user))
        replace_instruction(user, NULL);
    if (!moves)
      continue;
    uint64_t alignment = LLVMGetAlignment(local);
    if (alignment > machine->alignment)
      machine->alignment = alignment;
    uint64_t offset = heddle_round_up(bytes, alignment);
    bytes = offset + alloca_bytes(local);
    build_after(frame);
    replace_instruction(local, build_offset(frame, offset));
  }
  if (bytes > machine->local_bytes)
    machine->local_bytes = bytes;
  return bytes;
}

static LLVMBasicBlockRef add_member(struct machine *machine,
                                    LLVMValueRef member, LLVMValueRef frame) {
  LLVMValueRef function = machine->function;
  const unsigned *positions = map_get(&machine->operands, member);
  unsigned count = LLVMCountParams(member);
  LLVMValueRef *arguments = new_values(count + 1);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = LLVMGetParam(function, positions[i]);
  LLVMBasicBlockRef start = start_block(function);
  LLVMValueRef body = build_call(member, arguments, count);
  build_return(machine, body);

  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  LLVMValueRef old_first = LLVMGetFirstInstruction(entry);
  inline_call(body);
  struct list locals = {0};
  for (LLVMValueRef local = LLVMGetFirstInstruction(entry); local != old_first;
       local = LLVMGetNextInstruction(local))
    list_add(&locals, local);

  struct list calls = calls_into(&machine->group, function);
  uint64_t local_bytes = place_locals(machine, &locals, &calls, frame);
  FOR_EACH (LLVMValueRef, call, calls) {
    struct site *site = NEW(struct site);
    *site = (struct site){.call = redirect_call(machine, call),
                          .local_bytes = local_bytes};
    list_add(&machine->sites, site);
  }
  return start;
}

/* They speak of one level, and memory that one left may change its type. */
static void drop_alias_facts(LLVMValueRef function) {
  static const char *const kinds[] = {"alias.scope", "noalias", "tbaa",
                                      "tbaa.struct"};
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, instruction, instructions) {
    for (size_t i = 0; i < LENGTH(kinds); i++)
      LLVMSetMetadata(instruction, metadata_kind(kinds[i]), NULL);
    /* A variable that was the caller's may now be in the same function. */
    if (LLVMIsACallInst(instruction))
      LLVMSetTailCall(instruction, false);
    if (is_call_to(instruction, "llvm.experimental.noalias.scope.decl"))
      replace_instruction(instruction, NULL);
  }
}

static bool only_reads(const struct machine *machine) {
  struct list instructions = instructions_of(machine->function);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (may_write(instruction) && address_of(instruction) != machine->level &&
        callee_of(instruction) != machine->function)
      return false;
  return true;
}

void merge_group(struct machine *machine) {
  declare(machine);
  LLVMValueRef function = machine->function;
  machine->locals = new_local(ir.i8);
  machine->level = new_local(ir.i32);
  machine->alignment = 1;
  store_slot(machine->level, int32(0));
  machine->enter = new_block(function);
  LLVMBuildBr(ir.builder, machine->enter);
  build_in(machine->enter);
  /* The frames' size takes the place of the 1, once it is known. */
  LLVMValueRef offset = LLVMBuildMul(
      ir.builder,
      LLVMBuildZExt(ir.builder, load_slot(machine->level), ir.i64, ""),
      int64(1), "");
  LLVMValueRef frame =
      LLVMBuildGEP2(ir.builder, ir.i8, machine->locals, &offset, 1, "");
  LLVMValueRef choice = LLVMBuildSwitch(
      ir.builder, has_choice(machine) ? LLVMGetParam(function, 0) : int32(0),
      machine->enter, 0);
  FOR_EACH (LLVMValueRef, member, machine->group.list) {
    LLVMBasicBlockRef start = add_member(machine, member, frame);
    if (member_index)
      LLVMAddCase(choice, int32(member_index), start);
    else
      LLVMSetSuccessor(choice, 0, start);
  }
  machine->local_bytes =
      heddle_round_up(machine->local_bytes, machine->alignment);
  LLVMSetOperand(offset, 1, int64(machine->local_bytes));
  drop_alias_facts(function);
  machine->only_reads = only_reads(machine);
  FOR_EACH (LLVMValueRef, member, machine->group.list) {
    struct list users = users_of(member);
    FOR_EACH (LLVMValueRef, call, users)
      if (callee_of(call) == member)
        redirect_call(machine, call);
  }
}
