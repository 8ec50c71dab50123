/* C promises an array only its elements' alignment, but arrays on the device
   nearly always start at a 16-byte boundary. A second copy of the code, behind
   a test, lets LLVM load and store neighbours as one vector: the fields of a
   structure, or a[4 * i] to a[4 * i + 3]. */
#include "policy/analyse/uses.h"
#include "policy/apply/apply.h"
#include "policy/ir/algebra.h"

enum { VECTOR_BITS = 4, MOST_COMPARED = 256 };
_Static_assert(VECTOR_BYTES == 1 << VECTOR_BITS, "its logarithm");

struct access {
  const struct use *use;
  struct position position;
};

/* Whether one vector would hold both, if their array were aligned. */
static bool are_neighbours(const struct access *a, const struct access *b) {
  uint64_t size = a->use->size;
  uint64_t vector = a->position.zero_bits < VECTOR_BITS
                        ? (uint64_t)1 << a->position.zero_bits
                        : VECTOR_BYTES;
  uint64_t apart = (uint64_t)a->position.offset ^ (uint64_t)b->position.offset;
  return apart >= size && apart < vector && size == b->use->size &&
         a->use->kinds == b->use->kinds &&
         is_same_row(a->position, b->position);
}

static bool has_neighbouring_accesses(LLVMValueRef pointer) {
  struct algebra algebra = {0};
  struct list accesses = {0};
  struct list uses = uses_through(pointer);
  FOR_EACH (struct use *, use, uses) {
    LLVMValueRef address = address_of(use->instruction);
    if (!address || !use->size || use->size >= VECTOR_BYTES || use->placed ||
        !is_plain_access(use->instruction) ||
        LLVMGetAlignment(use->instruction) > use->size)
      continue;
    struct access *access = NEW(struct access);
    *access = (struct access){use, position_of(&algebra, address)};
    FOR_EACH (struct access *, other, accesses)
      if (are_neighbours(access, other))
        return true;
    if (accesses.count == MOST_COMPARED)
      return false;
    list_add(&accesses, access);
  }
  return false;
}

struct list alignable_inputs(LLVMValueRef region) {
  struct list inputs = {0};
  for (unsigned i = 1; i < LLVMCountParams(region); i++)
    if (LLVMTypeOf(LLVMGetParam(region, i)) == ir.pointer &&
        has_neighbouring_accesses(LLVMGetParam(region, i)))
      list_add(&inputs, LLVMGetParam(region, i));
  return inputs;
}

void build_aligned_call(LLVMValueRef function, LLVMValueRef *arguments,
                        const struct list *pointers) {
  unsigned count = LLVMCountParams(function);
  if (!pointers->count) {
    build_call(function, arguments, count);
    return;
  }
  LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir.builder));
  LLVMBasicBlockRef ways[] = {new_block(caller), new_block(caller)};
  LLVMBasicBlockRef done = new_block(caller);
  LLVMValueRef bits = int64(0);
  FOR_EACH (LLVMValueRef, pointer, *pointers)
    bits = LLVMBuildOr(ir.builder, build_bits_as(pointer, ir.i64), bits, "");
  LLVMBuildCondBr(ir.builder,
                  build_is_true(LLVMBuildAnd(ir.builder, bits,
                                             int64(VECTOR_BYTES - 1), "")),
                  ways[0], ways[1]);
  for (size_t i = 0; i < LENGTH(ways); i++) {
    build_in(ways[i]);
    FOR_EACH (LLVMValueRef, pointer, *pointers)
      if (i == 1)
        build_assumption("align",
                         (LLVMValueRef[]){pointer, int64(VECTOR_BYTES)}, 2);
    build_call(function, arguments, count);
    /* Else LLVM would merge the copies' last stores, and so split a vector. */
    if (i == 1)
      CALL("heddle_port_hold_wide", int64(0));
    LLVMBuildBr(ir.builder, done);
  }
  build_in(done);
}
