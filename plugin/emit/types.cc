/* GCC's types as LLVM's. Aggregates are only ever bytes in memory. An integer
   has its precision in a register and its full size in memory. A real that
   the device has no instructions for is an integer. */
#include "plugin/emit/internal.h"

namespace emit {

bool is_aggregate(tree type) { return AGGREGATE_TYPE_P(type); }

bool is_pointer(tree type) {
  return POINTER_TYPE_P(type) || TREE_CODE(type) == NULLPTR_TYPE;
}

bool is_integer(tree type) {
  return INTEGRAL_TYPE_P(type) || TREE_CODE(type) == OFFSET_TYPE;
}

static const char *real_type_name(tree type) {
  if (!SCALAR_FLOAT_TYPE_P(type))
    return nullptr;
  const real_format *format = REAL_MODE_FORMAT(TYPE_MODE(type));
  return format == &ieee_double_format   ? "double"
         : format == &ieee_single_format ? "float"
         : format == &ieee_half_format   ? "half"
                                         : nullptr;
}

bool is_device_real(tree type) { return real_type_name(type) != nullptr; }

static bool has_lanes(tree type) {
  return VECTOR_TYPE_P(type) || TREE_CODE(type) == COMPLEX_TYPE;
}

tree scalar_type(tree type) { return has_lanes(type) ? TREE_TYPE(type) : type; }

unsigned lane_count(tree type) {
  return VECTOR_TYPE_P(type) ? TYPE_VECTOR_SUBPARTS(type).to_constant() : 2;
}

/* Negative if the size is not a constant. */
HOST_WIDE_INT size_of(tree type) { return int_size_in_bytes(type); }

bool is_double(tree type) { return size_of(type) == size_of(double_type_node); }

unsigned align_of(tree type) { return MAX(TYPE_ALIGN_UNIT(type), 1); }

string shaped_like(tree type, const string &element) {
  return has_lanes(type) ? join("<", lane_count(type), " x ", element, ">")
                         : element;
}

string register_type(tree type) {
  if (VOID_TYPE_P(type))
    return "void";
  if (is_pointer(type))
    return "ptr";
  if (is_integer(type))
    return join("i", TYPE_PRECISION(type));
  if (has_lanes(type))
    return shaped_like(type, register_type(TREE_TYPE(type)));
  if (const char *name = real_type_name(type))
    return name;
  return join("i", MAX(size_of(type), 1) * BITS_PER_UNIT);
}

string memory_type(tree type) {
  return is_integer(type) ? join("i", size_of(type) * BITS_PER_UNIT)
                          : register_type(type);
}

const char *missing_arithmetic(tree type) {
  tree scalar = scalar_type(type);
  if (is_integer(scalar) || is_pointer(scalar) || is_device_real(scalar) ||
      is_wide_real(type))
    return nullptr;
  if (DECIMAL_FLOAT_TYPE_P(scalar))
    return "decimal floating-point arithmetic";
  if (!SCALAR_FLOAT_TYPE_P(scalar))
    return "arithmetic on this type";
  if (size_of(scalar) == 2)
    return "bfloat16 arithmetic";
  return "complex or vector arithmetic beyond double precision";
}

} // namespace emit
