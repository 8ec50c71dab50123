/* Only sums are taken apart. So an index is something that the program computes
   for every element of its row, and it cannot overflow if any of them is
   accessed. */
#include "policy/optimise/rows.h"

#include "policy/analyse/plain.h"
#include "policy/ir/algebra.h"

#include <inttypes.h>
#include <string.h>

bool is_address_arithmetic(LLVMValueRef value) {
  return (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
          LLVMIsAICmpInst(value) || LLVMIsASelectInst(value) ||
          is_integer_extreme(value)) &&
         is_harmless_arithmetic(value);
}

/* Value numbering: the same for values that are computed alike. */
static const void *number_of(struct map *numbers, LLVMValueRef value) {
  if (!is_address_arithmetic(value))
    return value;
  if (map_get(numbers, value))
    return map_get(numbers, value);
  const char *words =
      text("%d %d %p %u", LLVMGetInstructionOpcode(value),
           LLVMIsAICmpInst(value) ? LLVMGetICmpPredicate(value) : 0,
           (void *)LLVMTypeOf(value), poison_flags(value));
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    words = text("%s %p", words, number_of(numbers, LLVMGetOperand(value, i)));
  map_put(numbers, value, interned(words));
  return map_get(numbers, value);
}

/* Returns false if there are too many indices. If VALUE HAS_NO_SIGN, neither
   have the terms of an unsigned sum that it is. */
static bool add_index(struct element *element, LLVMValueRef value,
                      uint64_t scale, bool has_no_sign) {
  if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind ||
      size_of(LLVMTypeOf(value)) > sizeof scale)
    return false;
  if (LLVMIsAConstantInt(value)) {
    element->offset =
        (int64_t)(element->offset + scale * LLVMConstIntGetSExtValue(value));
    return true;
  }
  if (extends_sign(value))
    return add_index(element, LLVMGetOperand(value, 0), scale,
                     LLVMIsAZExtInst(value));
  LLVMOpcode opcode =
      LLVMIsABinaryOperator(value) ? LLVMGetInstructionOpcode(value) : LLVMRet;
  has_no_sign = has_no_sign && opcode == LLVMAdd && LLVMGetNUW(value);
  if (opcode != LLVMRet &&
      (cannot_wrap(value) || has_no_sign ||
       (LLVMTypeOf(value) == ir.i64 && opcode != LLVMOr))) {
    LLVMValueRef left = LLVMGetOperand(value, 0);
    LLVMValueRef right = LLVMGetOperand(value, 1);
    if (opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMSub)
      return add_index(element, left, scale, has_no_sign) &&
             add_index(element, right, opcode == LLVMSub ? -scale : scale,
                       has_no_sign);
    if (opcode == LLVMShl && LLVMIsAConstantInt(right))
      return add_index(element, left, scale << constant_operand(value, 1) % 64,
                       false);
    if (opcode == LLVMMul && LLVMIsAConstantInt(right))
      return add_index(element, left, scale * LLVMConstIntGetSExtValue(right),
                       false);
  }
  if (element->count == MOST_INDICES)
    return false;
  element->indices[element->count++] = (struct index){value, scale};
  return true;
}

static struct element *element_of(LLVMValueRef access) {
  struct element *element = NEW(struct element);
  *element = (struct element){.access = access, .base = address_of(access)};
  while (LLVMIsAGetElementPtrInst(element->base)) {
    LLVMValueRef step = element->base;
    int64_t offset;
    if (constant_offset(step, &offset))
      element->offset = (int64_t)((uint64_t)element->offset + offset);
    else if (LLVMGetNumOperands(step) != 2)
      break;
    else if (!add_index(element, LLVMGetOperand(step, 1), index_scale(step, 1),
                        false))
      return NULL;
    element->base = LLVMGetOperand(step, 0);
  }
  return element;
}

/* The order of the indices does not count. */
static const void *row_number(struct map *numbers,
                              const struct element *element) {
  const char *terms[MOST_INDICES];
  for (unsigned i = 0; i < element->count; i++) {
    const char *term =
        text("%p*%" PRIx64, number_of(numbers, element->indices[i].value),
             element->indices[i].scale);
    unsigned place = i;
    for (; place && strcmp(terms[place - 1], term) > 0; place--)
      terms[place] = terms[place - 1];
    terms[place] = term;
  }
  const char *words = text("%p", number_of(numbers, element->base));
  for (unsigned i = 0; i < element->count; i++)
    words = text("%s+%s", words, terms[i]);
  return interned(words);
}

struct list rows_of(const struct flow *flow) {
  struct list rows = {0};
  struct map numbers = {0}, by_number = {0};
  struct list instructions = instructions_in(&flow->blocks);
  FOR_EACH (LLVMValueRef, access, instructions) {
    struct element *element =
        (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) &&
                is_plain_access(access) && !is_local(address_of(access))
            ? element_of(access)
            : NULL;
    if (!element)
      continue;
    const void *number = row_number(&numbers, element);
    struct list *row = map_get(&by_number, number);
    if (!row)
      map_put(&by_number, number, row = NEW(struct list));
    list_add(row, element);
    if (row->count == 2)
      list_add(&rows, row);
  }
  return rows;
}
