/* Tells when two differently written addresses are the same, such as a[i+1][j]
   in one iteration and a[i][j] in the next. */
#ifndef HEDDLE_POLICY_ALGEBRA_H
#define HEDDLE_POLICY_ALGEBRA_H

#include "policy/ir/ir.h"

enum { SMALL_LIMIT = 1 << 30 };

bool extends_sign(LLVMValueRef value);
bool cannot_wrap(LLVMValueRef value); /* as a signed number */

/* Empty when zeroed. */
struct algebra {
  struct map steady_loads; /* memory does not change between them */
  struct map small_values; /* from 0 to below SMALL_LIMIT */
  bool wraps_sums;         /* as if any narrow sum could wrap round */
  /* Takes integers of 32 bits or more to be exact, whatever their width. That
     suits subscripts, which would leave their arrays long before they wrapped.
   */
  bool ignores_wrapping;
  /* Takes a choice between one of these and a limit to be the former. */
  struct map unclamped;
  LLVMValueRef shifted;
  uint64_t shift;
  struct map polynomials, signed_values; /* by value */
  struct list atoms;                     /* their spellings */
  struct map atom_values;
};

enum { MOST_FACTORS = 5, MOST_TERMS = 48 };

struct term {
  uint32_t atoms[MOST_FACTORS]; /* numbered from 1, largest first; then 0 */
  uint64_t coefficient;
};

struct polynomial {
  bool is_too_large;
  unsigned count;
  struct term terms[MOST_TERMS];
};

const struct polynomial *polynomial_of(struct algebra *algebra,
                                       LLVMValueRef value);
struct polynomial difference_of(struct algebra *algebra, LLVMValueRef minuend,
                                LLVMValueRef subtrahend);
LLVMValueRef atom_value(const struct algebra *algebra, uint32_t number);

/* The atom that VALUE equals, or null. */
LLVMValueRef only_atom(struct algebra *algebra, LLVMValueRef value);

/* Values with the same spelling are equal, unless one is poison. */
const char *spelling_of(struct algebra *algebra, LLVMValueRef value);

/* Addresses in the same row differ by a constant. */
struct position {
  const char *row;
  int64_t offset;
  unsigned zero_bits; /* of the row's distance from the start of its array */
};

struct position position_of(struct algebra *algebra, LLVMValueRef address);
struct position distance_between(struct algebra *algebra, LLVMValueRef from,
                                 LLVMValueRef to);
bool is_same_row(struct position first, struct position second);
bool is_same_position(struct position first, struct position second);

/* From now on, reads everything as if VALUE were greater by SHIFT. The result
   is an estimate: what the algebra cannot look into stays as it was. */
void shift_value(struct algebra *algebra, LLVMValueRef value, uint64_t shift);

#endif
