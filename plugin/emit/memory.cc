/* Loads, stores and copies, and with them the values of GIMPLE's operands. */
#include "plugin/emit/internal.h"

namespace emit {

static unsigned bits_of(tree type) { return size_of(type) * BITS_PER_UNIT; }

/* The result's text is of the memory type. */
value widen_for_memory(const value &operand) {
  tree type = operand.type;
  if (!is_integer(type))
    return operand;
  return {type, resize(operand.text, TYPE_PRECISION(type), bits_of(type),
                       !TYPE_UNSIGNED(type))};
}

value narrow_from_memory(tree type, const string &text) {
  if (!is_integer(type))
    return {type, text};
  if (TREE_CODE(type) == BOOLEAN_TYPE && TYPE_PRECISION(type) == 1)
    return {type, compute("icmp ne ", memory_type(type), " ", text, ", 0")};
  return {type, resize(text, bits_of(type), TYPE_PRECISION(type), false)};
}

static string access_text(const place &where) {
  return join(", ptr ", where.pointer, ", align ", where.align,
              where.alias_tag.empty() ? "" : ", !tbaa ", where.alias_tag);
}

static string load_as(const place &from, const string &type) {
  string name = from.name.empty() ? new_name("") : from.name;
  perform(name, from.is_volatile ? " = load volatile " : " = load ", type,
          access_text(from));
  return name;
}

static void store_as(const place &to, const string &type, const string &text) {
  perform(to.is_volatile ? "store volatile " : "store ", type, " ", text,
          access_text(to));
}

/* A bit-field is reached through just the bytes that it touches, so that its
   neighbours in other memory locations are left alone. */
static unsigned span_bits(const place &field) {
  return ROUND_UP(field.bit_offset + field.bit_count, BITS_PER_UNIT);
}

static value load_bit_field(const place &from, tree type) {
  unsigned span = span_bits(from);
  string bits = load_as(from, join("i", span));
  bits = compute("lshr i", span, " ", bits, ", ", from.bit_offset);
  bits = resize(bits, span, from.bit_count, false);
  return {type, resize(bits, from.bit_count, TYPE_PRECISION(type),
                       !TYPE_UNSIGNED(type))};
}

/* Both halves are frozen, or one uninitialised field would poison the rest. */
static void store_bit_field(const place &to, const value &operand) {
  unsigned span = span_bits(to);
  string type = join("i", span);
  string bits =
      resize(compute("freeze ", operand), TYPE_PRECISION(operand.type),
             to.bit_count, !TYPE_UNSIGNED(operand.type));
  bits = resize(bits, to.bit_count, span, false);
  bits = compute("shl ", type, " ", bits, ", ", to.bit_offset);
  string mask = resize("-1", to.bit_count, span, false);
  mask = compute("shl ", type, " ", mask, ", ", to.bit_offset);
  mask = compute("xor ", type, " ", mask, ", -1");
  string others = compute("freeze ", type, " ", load_as(to, type));
  others = compute("and ", type, " ", others, ", ", mask);
  store_as(to, type, compute("or ", type, " ", others, ", ", bits));
}

/* A complex number moves in parts, so that LLVM keeps it in two scalars. */
value load(const place &from, tree type) {
  if (from.bit_count != 0)
    return load_bit_field(from, type);
  if (TREE_CODE(type) != COMPLEX_TYPE)
    return narrow_from_memory(type, load_as(from, memory_type(type)));
  tree part = TREE_TYPE(type);
  value real = load(from, part);
  return make_complex(type, real, load(displaced(from, size_of(part)), part));
}

void store(const place &to, const value &operand) {
  if (to.bit_count != 0) {
    store_bit_field(to, operand);
  } else if (TREE_CODE(operand.type) == COMPLEX_TYPE) {
    store(to, lane(operand, 0));
    place second = displaced(to, size_of(TREE_TYPE(operand.type)));
    store(second, lane(operand, 1));
  } else {
    store_as(to, memory_type(operand.type), widen_for_memory(operand).text);
  }
}

static string aligned_pointer(const place &where) {
  return join("ptr align ", where.align, " ", where.pointer);
}

void copy_bytes(const place &to, const place &from, const value &size) {
  perform("call void @llvm.memcpy(", aligned_pointer(to), ", ",
          aligned_pointer(from), ", ", size, ", i1 ",
          to.is_volatile || from.is_volatile, ")");
}

void clear_bytes(const place &to, const value &size) {
  perform("call void @llvm.memset(", aligned_pointer(to), ", i8 0, ", size,
          ", i1 ", to.is_volatile, ")");
}

value evaluate(tree operand) {
  tree type = TREE_TYPE(operand);
  if (is_aggregate(type) || VOID_TYPE_P(type))
    return unsupported("an aggregate used as a number", integer_type_node);
  if (CONSTANT_CLASS_P(operand))
    return constant(operand);
  switch (TREE_CODE(operand)) {
  case ADDR_EXPR:
    return {type, place_of(TREE_OPERAND(operand, 0)).pointer};
  case OBJ_TYPE_REF:
    return evaluate(OBJ_TYPE_REF_EXPR(operand));
  case CONSTRUCTOR:
    return vector_constructor(operand);
  default:
    if (!is_pointer(type))
      return load(place_of(operand), type);
    return is_virtual_table_pointer(operand)
               ? device_virtual_table(load_named_pointer(operand))
               : load_named_pointer(operand);
  }
}

value evaluate_as(tree type, tree operand) {
  return convert(type, evaluate(operand));
}

void assign(tree target, const value &operand) {
  if (!target)
    return;
  value converted = convert(TREE_TYPE(target), operand);
  store(place_of(target), converted);
}

static value smaller_size(tree target, tree source) {
  if (TREE_CODE(source) == WITH_SIZE_EXPR)
    return size_of_object(source);
  if (TREE_CODE(target) == WITH_SIZE_EXPR || size_of(TREE_TYPE(source)) < 0)
    return size_of_object(target);
  value source_size = size_of_object(source);
  if (size_of(TREE_TYPE(target)) < 0)
    return source_size;
  value target_size = size_of_object(target);
  return target_size.text == source_size.text
             ? target_size
             : binary(MIN_EXPR, sizetype, target_size, source_size);
}

void assign_object(tree target, tree source) {
  place to = place_of(target);
  value size = smaller_size(target, source);
  if (TREE_CODE(source) == WITH_SIZE_EXPR)
    source = TREE_OPERAND(source, 0);
  if (TREE_CODE(source) == CONSTRUCTOR && CONSTRUCTOR_NELTS(source) == 0) {
    clear_bytes(to, size);
    return;
  }
  /* A string may be shorter than the array that it fills. */
  if (TREE_CODE(source) == STRING_CST &&
      size_of(TREE_TYPE(source)) < size_of(TREE_TYPE(target)))
    clear_bytes(to, size_of_object(target));
  copy_bytes(to, place_of(source), size);
}

} // namespace emit
