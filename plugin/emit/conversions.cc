/* Conversions between scalar types, and between vectors lane by lane. */
#include "plugin/emit/internal.h"

namespace emit {

static const char *resize_opcode(unsigned from, unsigned to, bool is_signed) {
  if (to < from)
    return "trunc";
  return is_signed ? "sext" : "zext";
}

string resize(const string &text, unsigned from, unsigned to, bool is_signed) {
  if (from == to)
    return text;
  return compute(resize_opcode(from, to, is_signed), " i", from, " ", text,
                 " to i", to);
}

static value cast(const char *opcode, const value &operand, tree type) {
  return {type, compute(opcode, " ", operand, " to ", register_type(type))};
}

/* NVPTX cannot convert between reals and integers beyond 64 bits, so these
   take libgcc's routines. */
static bool is_wide(tree type) { return TYPE_PRECISION(type) > 64; }

static tree wide_type_like(tree type) {
  return build_nonstandard_integer_type(128, TYPE_UNSIGNED(type));
}

static value wide_to_real(tree type, const value &operand) {

  string name = join("__float", TYPE_UNSIGNED(operand.type) ? "un" : "", "ti",
                     is_double(type) ? "df" : "sf");
  return convert(
      type,
      call_library(is_double(type) ? double_type_node : float_type_node, name,
                   {convert(wide_type_like(operand.type), operand)}));
}

static value real_to_wide(tree type, const value &operand) {
  return convert(
      type, call_library(wide_type_like(type),
                         TYPE_UNSIGNED(type) ? "__fixunsdfti" : "__fixdfti",
                         {convert(double_type_node, operand)}));
}

static value from_integer(tree type, const value &operand) {
  bool is_signed = !TYPE_UNSIGNED(operand.type);
  if (is_pointer(type))
    return cast("inttoptr", convert(sizetype, operand), type);
  if (is_integer(type))
    return {type, resize(operand.text, TYPE_PRECISION(operand.type),
                         TYPE_PRECISION(type), is_signed)};
  if (is_wide(operand.type))
    return wide_to_real(type, operand);
  return cast(is_signed ? "sitofp" : "uitofp", operand, type);
}

static value from_real(tree type, const value &operand) {
  if (is_device_real(type))
    return cast(size_of(type) > size_of(operand.type) ? "fpext" : "fptrunc",
                operand, type);
  if (is_pointer(type))
    return unsupported("a real number used as a pointer", type);
  if (is_wide(type))
    return real_to_wide(type, operand);
  /* As on the host, a narrow result wraps. */
  if (TYPE_PRECISION(type) < TYPE_PRECISION(integer_type_node))
    return convert(type, cast("fptosi", operand, integer_type_node));
  return cast(TYPE_UNSIGNED(type) ? "fptoui" : "fptosi", operand, type);
}

static value convert_lanes(tree type, const value &operand) {
  if (TREE_CODE(type) != TREE_CODE(operand.type) ||
      lane_count(type) != lane_count(operand.type))
    return reinterpret(type, operand);
  std::vector<value> lanes(lane_count(type));
  for (unsigned i = 0; i < lanes.size(); i++)
    lanes[i] = lane(operand, i);
  return from_lanes(type, lanes);
}

value convert(tree type, const value &operand) {
  tree from = operand.type;
  if (operand.text == "poison")
    return poison(type);
  const char *missing = missing_arithmetic(from);
  if (!missing)
    missing = missing_arithmetic(type);
  bool has_wide_real = is_wide_real(type) || is_wide_real(from);
  if (missing || has_wide_real ? TYPE_MODE(type) == TYPE_MODE(from)
                               : register_type(type) == register_type(from))
    return {type, operand.text};
  if (missing)
    return unsupported(missing, type);
  if (has_wide_real)
    return wide_convert(type, operand);
  if (scalar_type(type) != type || scalar_type(from) != from)
    return convert_lanes(type, operand);
  if (is_pointer(from))
    return convert(type, cast("ptrtoint", operand, sizetype));
  return is_integer(from) ? from_integer(type, operand)
                          : from_real(type, operand);
}

value reinterpret(tree type, const value &operand) {
  if (size_of(type) != size_of(operand.type))
    return unsupported("a value used as a type of another size", type);
  place bytes = temporary_bytes(size_of(type),
                                MAX(align_of(type), align_of(operand.type)));
  store(bytes, operand);
  return load(bytes, type);
}

} // namespace emit
