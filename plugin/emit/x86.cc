/* The builtins behind x86's vector intrinsics, which libraries such as Eigen
   use whenever the host has them. Each result is spelt out lane by lane. An
   immediate is a parameter of the intrinsic's inline function, so it is used as
   any number is, and LLVM folds it after inlining.

   A name is a stem, a type such as "pd" for packed doubles or "sd" for the
   first double alone, perhaps a width, and for AVX-512 "_mask". */
#include "plugin/emit/internal.h"

#include <fnmatch.h>

namespace emit {
namespace {

struct operation {
  string name;
  tree element;          /* of the result */
  unsigned count, group; /* its lanes in all, and in each 128 bits */
  std::vector<value> operands;

  const value &operator[](unsigned i) const { return operands[i]; }
  bool has(const char *part) const { return name.find(part) != string::npos; }
  bool is(const char *pattern) const {
    return fnmatch(pattern, name.c_str(), FNM_EXTMATCH) == 0;
  }
};

value number(unsigned n) { return integer(unsigned_type_node, n); }

value apply(tree_code code, const value &left, const value &right) {
  return binary(code, left.type, left, convert(left.type, right));
}

value field(const value &bits, unsigned first, unsigned width) {
  value shifted =
      apply(RSHIFT_EXPR, convert(uint64_type_node, bits), number(first));
  return convert(unsigned_type_node,
                 apply(BIT_AND_EXPR, shifted, number((1U << width) - 1)));
}

value pick(const value &vector, unsigned base, const value &offset) {
  value index = apply(BIT_AND_EXPR, apply(PLUS_EXPR, number(base), offset),
                      number(lane_count(vector.type) - 1));
  return {TREE_TYPE(vector.type),
          compute("extractelement ", vector, ", ", index)};
}

tree bits_type(tree type, bool is_unsigned = true) {
  return build_nonstandard_integer_type(size_of(type) * BITS_PER_UNIT,
                                        is_unsigned);
}

value bits_of(const value &x) { return reinterpret(bits_type(x.type), x); }

value is_negative(const value &x) {
  value bits = reinterpret(bits_type(x.type, false), x);
  return compare(LT_EXPR, bits, zero(bits.type));
}

place element_at(const value &pointer, tree element, unsigned i) {
  return displaced({pointer.text, 1}, i * size_of(element));
}

/* Moving lanes. */

value shuffle(const operation &op, unsigned i) {
  unsigned j = i % op.group;
  const value &from = op[op.is("shufp*") && j >= op.group / 2];
  return pick(from, i - j,
              op.group == 2 ? field(op[op.is("shufp*") ? 2 : 1], i, 1)
                            : field(op[op.is("shufp*") ? 2 : 1], 2 * j, 2));
}

value shuffle_groups(const operation &op, unsigned i) {
  unsigned groups = op.count / op.group, k = i / op.group;
  unsigned width = exact_log2(groups);
  return pick(
      op[k >= groups / 2], i % op.group,
      apply(MULT_EXPR, field(op[2], k * width, width), number(op.group)));
}

value permute_halves(const operation &op, unsigned i) {
  unsigned first = i / op.group * 4;
  value start = apply(MULT_EXPR, field(op[2], first, 1), number(op.group));
  return choose(field(op[2], first + 3, 1), zero(op.element),
                choose(field(op[2], first + 1, 1),
                       pick(op[1], i % op.group, start),
                       pick(op[0], i % op.group, start)));
}

value permute_fours(const operation &op, unsigned i) {
  return pick(op[0], i - i % 4, field(op[1], i % 4 * 2, 2));
}

value permute(const operation &op, unsigned i) {
  return pick(op[0], 0, lane(op[1], i));
}

value unpack(const operation &op, unsigned i) {
  unsigned j = i % op.group;
  return lane(op[j % 2], i - j + j / 2 + (op.has("ckh") ? op.group / 2 : 0));
}

value move(const operation &op, unsigned i) {
  if (op.has("dup"))
    return lane(op[0], op.has("movsh") ? i | 1 : i & ~1U);
  if (op.has("hl"))
    return i < 2 ? lane(op[1], i + 2) : lane(op[0], i);
  if (op.has("lh"))
    return i < 2 ? lane(op[0], i) : lane(op[1], i - 2);
  return lane(op[i == 0], i);
}

value resize_vector(const operation &op, unsigned i) {
  return i < lane_count(op[0].type) ? lane(op[0], i) : zero(op.element);
}

value extract(const operation &op, unsigned i) {
  return pick(op[0], i, apply(MULT_EXPR, op[1], number(op.count)));
}

value insert(const operation &op, unsigned i) {
  unsigned size = VECTOR_TYPE_P(op[1].type) ? lane_count(op[1].type) : 1;
  value part = field(op[2], 0, exact_log2(op.count / size));
  return choose(compare(EQ_EXPR, part, number(i / size)),
                VECTOR_TYPE_P(op[1].type) ? lane(op[1], i % size) : op[1],
                lane(op[0], i));
}

value broadcast(const operation &op, unsigned i) {
  bool is_one = !op.is("*broadcast[fi][136]*");
  if (is_pointer(op[0].type))
    return load(element_at(op[0], op.element, is_one ? 0 : i % op.group),
                op.element);
  return !VECTOR_TYPE_P(op[0].type)
             ? op[0]
             : lane(op[0], is_one ? 0 : i % lane_count(op[0].type));
}

value load_half(const operation &op, unsigned i) {
  unsigned half = op.count / 2;
  return (i >= half) == op.has("loadh")
             ? load(element_at(op[1], op.element, i % half), op.element)
             : lane(op[0], i);
}

value blend(const operation &op, unsigned i) {
  return choose(op.has("blendv")
                    ? is_negative(lane(op[2], i))
                    : field(op[2], op.has("blendm") ? i : i % 8, 1),
                lane(op[1], i), lane(op[0], i));
}

/* Arithmetic. */

value arithmetic(const operation &op, unsigned i) {
  tree_code code = op.has("addsub") ? (i % 2 ? PLUS_EXPR : MINUS_EXPR)
                   : op.has("add")  ? PLUS_EXPR
                   : op.has("sub")  ? MINUS_EXPR
                   : op.has("mul")  ? MULT_EXPR
                                    : RDIV_EXPR;
  value left = lane(op[0], i), right = lane(op[1], i);
  if (op.is("?(p)h*")) {
    unsigned j = i % op.group, first = i - j + 2 * j % op.group;
    left = lane(op[j >= op.group / 2], first);
    right = lane(op[j >= op.group / 2], first + 1);
  }
  return apply(code, is_integer(left.type) ? bits_of(left) : left, right);
}

value multiply_wide(const operation &op, unsigned i) {
  tree narrow = op.has("pmuludq") ? uint32_type_node : intSI_type_node;
  auto factor = [&](unsigned k) {
    return convert(uint64_type_node, convert(narrow, lane(op[k], 2 * i)));
  };
  return apply(MULT_EXPR, factor(0), factor(1));
}

value fused(const operation &op, unsigned i) {
  value left = lane(op[0], i), addend = lane(op[2], i);
  if (op.has("vfnm"))
    left = unary(NEGATE_EXPR, left.type, left);
  if (op.has("addsub") ? i % 2 == 0 : op.has("subadd") ? i % 2 : op.has("sub"))
    addend = unary(NEGATE_EXPR, addend.type, addend);
  return intrinsic(op.element, "fma", {left, lane(op[1], i), addend});
}

/* With a NaN or two zeros, it is the second. */
value extreme(const operation &op, unsigned i) {
  value left = lane(op[0], i), right = lane(op[1], i);
  if (op.is("pm??u*"))
    left = bits_of(left);
  return choose(compare(op.has("min") ? LT_EXPR : GT_EXPR, left, right), left,
                right);
}

/* Exact results are within the error that x86 allows its estimates. */
value root(const operation &op, unsigned i) {
  value x = lane(op[0], i);
  if (op.has("sqrt"))
    x = intrinsic(x.type, "sqrt", {x});
  return op.is("r*") ? apply(RDIV_EXPR, constant(build_one_cst(x.type)), x) : x;
}

value absolute(const operation &op, unsigned i) {
  value x = lane(op[0], i);
  return choose(is_negative(x),
                unary(NEGATE_EXPR, bits_type(x.type), bits_of(x)), x);
}

value logical(const operation &op, unsigned i) {
  value left = bits_of(lane(op[0], i));
  if (op.has("andn"))
    left = unary(BIT_NOT_EXPR, left.type, left);
  return reinterpret(op.element, apply(op.has("and")   ? BIT_AND_EXPR
                                       : op.has("xor") ? BIT_XOR_EXPR
                                                       : BIT_IOR_EXPR,
                                       left, bits_of(lane(op[1], i))));
}

/* A count beyond the width shifts all the bits out. */
value shift(const operation &op, unsigned i) {
  value x = lane(op[0], i), count = convert(unsigned_type_node, op[1]);
  value last = number(TYPE_PRECISION(x.type) - 1);
  value is_beyond = compare(GT_EXPR, count, last);
  count = choose(is_beyond, last, count);
  if (op.has("psra"))
    return apply(RSHIFT_EXPR, x, count);
  return choose(
      is_beyond, zero(bits_type(x.type)),
      apply(op.has("psll") ? LSHIFT_EXPR : RSHIFT_EXPR, bits_of(x), count));
}

/* The immediate has a direction, a bit that means the usual one, and for
   AVX-512 the binary places to keep. */
value round(const operation &op, unsigned i) {
  value x = lane(op[0], i);
  value scale =
      convert(x.type, apply(LSHIFT_EXPR, number(1), field(op[1], 4, 4)));
  value scaled = apply(MULT_EXPR, x, scale);
  value result = intrinsic(x.type, "roundeven", {scaled});
  unsigned direction = 0;
  for (const char *name : {"floor", "ceil", "trunc"})
    result = choose(compare(EQ_EXPR, field(op[1], 0, 3), number(++direction)),
                    intrinsic(x.type, name, {scaled}), result);
  return choose(compare(EQ_EXPR, result, scaled), x,
                apply(RDIV_EXPR, result, scale));
}

/* What does not fit an integer becomes the least one. */
value change_type(const operation &op, unsigned i) {
  if (i >= lane_count(op[0].type))
    return zero(op.element);
  value x = lane(op[0], i);
  if (!is_integer(op.element))
    return convert(op.element, x);
  x = intrinsic(x.type, op.has("cvtt") ? "trunc" : "roundeven", {x});
  value least = constant(TYPE_MIN_VALUE(op.element));
  value limit = unary(NEGATE_EXPR, x.type, convert(x.type, least));
  return choose(compare(LT_EXPR, intrinsic(x.type, "fabs", {x}), limit),
                convert(op.element, x), least);
}

/* Comparisons, in the order of x86's numbers for them. */

const struct {
  const char *name;
  tree_code code;
} predicates[] = {
    {"eq", EQ_EXPR},           {"lt", LT_EXPR},       {"le", LE_EXPR},
    {"unord", UNORDERED_EXPR}, {"neq", NE_EXPR},      {"nlt", UNGE_EXPR},
    {"nle", UNGT_EXPR},        {"ord", ORDERED_EXPR}, {"", UNEQ_EXPR},
    {"nge", UNLT_EXPR},        {"ngt", UNLE_EXPR},    {"", ERROR_MARK},
    {"", LTGT_EXPR},           {"ge", GE_EXPR},       {"gt", GT_EXPR}};

value holds(const operation &op, unsigned i) {
  value left = lane(op[0], i), right = lane(op[1], i);
  for (const auto &[name, code] : predicates)
    if (*name && op.is(join("?(p)cmp", name, "[psbwdq]*").c_str()))
      return compare(code, left, right);
  value which = field(op[2], 0, 4);
  value result = compare(EQ_EXPR, which, number(ARRAY_SIZE(predicates)));
  for (unsigned k = 0; k < ARRAY_SIZE(predicates); k++)
    if (predicates[k].code != ERROR_MARK)
      result = choose(compare(EQ_EXPR, which, number(k)),
                      compare(predicates[k].code, left, right), result);
  return result;
}

value comparison(const operation &op, unsigned i) {
  tree bits = bits_type(op.element);
  return reinterpret(op.element,
                     choose(holds(op, i), integer(bits, -1), zero(bits)));
}

/* These give a number with a bit for each lane. */

template <typename Test> value bit_mask(const operation &op, Test test) {
  value mask = zero(uint64_type_node);
  for (unsigned i = 0; i < lane_count(op[0].type); i++)
    mask = apply(BIT_IOR_EXPR, mask,
                 apply(LSHIFT_EXPR, convert(mask.type, test(i)), number(i)));
  return mask;
}

value signs(const operation &op, unsigned) {
  return bit_mask(op, [&](unsigned i) { return is_negative(lane(op[0], i)); });
}

value comparison_mask(const operation &op, unsigned) {
  return apply(BIT_AND_EXPR,
               bit_mask(op, [&](unsigned i) { return holds(op, i); }),
               op[op.is("pcmp*") ? 2 : 3]);
}

#define WIDTH "?(128|256|512)"
#define REALS "[ps][sd]" WIDTH
#define PACKED "p[sd]" WIDTH
#define INTEGERS "[bwdq]" WIDTH
#define MASKED "?(_mask)"

/* The first match counts. After the operands of a masked form come the lanes to
   keep, and the mask. */
const struct rule {
  const char *pattern;
  unsigned operand_count;
  value (*lane_of)(const operation &, unsigned);
} rules[] = {
    {"shuf" PACKED MASKED, 3, shuffle},
    {"@(pshufd" WIDTH "|vpermil" PACKED ")" MASKED, 2, shuffle},
    {"shuf_[fi]@(32x4|64x2)?(_256)_mask", 3, shuffle_groups},
    {"@(vperm2f128_*|permti256)", 3, permute_halves},
    {"permd[fi]" WIDTH MASKED, 2, permute_fours},
    {"permvar[sd][fi]" WIDTH MASKED, 2, permute},
    {"@(unpck[lh]" PACKED "|punpck[lh]@(bw|wd|dq|qdq)+([0-9]))" MASKED, 2,
     unpack},
    {"mov@(hlps|lhps|ss|sd)", 2, move},
    {"mov@(sh|sl|d)dup" WIDTH MASKED, 1, move},
    {"@(ps|pd|si)" WIDTH "_" WIDTH "@(ps|pd|si)" WIDTH, 1, resize_vector},
    {"@(vextractf128_*|extract128i256|extract[fi]??x?*_mask|vec_ext_v*)", 2,
     extract},
    {"@(vinsertf128_*|insert128i256|insert[fi]??x?*_mask|vec_set_v*)", 3,
     insert},
    {"?([vp])broadcast@(s[sd]|[bwdq]|[fi]@(128|32x[48]|64x[24]))*", 1,
     broadcast},
    {"load[lh]p[sd]", 2, load_half},
    {"@(blend?(v)" PACKED
     "|pblendvb*|pblend[wd]???|blendm@(p[sd]|[dq])_???_mask)",
     3, blend},
    {"@(add|sub|mul|div)" REALS MASKED, 2, arithmetic},
    {"@(@(addsub|hadd|hsub)" PACKED "|ph@(add|sub)[wd]+([0-9]))", 2,
     arithmetic},
    {"p@(add|sub|mull)" INTEGERS MASKED, 2, arithmetic},
    {"pmul?(u)dq+([0-9])" MASKED, 2, multiply_wide},
    {"vf?(n)m@(add|sub|addsub|subadd)" PACKED MASKED, 3, fused},
    {"@(m@(in|ax)" REALS "|pm@(in|ax)[su]" INTEGERS ")" MASKED, 2, extreme},
    {"@(sqrt|rsqrt|rcp)@(" REALS "|?(14|28)" PACKED MASKED ")", 1, root},
    {"pabs[bwdq]+([0-9])" MASKED, 1, absolute},
    {"@(and|andn|or|xor)" PACKED MASKED, 2, logical},
    {"@(p@(and|andn|or|xor)?([dq])+([0-9])|andnotsi256)" MASKED, 2, logical},
    {"ps@(ll|rl|ra)[wdq]i+([0-9])" MASKED, 2, shift},
    {"@(round" PACKED "|rndscalep[sd]?(_+([0-9]))_mask)", 2, round},
    {"cvt@(dq2p[sd]|ps2pd|pd2ps|?(t)p[sd]2dq)" WIDTH MASKED, 1, change_type},
    {"cvt?(t)s[sd]2si?(64)", 1, change_type},
    {"@(cmp" PACKED "|pcmp@(eq|gt)" INTEGERS ")_mask", 0, comparison_mask},
    {"cmp?(?(n)@(eq|lt|le|gt|ge)|?(un)ord)" REALS, 2, comparison},
    {"@(movmsk" PACKED "|pmovmskb+([0-9]))", 1, signs},
};

value translate_rule(const rule &row, const operation &op, tree type) {
  if (!VECTOR_TYPE_P(type))
    return convert(type, row.lane_of(op, 0));
  bool is_scalar = op.is("@(add|sub|mul|div|min|max|?(r)sqrt|rcp|cmp*)s[sd]*");
  bool is_masked = op.has("_mask") && row.lane_of != blend;
  /* A fused one keeps its first operand. */
  unsigned kept = row.lane_of == fused ? 0 : row.operand_count;
  std::vector<value> lanes;
  for (unsigned i = 0; i < op.count; i++) {
    if (is_scalar && i) {
      lanes.push_back(lane(op[0], i));
      continue;
    }
    value result = convert(op.element, row.lane_of(op, i));
    lanes.push_back(is_masked ? choose(field(op[kept ? kept + 1 : 3], i, 1),
                                       result, lane(op[kept], i))
                              : result);
  }
  return from_lanes(type, lanes);
}

void store_half(const operation &op) {
  tree element = TREE_TYPE(op[1].type);
  for (unsigned i = 0; i < 2; i++)
    store(element_at(op[0], element, i), lane(op[1], i + 2 * op.has("storeh")));
}

} // namespace

bool translate_x86_builtin(gcall *call, const string &name) {
  const string prefix = "__builtin_ia32_";
  if (!has_prefix(name, prefix.c_str()))
    return false;
  tree type = gimple_call_return_type(call);
  bool is_vector = VECTOR_TYPE_P(type);
  tree element = is_vector ? TREE_TYPE(type) : type;
  operation op = {name.substr(prefix.size()),
                  element,
                  is_vector ? lane_count(type) : 1,
                  is_vector ? 16 / (unsigned)size_of(element) : 1,
                  {}};
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    op.operands.push_back(argument(call, i));
  if (op.is("store[lh]ps")) {
    store_half(op);
    return true;
  }
  for (const rule &row : rules)
    if (op.is(row.pattern)) {
      set_result(call, translate_rule(row, op, type));
      return true;
    }
  return false;
}

} // namespace emit
