/* Constants as operands of instructions. */
#include "plugin/emit/internal.h"

namespace emit {

static string decimal(const wide_int &number) {
  if (wi::fits_shwi_p(number))
    return to_text(number.to_shwi());
  char digits[WIDE_INT_PRINT_BUFFER_SIZE];
  print_hex(number, digits);
  return join("u", digits);
}

value zero(tree type) { return {type, "zeroinitializer"}; }

value poison(tree type) { return {type, "poison"}; }

value integer(tree type, HOST_WIDE_INT number) {
  if (VECTOR_TYPE_P(type))
    return {type, join("splat (", integer(TREE_TYPE(type), number), ")")};
  return constant(build_int_cst(type, number));
}

static value integer_constant(tree node) {
  tree type = TREE_TYPE(node);
  if (!is_pointer(type))
    return {type, decimal(wi::to_wide(node))};
  if (integer_zerop(node))
    return {type, "null"};
  return {type, join("inttoptr (i64 ", decimal(wi::to_wide(node)), " to ptr)")};
}

/* Written as bits, which keeps a NaN's payload. */
static value real_constant(tree node) {
  tree type = TREE_TYPE(node);
  unsigned char bytes[16] = {};
  int size = native_encode_expr(node, bytes, sizeof bytes);
  if (size == 0)
    return unsupported("a constant of this type", type);
  string bits = decimal(wi::from_buffer(bytes, size));
  if (!is_device_real(type))
    return {type, bits};
  return {type, join("bitcast (i", size * BITS_PER_UNIT, " ", bits, " to ",
                     register_type(type), ")")};
}

static value lanes_constant(tree type, const std::vector<tree> &lanes) {
  std::vector<value> items(lanes.size());
  std::transform(lanes.begin(), lanes.end(), items.begin(), constant);
  return {type, join("<", comma_list(items), ">")};
}

value constant(tree node) {
  tree type = TREE_TYPE(node);
  std::vector<tree> lanes;
  switch (TREE_CODE(node)) {
  case INTEGER_CST:
    return integer_constant(node);
  case REAL_CST:
    return real_constant(node);
  case COMPLEX_CST:
    return lanes_constant(type, {TREE_REALPART(node), TREE_IMAGPART(node)});
  case VECTOR_CST:
    for (unsigned i = 0; i < lane_count(type); i++)
      lanes.push_back(vector_cst_elt(node, i));
    return lanes_constant(type, lanes);
  default:
    return unsupported(get_tree_code_name(TREE_CODE(node)), type);
  }
}

/* PTX has no addresses of labels, so a number stands for each. */
unsigned label_number(tree label) {
  static std::map<tree, unsigned> numbers;
  return numbers.emplace(label, numbers.size() + 1).first->second;
}

} // namespace emit
