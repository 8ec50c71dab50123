/* Each result is the hardware's estimate, refined by Newton's method and
   corrected by its remainder. The rounding of the hardest cases depends on
   every bit on the way, so each step must compute just what it does in sqrt.rn,
   rcp.rn and div.rn. */
#include "policy/optimise/newton.h"

#include <string.h>

/* Within these bounds no step underflows or overflows. They serve for a double
   too, whose high word is read as a float. */
#define LEAST_RADICAND 0x1p-100
#define GREATEST_RADICAND 0x1p120
#define LEAST_OPERAND 0x1p-60
#define GREATEST_OPERAND 0x1p60

/* The hardware estimates only a double's high word. The low one is 1 for a
   quotient, and else the operand's high word plus one of these. */
enum { ROOT_OFFSET = -0x3500000, RECIPROCAL_OFFSET = 0x300402 };

bool is_double(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMDoubleTypeKind;
}

static LLVMValueRef real_like(LLVMValueRef model, double value) {
  return LLVMConstReal(LLVMTypeOf(model), value);
}

static LLVMValueRef build_high_word(LLVMValueRef x) {
  return build_bits_as(
      LLVMBuildLShr(ir.builder, build_bits_as(x, ir.i64), int64(32), ""),
      ir.i32);
}

static LLVMValueRef build_leading_float(LLVMValueRef x) {
  /* After an operand that was not ordinary, X may be poison. */
  if (!LLVMIsAConstantFP(x))
    x = LLVMBuildFreeze(ir.builder, x, "");
  return is_double(x) ? build_bits_as(build_high_word(x),
                                      LLVMFloatTypeInContext(ir.context))
                      : x;
}

static LLVMValueRef build_is_between(LLVMValueRef x, double least,
                                     double greatest) {
  LLVMValueRef is_above =
      LLVMBuildFCmp(ir.builder, LLVMRealOGE, x, real_like(x, least), "");
  return LLVMBuildAnd(
      ir.builder, is_above,
      LLVMBuildFCmp(ir.builder, LLVMRealOLE, x, real_like(x, greatest), ""),
      "");
}

LLVMValueRef build_is_ordinary_radicand(LLVMValueRef x) {
  return build_is_between(build_leading_float(x), LEAST_RADICAND,
                          GREATEST_RADICAND);
}

LLVMValueRef build_is_ordinary_operand(LLVMValueRef x) {
  x = build_leading_float(x);
  return build_is_between(build_intrinsic("llvm.fabs", LLVMTypeOf(x), &x, 1),
                          LEAST_OPERAND, GREATEST_OPERAND);
}

static LLVMValueRef build_product(LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildFMul(ir.builder, a, b, "");
}

/* A * B + C, rounded once. */
static LLVMValueRef build_fma(LLVMValueRef a, LLVMValueRef b, LLVMValueRef c) {
  return build_intrinsic("llvm.fma", LLVMTypeOf(a), (LLVMValueRef[]){a, b, c},
                         3);
}

/* WHOLE - A * B, likewise. */
static LLVMValueRef build_rest(LLVMValueRef whole, LLVMValueRef a,
                               LLVMValueRef b) {
  return build_fma(LLVMBuildFNeg(ir.builder, a, ""), b, whole);
}

static LLVMValueRef build_estimate(const char *operation, LLVMValueRef x) {
  return build_intrinsic(
      text("llvm.nvvm.%s.approx.ftz.%c", operation, is_double(x) ? 'd' : 'f'),
      NULL, &x, 1);
}

static LLVMValueRef with_low_word(LLVMValueRef estimate, LLVMValueRef word) {
  LLVMValueRef high = LLVMBuildAnd(ir.builder, build_bits_as(estimate, ir.i64),
                                   int64(~(uint64_t)UINT32_MAX), "");
  return build_bits_as(
      LLVMBuildOr(ir.builder, high, build_bits_as(word, ir.i64), ""),
      LLVMTypeOf(estimate));
}

static LLVMValueRef build_low_word(LLVMValueRef x, int offset) {
  return LLVMBuildAdd(ir.builder, build_high_word(x), int32(offset), "");
}

LLVMValueRef build_root(LLVMValueRef x) {
  LLVMValueRef inverse = build_estimate("rsqrt", x);
  LLVMValueRef half = real_like(x, 0.5);
  if (is_double(x)) {
    inverse = with_low_word(inverse, build_low_word(x, ROOT_OFFSET));
    LLVMValueRef error =
        build_rest(real_like(x, 1), x, build_product(inverse, inverse));
    LLVMValueRef series = build_fma(error, real_like(x, 0.375), half);
    inverse = build_fma(series, build_product(inverse, error), inverse);
  }
  LLVMValueRef root = build_product(x, inverse);
  LLVMValueRef slope = build_product(inverse, half);
  return build_fma(build_rest(x, root, root), slope, root);
}

LLVMValueRef build_quotient(LLVMValueRef dividend, LLVMValueRef divisor) {
  LLVMValueRef one = real_like(divisor, 1);
  LLVMValueRef inverse = build_estimate("rcp", divisor);
  if (is_double(divisor)) {
    inverse = with_low_word(
        inverse, dividend == one ? build_low_word(divisor, RECIPROCAL_OFFSET)
                                 : int32(1));
    LLVMValueRef error = build_rest(one, divisor, inverse);
    inverse = build_fma(inverse, build_fma(error, error, error), inverse);
  }
  inverse = build_fma(inverse, build_rest(one, divisor, inverse), inverse);
  if (dividend == one)
    return inverse;
  LLVMValueRef guess = build_product(dividend, inverse);
  return build_fma(inverse, build_rest(dividend, divisor, guess), guess);
}
