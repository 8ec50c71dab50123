/* Complex arithmetic, by the method that GCC's flags choose. */
#include "plugin/emit/internal.h"

namespace emit {

/* The values of flag_complex_method. */
enum { LIMITED_RANGE, FORTRAN_RULES, C_RULES };

static value add(const value &a, const value &b) {
  return binary(PLUS_EXPR, a.type, a, b);
}

static value subtract(const value &a, const value &b) {
  return binary(MINUS_EXPR, a.type, a, b);
}

static value multiply(const value &a, const value &b) {
  return binary(MULT_EXPR, a.type, a, b);
}

static value divide(const value &a, const value &b) {
  return binary(is_integer(a.type) ? TRUNC_DIV_EXPR : RDIV_EXPR, a.type, a, b);
}

/* x * y, then a * b, then their sum or difference: C++ leaves the order of
   arguments open, and the text must not depend on it. */
static value two_products(tree_code code, const value &x, const value &y,
                          const value &a, const value &b) {
  value first = multiply(x, y);
  return binary(code, x.type, first, multiply(a, b));
}

value make_complex(tree type, const value &real, const value &imaginary) {
  return from_lanes(type, {real, imaginary});
}

value complex_unary(tree_code code, const value &operand) {
  tree part = TREE_TYPE(operand.type);
  value real = lane(operand, 0), imaginary = lane(operand, 1);
  if (code == NEGATE_EXPR)
    real = unary(NEGATE_EXPR, part, real);
  else if (code != CONJ_EXPR)
    return unsupported(join("complex ", get_tree_code_name(code)),
                       operand.type);
  return make_complex(operand.type, real, unary(NEGATE_EXPR, part, imaginary));
}

namespace {

/* The operands a + bi and c + di. */
struct parts {
  tree type;
  value a, b, c, d;
};

} // namespace

static parts split(const value &left, const value &right) {
  return {left.type, lane(left, 0), lane(left, 1), lane(right, 0),
          lane(right, 1)};
}

static bool follows_c_rules(const parts &z) {
  return flag_complex_method == C_RULES && !is_integer(z.a.type);
}

/* libgcc's routines, which recover infinities. */
static value by_library(const char *operation, const parts &z) {

  tree part = is_double(z.a.type) ? double_type_node : float_type_node;
  return convert(
      z.type,
      call_library(build_complex_type(part),
                   join("__", operation, is_double(z.a.type) ? "dc3" : "sc3"),
                   {convert(part, z.a), convert(part, z.b), convert(part, z.c),
                    convert(part, z.d)}));
}

static value product(const parts &z) {
  value real = two_products(MINUS_EXPR, z.a, z.c, z.b, z.d);
  value imaginary = two_products(PLUS_EXPR, z.a, z.d, z.b, z.c);
  value plain = make_complex(z.type, real, imaginary);
  if (!follows_c_rules(z) || flag_finite_math_only)
    return plain;
  place result = temporary(z.type);
  store(result, plain);
  value is_nan = compare(UNORDERED_EXPR, real, imaginary);
  string after = begin_if(intrinsic(boolean_type_node, "expect",
                                    {is_nan, zero(boolean_type_node)}));
  store(result, by_library("mul", z));
  end_if(after);
  return load(result, z.type);
}

static value divided_parts(tree type, const value &real, const value &imaginary,
                           const value &divisor) {
  return from_lanes(type, {divide(real, divisor), divide(imaginary, divisor)});
}

static value plain_quotient(const parts &z) {
  value norm = two_products(PLUS_EXPR, z.c, z.c, z.d, z.d);
  value real = two_products(PLUS_EXPR, z.a, z.c, z.b, z.d);
  value imaginary = two_products(MINUS_EXPR, z.b, z.c, z.a, z.d);
  return divided_parts(z.type, real, imaginary, norm);
}

/* Smith's method: scales by the divisor's larger part, to avoid overflow. */
static value scaled_quotient(const parts &z) {
  tree part = z.a.type;
  value size_of_c = unary(ABS_EXPR, part, z.c);
  value swaps = compare(LT_EXPR, size_of_c, unary(ABS_EXPR, part, z.d));
  value large = choose(swaps, z.d, z.c), small = choose(swaps, z.c, z.d);
  value x = choose(swaps, z.b, z.a), y = choose(swaps, z.a, z.b);
  value ratio = divide(small, large);
  value divisor = add(multiply(small, ratio), large);
  value real = add(multiply(y, ratio), x);
  value if_swapped = subtract(multiply(x, ratio), y);
  value imaginary = choose(swaps, if_swapped, subtract(y, multiply(x, ratio)));
  return divided_parts(z.type, real, imaginary, divisor);
}

value complex_binary(tree_code code, const value &left, const value &right) {
  parts z = split(left, right);
  switch (code) {
  case PLUS_EXPR:
    return from_lanes(z.type, {add(z.a, z.c), add(z.b, z.d)});
  case MINUS_EXPR:
    return from_lanes(z.type, {subtract(z.a, z.c), subtract(z.b, z.d)});
  case MULT_EXPR:
    return product(z);
  case RDIV_EXPR:
  case TRUNC_DIV_EXPR:
    if (follows_c_rules(z))
      return by_library("div", z);
    return flag_complex_method == LIMITED_RANGE ? plain_quotient(z)
                                                : scaled_quotient(z);
  default:
    return unsupported(join("complex ", get_tree_code_name(code)), z.type);
  }
}

value complex_compare(tree_code code, const value &left, const value &right) {
  parts z = split(left, right);
  value reals = compare(code, z.a, z.c);
  return binary(code == EQ_EXPR ? BIT_AND_EXPR : BIT_IOR_EXPR,
                boolean_type_node, reals, compare(code, z.b, z.d));
}

} // namespace emit
