/* Tells when two differently written addresses are the same, such as a[i+1][j]
   in one iteration and a[i][j] in the next. */
#ifndef HEDDLE_POLICY_ALGEBRA_H
#define HEDDLE_POLICY_ALGEBRA_H

#include "policy/ir/ir.h"

/* Empty when zeroed. */
struct algebra {
  struct map steady_loads; /* memory does not change between them */
  struct map polynomials;  /* by value */
  struct list atoms;       /* their spellings */
};

/* Values with the same spelling are equal. */
const char *spelling_of(struct algebra *algebra, LLVMValueRef value);

#endif
