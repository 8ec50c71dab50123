/* A temporary that is missing from `private`:

     !$omp parallel do
     do i = 1, n
       t = a(i) + 1
       b(i) = t
       c(i) = t * t
     end do

   That is a race, which a CPU hides by keeping T in a register. OpenMP allows
   as much: between two flushes a thread may keep its own view of a shared
   variable. So each thread gets a copy here, which it reads, and its writes go
   to both. The copy is read afresh when an iteration starts, after a flush, and
   after a write that may have reached the original by another way. No program
   without a race can tell. Then the original often has no reader left, and its
   writes go too. */
#include "policy/analyse/effects.h"
#include "policy/analyse/slice.h"
#include "policy/analyse/temporaries.h"
#include "policy/analyse/uses.h"
#include "policy/ir/report.h"
#include "policy/prepare/prepare.h"

#include <string.h>

static LLVMValueRef build_original(const struct temporary *temporary) {
  return build_offset(temporary->base, temporary->offset);
}

static void build_refresh(const struct temporary *temporary, LLVMValueRef own) {
  LLVMBuildMemCpy(ir.builder, own, 1, build_original(temporary), 1,
                  int64(temporary->size));
}

/* Writing a byte that the callee left alone could be a race of our making. */
static void lend(const struct temporary *temporary, const struct use *use,
                 LLVMValueRef own) {
  LLVMValueRef call = use->instruction, next = LLVMGetNextInstruction(call);
  LLVMSetOperand(call, use->operand, own);
  LLVMSetTailCall(call, false);
  for (uint64_t i = 0; use->kinds & WRITES && i < temporary->size; i++) {
    build_before(call);
    LLVMValueRef byte = build_offset(own, i);
    LLVMValueRef old = LLVMBuildFreeze(
        ir.builder, LLVMBuildLoad2(ir.builder, ir.i8, byte, ""), "");
    build_before(next);
    LLVMValueRef now = LLVMBuildFreeze(
        ir.builder, LLVMBuildLoad2(ir.builder, ir.i8, byte, ""), "");
    build_before(
        insert_if(LLVMBuildICmp(ir.builder, LLVMIntNE, old, now, ""), next));
    LLVMBuildStore(ir.builder, now, build_offset(temporary->base, i));
  }
}

static void refresh_if_hit(const struct temporary *temporary,
                           LLVMValueRef write, LLVMValueRef own) {
  bool is_fill = LLVMIsAMemIntrinsic(write);
  LLVMValueRef target = is_fill ? LLVMGetOperand(write, 0) : address_of(write);
  LLVMValueRef object = underlying_object(target);
  if (is_local(target) ||
      (object != temporary->base && LLVMIsAGlobalVariable(object) &&
       LLVMIsAGlobalVariable(temporary->base)))
    return;
  LLVMValueRef next = LLVMGetNextInstruction(write);
  build_before(next);
  LLVMValueRef last = int64(temporary->size - 1);
  LLVMValueRef bytes = is_fill ? build_bits_as(LLVMGetOperand(write, 2), ir.i64)
                               : int64(access_bytes(write));
  LLVMValueRef distance = LLVMBuildSub(
      ir.builder,
      LLVMBuildAdd(ir.builder, build_bits_as(build_original(temporary), ir.i64),
                   last, ""),
      build_bits_as(target, ir.i64), "");
  LLVMValueRef overlaps =
      LLVMBuildICmp(ir.builder, LLVMIntULT, distance,
                    LLVMBuildAdd(ir.builder, bytes, last, ""), "");
  build_before(insert_if(overlaps, next));
  build_refresh(temporary, own);
}

static void privatise(const struct temporary *temporary) {
  LLVMValueRef function = temporary->scope->function;
  struct list others = {0};
  struct map accesses = {0};
  FOR_EACH (struct use *, use, temporary->accesses)
    map_add(&accesses, use->instruction);
  struct list instructions = instructions_of(function);
  FOR_EACH (LLVMValueRef, each, instructions)
    if (!temporary->local && may_write(each) && !LLVMIsALoadInst(each) &&
        (address_of(each) || LLVMIsAMemIntrinsic(each)) &&
        is_in_reach(temporary, each) && !map_get(&accesses, each))
      list_add(&others, each);

  build_at_entry(function);
  LLVMValueRef own = new_bytes(temporary->size);
  if (temporary->reads_unwritten && !temporary->loops.count)
    build_refresh(temporary, own);
  FOR_EACH (struct marked_loop *, loop, temporary->loops) {
    build_before(first_after_phis(loop->body.items[0]));
    if (temporary->reads_unwritten)
      build_refresh(temporary, own);
  }
  FOR_EACH (LLVMValueRef, other, others)
    refresh_if_hit(temporary, other, own);
  FOR_EACH (LLVMValueRef, flush, temporary->flushes.list) {
    build_after(flush);
    build_refresh(temporary, own);
  }
  FOR_EACH (struct use *, use, temporary->accesses) {
    LLVMValueRef access = use->instruction;
    if (!use->placed) {
      lend(temporary, use, own);
      continue;
    }
    build_before(access);
    LLVMValueRef place = build_offset(own, use->offset - temporary->offset);
    if (use->kinds == WRITES) {
      access = LLVMInstructionClone(access);
      LLVMInsertIntoBuilder(ir.builder, access);
    }
    LLVMSetOperand(access, use->operand, place);
    if (address_of(access))
      LLVMSetAlignment(access, 1);
  }
}

static void drop_unread_writes(LLVMValueRef local) {
  struct slice slice = {0};
  add_contents(&slice, local);
  struct list uses = uses_through(local);
  if (slice.effects.list.count || kinds_of(&uses) & ~(READS | WRITES))
    return;
  struct set writes = {0};
  FOR_EACH (struct use *, use, uses)
    if (use->kinds == WRITES)
      set_add(&writes, use->instruction);
  FOR_EACH (LLVMValueRef, write, writes.list)
    replace_instruction(write, NULL);
}

/* The IR names the slots that variables arrive in. */
static const char *name_for(const struct temporary *temporary) {
  LLVMValueRef value =
      resolve((struct located){temporary->scope, temporary->base}).value;
  if (LLVMIsAGlobalVariable(value))
    return tag_of(value, HEDDLE_NAME_ATTRIBUTE)
               ? text("'%s'", users_name(value))
               : "this variable";
  struct list uses = temporary->local ? uses_through(value) : (struct list){0};
  FOR_EACH (struct use *, use, uses)
    if (!use->fork && LLVMIsAStoreInst(use->instruction) &&
        use->offset == temporary->offset)
      value = LLVMGetOperand(use->instruction, 0);
  while (LLVMIsALoadInst(value) || LLVMIsACastInst(value)) {
    const char *name = after(name_of(value), HEDDLE_POINTER_PREFIX);
    name = name ? name + strspn(name, ".%") : "";
    if (*name && *name != ':')
      return text("'%.*s'", (int)strcspn(name, ":"), name);
    value = LLVMGetOperand(value, 0);
  }
  return "this variable";
}

void privatise_temporaries(LLVMValueRef region, bool remarks) {
  struct scope *root = read_scopes(region);
  struct list scopes = all_scopes(root);
  struct set functions = {0}, locals = {0};
  bool has_changed = false;
  FOR_EACH (struct scope *, scope, scopes) {
    /* A region inside another has one thread. */
    if (scope->regions > 1 || !set_add(&functions, scope->function))
      continue;
    struct list found = find_temporaries(scope);
    FOR_EACH (struct temporary *, temporary, found) {
      if (remarks)
        report(temporary->first_write, "optimized",
               "%s is shared, but is written before it is read, as if it were "
               "private; each %s gets its own",
               name_for(temporary), scope->fork ? "thread" : "team");
      /* The last one may have split some blocks. */
      FOR_EACH (struct marked_loop *, loop, temporary->loops)
        *loop = *read_loop(loop->declare);
      privatise(temporary);
      if (temporary->local)
        set_add(&locals, temporary->local);
    }
    has_changed |= found.count > 0;
  }
  if (!has_changed)
    return;
  FOR_EACH (LLVMValueRef, function, functions.list)
    if (function != region)
      tidy(function);
  FOR_EACH (LLVMValueRef, local, locals.list)
    drop_unread_writes(local);
  FOR_EACH (LLVMValueRef, function, functions.list)
    tidy(function);
}
