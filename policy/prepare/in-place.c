/* GCC shares a mapped scalar with a parallel region by copying it in before the
   region and out after. That copy-out would make the region's blocks wait for
   each other, so a lone region gets the scalar itself. */
#include "policy/analyse/scope.h"
#include "policy/analyse/uses.h"
#include "policy/prepare/prepare.h"

struct copies {
  int slot;
  int64_t offset; /* of the scalar in the local variable */
  LLVMValueRef in, out;
};

/* The program's own copies have places of their own. */
static bool is_at_directive(LLVMValueRef access, LLVMValueRef fork) {
  return LLVMGetDebugLocLine(access) == LLVMGetDebugLocLine(fork) &&
         LLVMGetDebugLocColumn(access) == LLVMGetDebugLocColumn(fork);
}

/* The access to the mapped scalar at the other end of a copy. */
static LLVMValueRef other_end(LLVMValueRef access) {
  if (LLVMIsAStoreInst(access))
    return LLVMIsALoadInst(LLVMGetOperand(access, 0));
  struct list users = users_of(access);
  return LLVMIsALoadInst(access) && users.count == 1
             ? LLVMIsAStoreInst(users.items[0])
             : NULL;
}

static bool add_copy(struct copies *copies, struct scope *root,
                     LLVMValueRef fork, const struct use *use) {
  LLVMValueRef end = use->placed ? other_end(use->instruction) : NULL;
  int slot = end && is_at_directive(end, fork)
                 ? slot_of((struct located){root, address_of(end)})
                 : -1;
  bool is_first = !copies->in && !copies->out;
  LLVMValueRef *copy = use->kinds == READS ? &copies->out : &copies->in;
  if (slot < 0 || *copy ||
      (!is_first && (slot != copies->slot || use->offset != copies->offset)))
    return false;
  *copy = use->kinds == READS ? end : use->instruction;
  copies->slot = slot;
  copies->offset = use->offset;
  return true;
}

static void share_argument(struct scope *root, LLVMValueRef fork,
                           unsigned index) {
  LLVMValueRef local = LLVMIsAAllocaInst(LLVMGetOperand(fork, index));
  struct list uses = local ? uses_through(local) : (struct list){0};
  struct copies copies = {0};
  FOR_EACH (struct use *, use, uses)
    if (!use->fork && !add_copy(&copies, root, fork, use))
      return;
  if (!copies.out)
    return;
  uint64_t size = size_of(LLVMTypeOf(LLVMGetOperand(copies.out, 0)));
  FOR_EACH (struct use *, use, uses)
    if (!use->placed || use->offset != copies.offset || use->size != size)
      return;
  build_before(fork);
  LLVMValueRef scalar = LLVMBuildLoad2(
      ir.builder, ir.pointer,
      build_offset(LLVMGetParam(root->function, 0), 8 * (uint64_t)copies.slot),
      "");
  LLVMSetOperand(fork, index, build_offset(scalar, -copies.offset));
  replace_instruction(copies.out, NULL);
  if (copies.in)
    replace_instruction(copies.in, NULL);
}

void share_in_place(LLVMValueRef region) {
  struct scope *root = read_scopes(region);
  if (root->children.count != 1 || calls_to("heddle_teams_begin", region).count)
    return;
  LLVMValueRef fork = ((struct scope *)root->children.items[0])->fork;
  for (unsigned i = 1; i < LLVMGetNumArgOperands(fork); i++)
    share_argument(root, fork, i);
}
