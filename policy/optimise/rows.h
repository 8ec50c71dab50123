/* The accesses of a finished kernel, grouped into rows: those whose addresses
   differ only by a constant, such as a[j * n + i - 1] and a[j * n + i + 1]. */
#ifndef HEDDLE_POLICY_ROWS_H
#define HEDDLE_POLICY_ROWS_H

#include "policy/analyse/flow.h"

enum { MOST_INDICES = 6 };

/* A plain load or store, at BASE + the scaled INDICES + OFFSET. An index that
   is narrow is extended with its sign. */
struct element {
  LLVMValueRef access, base;
  struct index {
    LLVMValueRef value;
    uint64_t scale;
  } indices[MOST_INDICES];
  unsigned count;
  int64_t offset;
};

/* Lists of two elements or more, each in the order of FLOW's blocks. Within a
   row, the bases and indices are computed alike, but may be computed apart. */
struct list rows_of(const struct flow *flow);

/* Whether rows_of looks into VALUE to see how it is computed. */
bool is_address_arithmetic(LLVMValueRef value);

static inline LLVMBasicBlockRef block_of(const struct element *element) {
  return LLVMGetInstructionParent(element->access);
}

#endif
