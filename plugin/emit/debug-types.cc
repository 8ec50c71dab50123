/* GCC's types, as LLVM's debugging metadata. */
#include "plugin/emit/debug.h"

/* What a front end says of an array's descriptor, from GCC 12 to 15. The header
   that declares it needs another that is not installed. */
struct array_descr_info {
  int ndimensions, ordering;
  tree element_type, base_decl, data_location, allocated, associated, stride,
      rank;
  bool stride_in_bits;
  struct {
    tree bounds_type, lower_bound, upper_bound, stride;
  } dimen[16];
};

namespace emit {

static std::map<tree, string> records;

const char *source_language() {
  if (!describes_variables() || lang_GNU_C())
    return "DW_LANG_C11";
  return lang_GNU_Fortran() ? "DW_LANG_Fortran08" : "DW_LANG_C_plus_plus_14";
}

static string name_field(tree name) {
  if (name && DECL_P(name))
    name = DECL_NAME(name);
  return join("name: ", quoted(name ? IDENTIFIER_POINTER(name) : ""));
}

static string size_field(tree type) {
  return join("size: ", MAX(int_size_in_bytes(type), 0) * BITS_PER_UNIT);
}

static const char *encoding_of(tree type) {
  if (TREE_CODE(type) == BOOLEAN_TYPE)
    return "boolean";
  if (TREE_CODE(type) == REAL_TYPE)
    return "float";
  if (TREE_CODE(type) == COMPLEX_TYPE)
    return "complex_float";
  if (TREE_CODE(type) == INTEGER_TYPE && TYPE_STRING_FLAG(type))
    return TYPE_UNSIGNED(type) ? "unsigned_char" : "signed_char";
  return TYPE_UNSIGNED(type) ? "unsigned" : "signed";
}

static string describe_number(tree type) {
  return metadata(join("!DIBasicType(", name_field(TYPE_NAME(type)), ", ",
                       size_field(type), ", encoding: DW_ATE_",
                       encoding_of(type), ")"));
}

static string composite(const char *tag, const string &fields,
                        const std::vector<string> &elements) {
  return join("!DICompositeType(tag: DW_TAG_", tag, "_type, ", fields,
              ", elements: ", metadata(join("!{", comma_list(elements), "}")),
              ")");
}

static string describe_enumeration(tree type) {
  std::vector<string> values;
  for (tree item = TYPE_VALUES(type); item; item = TREE_CHAIN(item)) {
    tree number = TREE_VALUE(item);
    if (TREE_CODE(number) == CONST_DECL)
      number = DECL_INITIAL(number);
    if (tree_fits_shwi_p(number))
      values.push_back(
          metadata(join("!DIEnumerator(", name_field(TREE_PURPOSE(item)),
                        ", value: ", tree_to_shwi(number), ")")));
  }
  return metadata(composite(
      "enumeration", join(name_field(TYPE_NAME(type)), ", ", size_field(type)),
      values));
}

/* An empty string where it is not known. */
static string bound_field(const char *field, tree bound) {
  string node = !bound                    ? ""
                : tree_fits_shwi_p(bound) ? to_text(tree_to_shwi(bound))
                                          : describe_bound(bound);
  return node.empty() ? "" : join(field, ": ", node);
}

static string describe_range(tree domain) {
  string lower = bound_field("lowerBound", domain ? TYPE_MIN_VALUE(domain) : 0);
  string upper = bound_field("upperBound", domain ? TYPE_MAX_VALUE(domain) : 0);
  return metadata(join("!DISubrange(", upper.empty() ? "count: -1" : upper,
                       lower.empty() ? "" : ", ", lower, ")"));
}

static bool is_fortran_string(tree type) {
  return lang_GNU_Fortran() && TYPE_STRING_FLAG(type);
}

static string describe_array(tree type) {
  if (is_fortran_string(type))
    return metadata(
        join("!DIStringType(name: \"character\", ", size_field(type), ")"));
  std::vector<string> ranges;
  tree element = type;
  for (; TREE_CODE(element) == ARRAY_TYPE && !is_fortran_string(element);
       element = TREE_TYPE(element))
    ranges.push_back(describe_range(TYPE_DOMAIN(element)));
  return metadata(
      composite("array", "baseType: " + describe_type(element), ranges));
}

/* DWARF operations for a part of a Fortran descriptor, which lies at BASE. */
static string operations_for(tree part, tree base) {
  STRIP_NOPS(part);
  if (part == base)
    return "DW_OP_push_object_address";
  if (TREE_CODE(part) == INTEGER_CST)
    return join("DW_OP_constu, ", std::to_string(TREE_INT_CST_LOW(part)));
  string first = operations_for(TREE_OPERAND(part, 0), base);
  if (TREE_CODE(part) == INDIRECT_REF)
    return first + ", DW_OP_deref";
  return join(first, ", ", operations_for(TREE_OPERAND(part, 1), base),
              TREE_CODE(part) == MULT_EXPR    ? ", DW_OP_mul"
              : TREE_CODE(part) == MINUS_EXPR ? ", DW_OP_minus"
                                              : ", DW_OP_plus");
}

static string describe_descriptor(const array_descr_info &array) {
  auto expression = [&array](tree part) {
    return join("!DIExpression(", operations_for(part, array.base_decl), ")");
  };
  std::vector<string> ranges;
  ranges.reserve(array.ndimensions);
  for (int i = 0; i < array.ndimensions; i++)
    ranges.push_back(metadata(
        join("!DISubrange(lowerBound: ", expression(array.dimen[i].lower_bound),
             ", upperBound: ", expression(array.dimen[i].upper_bound),
             ", stride: ", expression(array.dimen[i].stride), ")")));
  string data = expression(array.data_location);
  return metadata(
      composite("array",
                join("baseType: ", describe_type(array.element_type),
                     ", dataLocation: ", data, ", allocated: ", data),
                ranges));
}

/* A base class is a member with no name, which is how debuggers search it. */
static string describe_member(tree field, const string &record) {
  tree bit_type = DECL_BIT_FIELD_TYPE(field);
  HOST_WIDE_INT offset = int_bit_position(field);
  string extent = bit_type
                      ? join("size: ", tree_to_shwi(DECL_SIZE(field)),
                             ", flags: DIFlagBitField, extraData: i64 ", offset)
                      : size_field(TREE_TYPE(field));
  return metadata(join("!DIDerivedType(tag: DW_TAG_member, ", name_field(field),
                       ", scope: ", record, ", baseType: ",
                       describe_type(bit_type ? bit_type : TREE_TYPE(field)),
                       ", offset: ", offset, ", ", extent, ")"));
}

static string describe_record(tree type) {
  array_descr_info array = {};
  auto read_descriptor = lang_hooks.types.get_array_descr_info;
  if (read_descriptor && read_descriptor(type, &array) && !array.rank)
    return describe_descriptor(array);
  type = TYPE_MAIN_VARIANT(type);
  if (records.count(type))
    return records[type];
  /* Its members may point back to it. */
  string node = records[type] = reserve_metadata();
  std::vector<string> members;
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
    if (TREE_CODE(field) == FIELD_DECL && DECL_FIELD_OFFSET(field) &&
        tree_fits_shwi_p(bit_position(field)) &&
        !variably_modified_type_p(TREE_TYPE(field), NULL_TREE))
      members.push_back(describe_member(field, node));
  define_metadata(
      node,
      "distinct " +
          composite(TREE_CODE(type) == RECORD_TYPE ? "structure" : "union",
                    join(name_field(TYPE_NAME(type)), ", ", size_field(type)),
                    members));
  return node;
}

static string describe_pointer(tree type) {
  return metadata(join(
      "!DIDerivedType(tag: DW_TAG_",
      TREE_CODE(type) == REFERENCE_TYPE ? "reference" : "pointer", "_type, ",
      size_field(type), ", baseType: ", describe_type(TREE_TYPE(type)), ")"));
}

static string describe_vector(tree type) {
  return metadata(composite(
      "array", "baseType: " + describe_type(TREE_TYPE(type)),
      {metadata(join("!DISubrange(count: ", lane_count(type), ")"))}));
}

string describe_type(tree type) {
  tree name = TYPE_NAME(type);
  /* gfortran keeps an array's shape there, beside a type of one dimension. */
  if (TREE_CODE(type) == ARRAY_TYPE && name && TREE_CODE(name) == TYPE_DECL &&
      DECL_ORIGINAL_TYPE(name))
    type = DECL_ORIGINAL_TYPE(name);
  switch (TREE_CODE(type)) {
  case BOOLEAN_TYPE:
  case INTEGER_TYPE:
  case REAL_TYPE:
  case COMPLEX_TYPE:
    return describe_number(type);
  case ENUMERAL_TYPE:
    return describe_enumeration(type);
  case POINTER_TYPE:
  case REFERENCE_TYPE:
    return describe_pointer(type);
  case ARRAY_TYPE:
    return describe_array(type);
  case VECTOR_TYPE:
    return describe_vector(type);
  case RECORD_TYPE:
  case UNION_TYPE:
    return describe_record(type);
  default:
    return metadata(
        "!DIBasicType(tag: DW_TAG_unspecified_type, name: \"void\")");
  }
}

} // namespace emit
