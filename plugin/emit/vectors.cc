/* Building vectors and taking them apart. */
#include "plugin/emit/internal.h"

namespace emit {

static value lane_at(const value &vector, const string &position) {
  return {TREE_TYPE(vector.type),
          compute("extractelement ", vector, ", ", position)};
}

value lane(const value &vector, unsigned number) {
  return lane_at(vector, join("i32 ", number));
}

/* Lanes that are left out are zero. */
value from_lanes(tree type, const std::vector<value> &lanes) {
  value result = lanes.size() < lane_count(type) ? zero(type) : poison(type);
  for (unsigned i = 0; i < lanes.size(); i++)
    result.text = compute("insertelement ", result, ", ",
                          convert(TREE_TYPE(type), lanes[i]), ", i32 ", i);
  return result;
}

value splat(tree type, const value &element) {
  return from_lanes(type, std::vector<value>(lane_count(type), element));
}

value vector_constructor(tree node) {
  tree type = TREE_TYPE(node);
  if (CONSTRUCTOR_NELTS(node) == 0)
    return zero(type);
  if (!VECTOR_TYPE_P(type))
    return unsupported("a constructor of this type", type);
  std::vector<value> lanes;
  unsigned i;
  tree item;
  FOR_EACH_CONSTRUCTOR_VALUE(CONSTRUCTOR_ELTS(node), i, item) {
    value part = evaluate(item);
    if (!VECTOR_TYPE_P(part.type))
      lanes.push_back(part);
    else
      for (unsigned j = 0; j < lane_count(part.type); j++)
        lanes.push_back(lane(part, j));
  }
  return from_lanes(type, lanes);
}

/* LLVM makes a shuffle of this where the selector is a constant. */
value vector_permute(tree type, const value &first, const value &second,
                     const value &selector) {
  tree number = unsigned_type_node;
  value count = integer(number, lane_count(first.type));
  value last = integer(number, lane_count(first.type) - 1);
  std::vector<value> lanes;
  for (unsigned i = 0; i < lane_count(type); i++) {
    value choice = lane(selector, i);
    string position = to_text(binary(BIT_AND_EXPR, number, choice, last));
    value in_first = lane_at(first, position);
    value in_second = lane_at(second, position);
    lanes.push_back(choose(binary(BIT_AND_EXPR, number, choice, count),
                           in_second, in_first));
  }
  return from_lanes(type, lanes);
}

} // namespace emit
