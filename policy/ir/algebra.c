/* Integers wrap round, so sums and products can be multiplied out exactly. The
   result of any other operation is an atom, named after its operands.

   An index of 32 bits is extended before it is added to a pointer. That can be
   multiplied out too, where the program promises that the index does not wrap
   round. LLVM loses some of those promises, so equal addresses may be equal in
   only one of the two readings. */
#include "policy/ir/algebra.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SMALL "small " /* in the name of an atom */

static int compare_terms(const void *a, const void *b) {
  return memcmp(a, b, sizeof((struct term *)NULL)->atoms);
}

static void add_term(struct polynomial *sum, struct term term) {
  for (unsigned i = 0; i < sum->count; i++)
    if (compare_terms(&sum->terms[i], &term) == 0) {
      sum->terms[i].coefficient += term.coefficient;
      return;
    }
  if (sum->count == MOST_TERMS)
    sum->is_too_large = true;
  else
    sum->terms[sum->count++] = term;
}

/* SUM += FACTOR * ADDEND */
static void add_multiple(struct polynomial *sum, struct term factor,
                         const struct polynomial *addend) {
  for (unsigned i = 0; i < addend->count; i++) {
    struct term product = {.coefficient = factor.coefficient *
                                          addend->terms[i].coefficient};
    uint32_t a[MOST_FACTORS + 1] = {0};
    uint32_t b[MOST_FACTORS + 1] = {0};
    memcpy(a, factor.atoms, sizeof factor.atoms);
    memcpy(b, addend->terms[i].atoms, sizeof factor.atoms);
    unsigned from_a = 0;
    unsigned from_b = 0;
    for (unsigned k = 0; k < MOST_FACTORS; k++)
      product.atoms[k] = a[from_a] > b[from_b] ? a[from_a++] : b[from_b++];
    sum->is_too_large |= a[from_a] || b[from_b];
    add_term(sum, product);
  }
}

static struct term constant(uint64_t value) {
  return (struct term){.coefficient = value};
}

/* 0 for a type that is no ring of up to 64 bits. */
static unsigned bits_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
    return type == ir.pointer ? 64 : 0;
  return LLVMGetIntTypeWidth(type) <= 64 ? LLVMGetIntTypeWidth(type) : 0;
}

static const struct polynomial *operand(struct algebra *algebra,
                                        LLVMValueRef value, unsigned index) {
  return polynomial_of(algebra, LLVMGetOperand(value, index));
}

static uint32_t atom_named(struct algebra *algebra, const char *name) {
  FOR_EACH (char *, known, algebra->atoms)
    if (strcmp(known, name) == 0)
      return known_index + 1;
  list_add(&algebra->atoms, name);
  return algebra->atoms.count;
}

/* SUM's terms that are not constant, with their coefficients moved up by SHIFT
   bits. ZEROS is given the low bits that are then 0 in all of them. */
static const char *spell_variables(const struct polynomial *sum, unsigned shift,
                                   unsigned *zeros) {
  const char *spelling = "";
  uint64_t all = 0;
  for (unsigned i = 0; i < sum->count; i++) {
    const struct term *term = &sum->terms[i];
    uint64_t coefficient = term->coefficient << shift;
    if (!coefficient || !term->atoms[0])
      continue;
    all |= coefficient;
    spelling = text("%s %" PRIx64, spelling, coefficient);
    for (unsigned k = 0; k < MOST_FACTORS && term->atoms[k]; k++)
      spelling = text("%s*%u", spelling, term->atoms[k]);
  }
  *zeros = all ? __builtin_ctzll(all) : 63;
  return spelling;
}

static uint64_t constant_of(const struct polynomial *sum) {
  return sum->count && !sum->terms[0].atoms[0] ? sum->terms[0].coefficient : 0;
}

/* The atom of a small value, if NUMBER << UP holds just that and a small
   constant, in its upper half. Else 0. */
static uint32_t small_atom_in(const struct algebra *algebra,
                              const struct polynomial *number, unsigned up) {
  uint32_t atom = 0;
  for (unsigned i = 0; i < number->count; i++) {
    const struct term *term = &number->terms[i];
    int64_t coefficient = (int64_t)(term->coefficient << up);
    if (!coefficient)
      continue;
    if (term->atoms[0]
            ? atom || term->atoms[1] || coefficient != (int64_t)1 << 32
            : (uint32_t)coefficient || llabs(coefficient >> 32) > SMALL_LIMIT)
      return 0;
    atom |= term->atoms[0];
  }
  return atom && starts_with(algebra->atoms.items[atom - 1], SMALL) ? atom : 0;
}

/* Adds to SUM the 64 bits of NUMBER << UP, shifted down again by DOWN, if that
   drops only zeros. In 4 * i + 1 nothing carries, so the 1 stays outside the
   atom, and so does the 4. */
static bool add_shifted(struct algebra *algebra, struct polynomial *sum,
                        const struct polynomial *number, unsigned up,
                        unsigned down, bool is_signed) {
  if (up >= 64)
    bug("a shifted value is no integer");
  unsigned zeros;
  const char *variables = spell_variables(number, up, &zeros);
  if (zeros < down)
    return false;
  uint64_t addend = constant_of(number) << up;
  uint32_t atom = small_atom_in(algebra, number, up);
  if (atom && !algebra->wraps_sums && (is_signed || (int64_t)addend >= 0)) {
    add_term(sum, (struct term){{atom}, (uint64_t)1 << (32 - down)});
    add_term(sum, constant((int64_t)addend >> down));
    return true;
  }
  atom = atom_named(
      algebra, text("%d%s + %" PRIx64, is_signed, variables, addend >> zeros));
  add_term(sum, (struct term){{atom}, (uint64_t)1 << (zeros - down)});
  add_term(sum, constant((addend & (((uint64_t)1 << zeros) - 1)) >> down));
  return true;
}

/* For a sum, a difference or a product, whose operands READ expands. */
static bool
expand_ring(struct algebra *algebra, LLVMValueRef value, struct polynomial *sum,
            const struct polynomial *(*read)(struct algebra *, LLVMValueRef)) {
  if (!LLVMIsABinaryOperator(value))
    return false;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  LLVMValueRef left = LLVMGetOperand(value, 0);
  LLVMValueRef right = LLVMGetOperand(value, 1);
  if (opcode == LLVMAdd || opcode == LLVMSub ||
      (opcode == LLVMOr && LLVMGetIsDisjoint(value))) {
    add_multiple(sum, constant(1), read(algebra, left));
    add_multiple(sum, constant(opcode == LLVMSub ? -1 : 1),
                 read(algebra, right));
  } else if (opcode == LLVMMul) {
    const struct polynomial *factors = read(algebra, left);
    for (unsigned i = 0; i < factors->count; i++)
      add_multiple(sum, factors->terms[i], read(algebra, right));
  } else if (opcode == LLVMShl && LLVMIsAConstantInt(right)) {
    add_multiple(sum, constant((uint64_t)1 << constant_operand(value, 1) % 64),
                 read(algebra, left));
  } else {
    return false;
  }
  return true;
}

bool extends_sign(LLVMValueRef value) {
  return LLVMIsASExtInst(value) ||
         (LLVMIsAZExtInst(value) && LLVMGetNNeg(value));
}

bool cannot_wrap(LLVMValueRef value) {
  LLVMOpcode opcode =
      LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMRet;
  return opcode == LLVMOr
             ? LLVMGetIsDisjoint(value)
             : (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
                opcode == LLVMShl || opcode == LLVMTrunc) &&
                   LLVMGetNSW(value);
}

/* VALUE, extended to 64 bits with its sign. */
static const struct polynomial *signed_value(struct algebra *algebra,
                                             LLVMValueRef value) {
  unsigned up = 64 - bits_of(value);
  if (!up)
    return polynomial_of(algebra, value);
  bool is_exact = !algebra->wraps_sums && cannot_wrap(value);
  if (extends_sign(value) || (is_exact && LLVMIsATruncInst(value) &&
                              bits_of(LLVMGetOperand(value, 0))))
    return signed_value(algebra, LLVMGetOperand(value, 0));
  struct polynomial *sum = map_get(&algebra->signed_values, value);
  if (sum)
    return sum;
  sum = NEW(struct polynomial);
  if (LLVMIsAConstantInt(value)) {
    add_term(sum, constant(LLVMConstIntGetSExtValue(value)));
  } else if (!is_exact || !expand_ring(algebra, value, sum, signed_value) ||
             sum->is_too_large) {
    *sum = (struct polynomial){0};
    add_shifted(algebra, sum, polynomial_of(algebra, value), up, up, true);
  }
  map_put(&algebra->signed_values, value, sum);
  return sum;
}

static bool expand_element(struct algebra *algebra, LLVMValueRef value,
                           struct polynomial *sum) {
  int64_t offset;
  add_multiple(sum, constant(1), operand(algebra, value, 0));
  if (constant_offset(value, &offset)) {
    add_term(sum, constant(offset));
    return true;
  }
  if (LLVMGetNumOperands(value) != 2 || bits_of(LLVMGetOperand(value, 1)) != 64)
    return false;
  add_multiple(sum, constant(index_scale(value, 1)),
               operand(algebra, value, 1));
  return true;
}

/* LLVM also spells a change of width as a mask, or as a shift up and down. */
static bool expand_conversion(struct algebra *algebra, LLVMValueRef value,
                              struct polynomial *sum) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  LLVMValueRef right = LLVMIsABinaryOperator(value)
                           ? LLVMIsAConstantInt(LLVMGetOperand(value, 1))
                           : NULL;
  uint64_t amount = right ? LLVMConstIntGetZExtValue(right) : 0;
  bool is_shift = (opcode == LLVMAShr || opcode == LLVMLShr) && right &&
                  amount <= 32 && bits_of(value) == 64 && LLVMGetExact(value);
  /* A mask lacks the low bits that are known to be zero. */
  bool is_mask = opcode == LLVMAnd && (amount | (amount - 1)) == UINT32_MAX;
  if (!is_shift && !is_mask && opcode != LLVMSExt && opcode != LLVMZExt &&
      opcode != LLVMTrunc)
    return false;
  /* A slot may have any bits above those of its value. */
  LLVMValueRef source = LLVMGetOperand(value, 0);
  if (bits_of(source) < 32 || LLVMIsAPtrToIntInst(source))
    return false;
  *sum = *polynomial_of(algebra, source);
  for (unsigned i = 0; is_mask && i < sum->count; i++)
    if (sum->terms[i].coefficient & ~amount & UINT32_MAX)
      return false;
  for (unsigned i = 0; is_shift && i < sum->count; i++) {
    int64_t coefficient = (int64_t)sum->terms[i].coefficient;
    if (coefficient % ((int64_t)1 << amount))
      return false;
    sum->terms[i].coefficient = coefficient / ((int64_t)1 << amount);
  }
  return true;
}

static bool expand_clamp(struct algebra *algebra, LLVMValueRef value,
                         struct polynomial *sum) {
  if (!map_get(&algebra->unclamped, value))
    return false;
  if (is_call_to_family(value, "llvm.usub.sat.")) {
    *sum = difference_of(algebra, LLVMGetOperand(value, 0),
                         LLVMGetOperand(value, 1));
    return true;
  }
  if (!is_integer_extreme(value) && !LLVMIsASelectInst(value))
    return false;
  unsigned first = LLVMIsASelectInst(value) != NULL;
  bool takes_first = map_get(&algebra->unclamped, LLVMGetOperand(value, first));
  if (takes_first ==
      (map_get(&algebra->unclamped, LLVMGetOperand(value, first + 1)) != NULL))
    return false;
  *sum = *operand(algebra, value, first + !takes_first);
  return true;
}

static bool expand(struct algebra *algebra, LLVMValueRef value,
                   struct polynomial *sum) {
  if (LLVMIsAConstantInt(value)) {
    add_term(sum, constant(LLVMConstIntGetSExtValue(value)));
    return true;
  }
  if (LLVMIsAGetElementPtrInst(value))
    return expand_element(algebra, value, sum);
  if (!LLVMIsACastInst(value) && !LLVMIsABinaryOperator(value))
    return expand_clamp(algebra, value, sum);
  if (algebra->ignores_wrapping)
    return bits_of(value) >= 32 &&
           (expand_ring(algebra, value, sum, polynomial_of) ||
            expand_conversion(algebra, value, sum));
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  LLVMValueRef source = LLVMGetOperand(value, 0);
  unsigned up = 64 - bits_of(source);
  if (up == 64)
    return false;
  if (opcode == LLVMTrunc || extends_sign(value)) {
    add_multiple(sum, constant(1),
                 opcode == LLVMTrunc ? polynomial_of(algebra, source)
                                     : signed_value(algebra, source));
    return true;
  }
  if (opcode == LLVMZExt)
    return add_shifted(algebra, sum, polynomial_of(algebra, source), up, up,
                       false);
  /* A shift up and down again is how LLVM spells a narrow integer. */
  if ((opcode == LLVMAShr || opcode == LLVMLShr) && !up &&
      LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
    return add_shifted(algebra, sum, polynomial_of(algebra, source), 0,
                       constant_operand(value, 1) % 64, opcode == LLVMAShr);
  return expand_ring(algebra, value, sum, polynomial_of);
}

/* The addresses serve only to tell values apart; they reach no output. */
static uint32_t atom_for(struct algebra *algebra, LLVMValueRef value) {
  bool is_pure =
      LLVMIsACastInst(value) || LLVMIsABinaryOperator(value) ||
      LLVMIsAICmpInst(value) || LLVMIsASelectInst(value) ||
      (LLVMIsAIntrinsicInst(value) && is_speculatable(value) &&
       !may_read(value) && LLVMGetNumArgOperands(value)) ||
      (LLVMIsALoadInst(value) && map_get(&algebra->steady_loads, value));
  if (!is_pure)
    return atom_named(algebra,
                      text("%s%p",
                           map_get(&algebra->small_values, value) ? SMALL : "",
                           (void *)value));
  char *name = text("%d %d %p", LLVMGetInstructionOpcode(value),
                    LLVMIsAICmpInst(value) ? LLVMGetICmpPredicate(value) : 0,
                    (void *)LLVMTypeOf(value));
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    name = text("%s(%s)", name, spelling_of(algebra, LLVMGetOperand(value, i)));
  return atom_named(algebra, name);
}

LLVMValueRef atom_value(const struct algebra *algebra, uint32_t number) {
  return map_get(&algebra->atom_values, algebra->atoms.items[number - 1]);
}

const struct polynomial *polynomial_of(struct algebra *algebra,
                                       LLVMValueRef value) {
  struct polynomial *sum = map_get(&algebra->polynomials, value);
  if (sum)
    return sum;
  sum = NEW(struct polynomial);
  if (!bits_of(value) || !expand(algebra, value, sum) || sum->is_too_large) {
    uint32_t atom = atom_for(algebra, value);
    *sum = (struct polynomial){.count = 1, .terms = {{{atom}, 1}}};
    if (!atom_value(algebra, atom))
      map_put(&algebra->atom_values, algebra->atoms.items[atom - 1], value);
  }
  if (value == algebra->shifted)
    add_term(sum, constant(algebra->shift));
  qsort(sum->terms, sum->count, sizeof *sum->terms, compare_terms);
  map_put(&algebra->polynomials, value, sum);
  return sum;
}

struct polynomial difference_of(struct algebra *algebra, LLVMValueRef minuend,
                                LLVMValueRef subtrahend) {
  struct polynomial difference = *polynomial_of(algebra, minuend);
  add_multiple(&difference, constant(-1), polynomial_of(algebra, subtrahend));
  return difference;
}

LLVMValueRef only_atom(struct algebra *algebra, LLVMValueRef value) {
  const struct polynomial *sum = polynomial_of(algebra, value);
  LLVMValueRef found = NULL;
  for (unsigned i = 0; i < sum->count; i++) {
    const struct term *term = &sum->terms[i];
    if (!term->coefficient)
      continue;
    if (found || term->coefficient != 1 || !term->atoms[0] || term->atoms[1])
      return NULL;
    found = atom_value(algebra, term->atoms[0]);
  }
  return found;
}

const char *spelling_of(struct algebra *algebra, LLVMValueRef value) {
  const struct polynomial *sum = polynomial_of(algebra, value);
  unsigned up = (64 - bits_of(value)) % 64, zeros;
  return text("%u:%s + %" PRIx64, bits_of(value),
              spell_variables(sum, up, &zeros), constant_of(sum) << up);
}

struct position position_of(struct algebra *algebra, LLVMValueRef address) {
  struct polynomial sum = *polynomial_of(algebra, address);
  unsigned zeros;
  struct position position = {.row = spell_variables(&sum, 0, &zeros),
                              .offset = (int64_t)constant_of(&sum)};
  add_multiple(&sum, constant(-1),
               polynomial_of(algebra, underlying_object(address)));
  spell_variables(&sum, 0, &position.zero_bits);
  return position;
}

struct position distance_between(struct algebra *algebra, LLVMValueRef from,
                                 LLVMValueRef to) {
  struct polynomial sum = *polynomial_of(algebra, to);
  add_multiple(&sum, constant(-1), polynomial_of(algebra, from));
  qsort(sum.terms, sum.count, sizeof *sum.terms, compare_terms);
  struct position distance = {.offset = (int64_t)constant_of(&sum)};
  distance.row = sum.is_too_large
                     ? text("%p - %p", (void *)to, (void *)from)
                     : spell_variables(&sum, 0, &distance.zero_bits);
  return distance;
}

bool is_same_row(struct position first, struct position second) {
  return strcmp(first.row, second.row) == 0;
}

bool is_same_position(struct position first, struct position second) {
  return first.offset == second.offset && is_same_row(first, second);
}

void shift_value(struct algebra *algebra, LLVMValueRef value, uint64_t shift) {
  algebra->shifted = value;
  algebra->shift = shift;
  algebra->polynomials = algebra->signed_values = (struct map){0};
}
