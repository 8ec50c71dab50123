/* Arithmetic and comparisons on scalars and vectors. */
#include "plugin/emit/internal.h"

namespace emit {

/* Empty, or ending in a space. */
string math_flags() {
  return join(flag_fp_contract_mode == FP_CONTRACT_FAST ? "contract " : "",
              flag_finite_math_only ? "nnan ninf " : "",
              flag_signed_zeros ? "" : "nsz ",
              flag_reciprocal_math ? "arcp " : "",
              flag_associative_math ? "reassoc " : "",
              flag_unsafe_math_optimizations ? "afn " : "");
}

static bool is_real(tree type) { return is_device_real(scalar_type(type)); }

static bool is_unsigned(tree type) {
  return is_pointer(type) || TYPE_UNSIGNED(scalar_type(type));
}

static bool cannot_overflow(tree type) {
  return ANY_INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_UNDEFINED(type);
}

/* LLVM's parser declares an intrinsic, and finds its overload. */
value intrinsic(tree type, const string &name,
                const std::vector<value> &arguments) {

  return {type, compute("call ", is_real(type) ? math_flags() : "",
                        register_type(type), " @llvm.", name, "(",
                        comma_list(arguments), ")")};
}

static value apply(const string &opcode, const value &left,
                   const value &right) {
  return {left.type, compute(opcode, left, ", ", right.text)};
}

static value unknown_operator(tree_code code, tree type) {
  return unsupported(join("operator ", get_tree_code_name(code)), type);
}

static value select_lanes(const string &condition, const value &yes,
                          const value &no) {
  return {yes.type, compute("select ", shaped_like(yes.type, "i1"), " ",
                            condition, ", ", yes, ", ", no)};
}

value choose(const value &condition, const value &yes, const value &no) {
  string holds = compare_lanes(NE_EXPR, condition, zero(condition.type));
  return {yes.type, compute("select ", shaped_like(condition.type, "i1"), " ",
                            holds, ", ", yes, ", ", convert(yes.type, no))};
}

static value real_unary(tree_code code, const value &operand) {
  tree type = operand.type;
  switch (code) {
  case NEGATE_EXPR:
    return {type, compute("fneg ", math_flags(), operand)};
  case ABS_EXPR:
    return intrinsic(type, "fabs", {operand});
  default:
    return unknown_operator(code, type);
  }
}

static value integer_unary(tree_code code, tree type, const value &operand) {
  switch (code) {
  case NEGATE_EXPR:
    return binary(MINUS_EXPR, type, zero(type), operand);
  case BIT_NOT_EXPR:
    return binary(BIT_XOR_EXPR, type, operand, integer(type, -1));
  case ABS_EXPR:
  case ABSU_EXPR:
    if (is_unsigned(operand.type))
      return convert(type, operand);
    return intrinsic(
        type, "abs",
        {operand, integer(boolean_type_node, cannot_overflow(type))});
  default:
    return unknown_operator(code, type);
  }
}

static value parenthesised(const value &operand) {
  if (!flag_associative_math || !is_real(operand.type))
    return operand;
  return intrinsic(operand.type, "arithmetic.fence", {operand});
}

value unary(tree_code code, tree type, const value &operand) {
  if (CONVERT_EXPR_CODE_P(code) || code == FLOAT_EXPR || code == FIX_TRUNC_EXPR)
    return convert(type, operand);
  if (code == PAREN_EXPR)
    return parenthesised(operand);
  if (code == VEC_DUPLICATE_EXPR)
    return splat(type, operand);
  if (const char *missing = missing_arithmetic(type))
    return unsupported(missing, type);
  if (TREE_CODE(type) == COMPLEX_TYPE)
    return complex_unary(code, operand);
  if (is_wide_real(type))
    return wide_unary(code, operand);
  return is_real(type) ? real_unary(code, operand)
                       : integer_unary(code, type, operand);
}

static value real_binary(tree_code code, const value &left,
                         const value &right) {
  switch (code) {
  case PLUS_EXPR:
    return apply("fadd " + math_flags(), left, right);
  case MINUS_EXPR:
    return apply("fsub " + math_flags(), left, right);
  case MULT_EXPR:
    return apply("fmul " + math_flags(), left, right);
  case RDIV_EXPR:
    return apply("fdiv " + math_flags(), left, right);
  case MIN_EXPR:
    return intrinsic(left.type, "minnum", {left, right});
  case MAX_EXPR:
    return intrinsic(left.type, "maxnum", {left, right});
  default:
    return unknown_operator(code, left.type);
  }
}

static value magnitude(const value &operand) {
  return {operand.type,
          unary(ABSU_EXPR, unsigned_type_for(operand.type), operand).text};
}

/* The quotient rounded down, up, or to the nearest with ties away from zero:
   the truncated one, moved a step away from zero where that is called for. */
static value rounded_quotient(tree_code code, const value &left,
                              const value &right) {
  tree type = left.type;
  string flags = shaped_like(type, "i1") + " ";
  value quotient = binary(TRUNC_DIV_EXPR, type, left, right);
  value rest = binary(TRUNC_MOD_EXPR, type, left, right);
  value signs = apply("xor ", left, right);
  string moves = compare_lanes(NE_EXPR, rest, zero(type)), also;
  if (code == ROUND_DIV_EXPR) {
    value distance = magnitude(rest);
    value other = apply("sub ", magnitude(right), distance);
    also = compute("icmp uge ", distance, ", ", other.text);
  } else {
    also = compare_lanes(code == FLOOR_DIV_EXPR ? LT_EXPR : GE_EXPR, signs,
                         zero(type));
  }
  moves = compute("and ", flags, moves, ", ", also);
  value step = select_lanes(compare_lanes(LT_EXPR, signs, zero(type)),
                            integer(type, -1), integer(type, 1));
  return apply("add ", quotient, select_lanes(moves, step, zero(type)));
}

static value rounded_remainder(tree_code division, const value &left,
                               const value &right) {
  return apply("sub ", left,
               apply("mul ", rounded_quotient(division, left, right), right));
}

/* GCC may compute a shift ahead of the test that guards its count, so a count
   out of range must give some number, and not poison. */
static value shift(const char *opcode, const value &left, const value &count) {
  value result = apply(opcode, left, count);
  if (ISDIGIT(count.text[0]))
    return result;
  return {left.type, compute("freeze ", result)};
}

static value integer_binary(tree_code code, const value &left,
                            const value &right) {
  tree type = left.type;
  const char *wrap = cannot_overflow(type) ? "nsw " : "";
  const char *sign = is_unsigned(type) ? "u" : "s";
  switch (code) {
  case PLUS_EXPR:
    return apply(join("add ", wrap), left, right);
  case MINUS_EXPR:
    return apply(join("sub ", wrap), left, right);
  case MULT_EXPR:
    return apply(join("mul ", wrap), left, right);
  case TRUNC_DIV_EXPR:
    return apply(join(sign, "div "), left, right);
  case EXACT_DIV_EXPR:
    return apply(join(sign, "div exact "), left, right);
  case TRUNC_MOD_EXPR:
    return apply(join(sign, "rem "), left, right);
  case FLOOR_DIV_EXPR:
  case CEIL_DIV_EXPR:
  case ROUND_DIV_EXPR:
    return rounded_quotient(code, left, right);
  case FLOOR_MOD_EXPR:
    return rounded_remainder(FLOOR_DIV_EXPR, left, right);
  case CEIL_MOD_EXPR:
    return rounded_remainder(CEIL_DIV_EXPR, left, right);
  case ROUND_MOD_EXPR:
    return rounded_remainder(ROUND_DIV_EXPR, left, right);
  case MIN_EXPR:
    return intrinsic(type, join(sign, "min"), {left, right});
  case MAX_EXPR:
    return intrinsic(type, join(sign, "max"), {left, right});
  case BIT_AND_EXPR:
    return apply("and ", left, right);
  case BIT_IOR_EXPR:
    return apply("or ", left, right);
  case BIT_XOR_EXPR:
    return apply("xor ", left, right);
  case LSHIFT_EXPR:
    return shift("shl ", left, right);
  case RSHIFT_EXPR:
    return shift(is_unsigned(type) ? "lshr " : "ashr ", left, right);
  case LROTATE_EXPR:
    return intrinsic(type, "fshl", {left, left, right});
  case RROTATE_EXPR:
    return intrinsic(type, "fshr", {left, left, right});
  default:
    return unknown_operator(code, type);
  }
}

static value pointer_binary(tree_code code, tree type, const value &left,
                            const value &right) {
  if (code != POINTER_PLUS_EXPR)
    return convert(type, binary(code, sizetype, left, right));
  value base = convert(type, left);
  const char *step =
      TYPE_OVERFLOW_WRAPS(type) ? "getelementptr " : step_from(base.text);
  return {type, compute(step, "i8, ", base, ", ", convert(ssizetype, right))};
}

static value comparison_result(tree_code code, tree type, const value &left,
                               const value &right) {
  if (!VECTOR_TYPE_P(type))
    return convert(type, compare(code, left, right));
  return select_lanes(compare_lanes(code, left, right), integer(type, -1),
                      zero(type));
}

value binary(tree_code code, tree type, const value &left, const value &right) {
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return comparison_result(code, type, left, right);
  if (code == COMPLEX_EXPR)
    return make_complex(type, left, right);
  if (const char *missing = missing_arithmetic(type))
    return unsupported(missing, type);
  if (is_pointer(type))
    return pointer_binary(code, type, left, right);
  if (code == POINTER_DIFF_EXPR)
    return convert(type, binary(MINUS_EXPR, sizetype, left, right));
  value first = convert(type, left);
  value second = VECTOR_TYPE_P(type) && !VECTOR_TYPE_P(right.type)
                     ? splat(type, right)
                     : convert(type, right);
  if (TREE_CODE(type) == COMPLEX_TYPE)
    return complex_binary(code, first, second);
  if (is_wide_real(type))
    return wide_binary(code, first, second);
  return is_real(type) ? real_binary(code, first, second)
                       : integer_binary(code, first, second);
}

static const struct {
  tree_code code;
  const char *on_reals, *on_signed, *on_unsigned;
} predicates[] = {
    {EQ_EXPR, "oeq", "eq", "eq"},
    {NE_EXPR, "une", "ne", "ne"},
    {LT_EXPR, "olt", "slt", "ult"},
    {LE_EXPR, "ole", "sle", "ule"},
    {GT_EXPR, "ogt", "sgt", "ugt"},
    {GE_EXPR, "oge", "sge", "uge"},
    {UNLT_EXPR, "ult", "slt", "ult"},
    {UNLE_EXPR, "ule", "sle", "ule"},
    {UNGT_EXPR, "ugt", "sgt", "ugt"},
    {UNGE_EXPR, "uge", "sge", "uge"},
    {UNEQ_EXPR, "ueq", "eq", "eq"},
    {LTGT_EXPR, "one", "ne", "ne"},
    {ORDERED_EXPR, "ord", nullptr, nullptr},
    {UNORDERED_EXPR, "uno", nullptr, nullptr},
};

string compare_lanes(tree_code code, const value &left, const value &right) {
  tree type = left.type;
  if (const char *missing = missing_arithmetic(type))
    return unsupported(missing).text;
  if (is_wide_real(type))
    return wide_compare(code, left, convert(type, right));
  string operands = join(" ", left, ", ", convert(type, right).text);
  for (const auto &row : predicates) {
    if (row.code == code && is_real(type))
      return compute("fcmp ", math_flags(), row.on_reals, operands);
    if (row.code == code && row.on_signed)
      return compute("icmp ",
                     is_unsigned(type) ? row.on_unsigned : row.on_signed,
                     operands);
  }
  return unknown_operator(code, type).text;
}

value compare(tree_code code, const value &left, const value &right) {
  if (TREE_CODE(left.type) == COMPLEX_TYPE)
    return complex_compare(code, left, right);
  string lanes = compare_lanes(code, left, right);
  if (VECTOR_TYPE_P(left.type))
    lanes = compute("call i1 @llvm.vector.reduce.",
                    code == NE_EXPR ? "or(" : "and(",
                    shaped_like(left.type, "i1"), " ", lanes, ")");
  return {boolean_type_node, lanes};
}

} // namespace emit
