/* long double and __float128 are bits, which runtime/c/wide-reals.c computes
   with. */
#include "plugin/emit/internal.h"

namespace emit {

static const real_format *format_of(tree type) {
  return REAL_MODE_FORMAT(TYPE_MODE(type));
}

bool is_wide_real(tree type) {
  return SCALAR_FLOAT_TYPE_P(type) &&
         (format_of(type) == &ieee_extended_intel_128_format ||
          format_of(type) == &ieee_quad_format);
}

static tree bits_type(tree type) {
  return build_nonstandard_integer_type(size_of(type) * BITS_PER_UNIT, true);
}

static tree all_bits() { return bits_type(long_double_type_node); }

static value bits_of(const value &real) {
  return convert(all_bits(), reinterpret(bits_type(real.type), real));
}

static value real_from(tree type, const value &bits) {
  return reinterpret(type, convert(bits_type(type), bits));
}

static value precision_of(tree type) {
  return integer(integer_type_node, format_of(type)->p);
}

value wide_unary(tree_code code, const value &operand) {
  tree sign = wide_int_to_tree(
      all_bits(), wi::set_bit_in_zero(format_of(operand.type)->signbit_rw,
                                      TYPE_PRECISION(all_bits())));
  value bits = bits_of(operand);
  if (code == ABS_EXPR)
    bits = binary(BIT_IOR_EXPR, all_bits(), bits, constant(sign));
  return real_from(operand.type,
                   binary(BIT_XOR_EXPR, all_bits(), bits, constant(sign)));
}

static value operate(tree result, const char *name, const value &left,
                     const value &right) {
  return call_library(result, name,
                      {bits_of(left), bits_of(right), precision_of(left.type)});
}

string wide_compare(tree_code code, const value &left, const value &right) {
  return compare_lanes(code,
                       operate(float_type_node, "__wide_compare", left, right),
                       zero(float_type_node));
}

value wide_binary(tree_code code, const value &left, const value &right) {
  switch (code) {
  case PLUS_EXPR:
    return operate(left.type, "__wide_add", left, right);
  case MINUS_EXPR:
    return wide_binary(PLUS_EXPR, left, wide_unary(NEGATE_EXPR, right));
  case MULT_EXPR:
    return operate(left.type, "__wide_multiply", left, right);
  case RDIV_EXPR:
    return operate(left.type, "__wide_divide", left, right);
  case MIN_EXPR:
    return choose(compare(LT_EXPR, left, right), left, right);
  case MAX_EXPR:
    return choose(compare(GT_EXPR, left, right), left, right);
  default:
    return unsupported(join("operator ", get_tree_code_name(code)), left.type);
  }
}

value wide_convert(tree type, const value &operand) {
  tree from = operand.type;
  if (is_integer(from))
    return call_library(type, "__wide_from_integer",
                        {convert(all_bits(), operand),
                         integer(integer_type_node, !TYPE_UNSIGNED(from)),
                         precision_of(type)});
  if (is_integer(type))
    return convert(type, call_library(all_bits(), "__wide_to_integer",
                                      {bits_of(operand), precision_of(from)}));
  if (!SCALAR_FLOAT_TYPE_P(type) || !SCALAR_FLOAT_TYPE_P(from))
    return unsupported("a real number used as a pointer", type);
  return real_from(type, call_library(all_bits(), "__wide_convert",
                                      {bits_of(operand), precision_of(from),
                                       precision_of(type)}));
}

} // namespace emit
