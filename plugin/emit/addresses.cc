/* Where the object that a reference names lies, and how it is aligned. Every
   local lives in memory; LLVM promotes it. */
#include "plugin/emit/debug.h"

namespace emit {

static std::map<tree, place> locals;

void forget_locals() { locals.clear(); }

void bind_local(tree decl, const place &where) { locals[decl] = where; }

string pointer_to_local(tree decl) {
  auto known = locals.find(decl);
  return known == locals.end() ? "" : known->second.pointer;
}

static place allocate(const char *stem, const string &type, unsigned align) {
  return {add_entry_instruction(stem, join("alloca ", type, ", align ", align),
                                current_line()),
          align};
}

static place nowhere(const string &construct) {
  return {unsupported(construct).text, 1};
}

static place allocate_object(const char *stem, tree type, unsigned align) {
  if (size_of(type) < 0)
    return nowhere("a temporary of variable size");
  bool is_bytes = is_aggregate(type) || TREE_CODE(type) == COMPLEX_TYPE;
  return allocate(
      stem, is_bytes ? join("[", size_of(type), " x i8]") : memory_type(type),
      align);
}

place temporary(tree type) { return allocate_object("", type, align_of(type)); }

place temporary_bytes(HOST_WIDE_INT size, unsigned align) {
  return allocate("", join("[", size, " x i8]"), align);
}

static place local_place(tree node) {
  if (TREE_CODE(node) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(node))
    node = SSA_NAME_VAR(node);
  auto known = locals.find(node);
  if (known != locals.end())
    return known->second;
  tree type = TREE_TYPE(node);
  if (!DECL_P(node))
    return locals[node] = temporary(type);
  return locals[node] = allocate_object(
             DECL_NAME(node) ? IDENTIFIER_POINTER(DECL_NAME(node)) : "", type,
             MAX(DECL_ALIGN_UNIT(node), align_of(type)));
}

static place global_place(tree variable) {
  if (DECL_THREAD_LOCAL_P(variable))
    return nowhere(join("thread-local variable '", user_name(variable), "'"));
  if (DECL_HARD_REGISTER(variable))
    return nowhere(join("register variable '", user_name(variable), "'"));
  string symbol = variable_symbol(variable);
  if (lacks_initializer(symbol))
    return nowhere(join("the circular or host-only initialiser of '",
                        user_name(variable), "'"));
  if (is_link_variable(variable))
    return {load({symbol, align_of(ptr_type_node)}, ptr_type_node).text,
            align_of(TREE_TYPE(variable))};
  describe_global(variable, symbol);
  return {symbol, MAX(DECL_ALIGN_UNIT(variable), 1)};
}

static unsigned align_after(unsigned align, HOST_WIDE_INT step) {
  return step == 0 ? align : MIN(align, least_bit_hwi(step));
}

/* An address made from a number, as in offsetof, points into no object. */
const char *step_from(const string &pointer) {
  return pointer == "null" || has_prefix(pointer, "inttoptr")
             ? "getelementptr "
             : "getelementptr inbounds ";
}

place displaced(const place &base, HOST_WIDE_INT bytes) {
  place result = base;
  if (bytes != 0)
    result.pointer = compute(step_from(base.pointer), "i8, ptr ", base.pointer,
                             ", i64 ", bytes);
  result.align = align_after(base.align, bytes);
  return result;
}

static place indexed(const place &base, const value &number,
                     HOST_WIDE_INT size) {
  return {compute(step_from(base.pointer), "[", size, " x i8], ptr ",
                  base.pointer, ", ", number),
          align_after(base.align, size)};
}

static place at_bits(const place &base, HOST_WIDE_INT first, unsigned count) {
  first += base.bit_offset;
  place result = displaced(base, first / BITS_PER_UNIT);
  result.bit_offset = first % BITS_PER_UNIT;
  result.bit_count = count;
  return result;
}

static place locate(tree reference);

static place pointee_place(tree reference) {
  tree pointer = TREE_OPERAND(reference, 0);
  HOST_WIDE_INT offset = mem_ref_offset(reference).force_shwi().to_constant();
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return displaced(locate(TREE_OPERAND(pointer, 0)), offset);
  place result =
      displaced({evaluate_as(ptr_type_node, pointer).text, 1}, offset);
  result.align = MAX(min_align_of_type(TREE_TYPE(reference)), 1);
  return result;
}

static place field_place(tree reference) {
  place base = locate(TREE_OPERAND(reference, 0));
  tree field = TREE_OPERAND(reference, 1);
  HOST_WIDE_INT bits = tree_to_shwi(DECL_FIELD_BIT_OFFSET(field));
  tree offset = DECL_FIELD_OFFSET(field);
  if (tree units = TREE_OPERAND(reference, 2)) {
    base = indexed(base, evaluate_as(ssizetype, units),
                   DECL_OFFSET_ALIGN(field) / BITS_PER_UNIT);
  } else if (tree_fits_shwi_p(offset)) {
    bits += tree_to_shwi(offset) * BITS_PER_UNIT;
  } else {
    base = indexed(base, evaluate_as(ssizetype, offset), 1);
  }
  return at_bits(base, bits,
                 DECL_BIT_FIELD_TYPE(field) ? tree_to_uhwi(DECL_SIZE(field))
                                            : 0);
}

static place element_place(tree reference) {
  tree array = TREE_OPERAND(reference, 0);
  tree position = TREE_OPERAND(reference, 1);
  tree lowest = array_ref_low_bound(reference);
  tree element = TREE_TYPE(TREE_TYPE(array));
  place base = locate(array);
  value number = evaluate_as(ssizetype, position);
  if (!integer_zerop(lowest))
    number =
        binary(MINUS_EXPR, ssizetype, number, evaluate_as(ssizetype, lowest));
  tree units = TREE_OPERAND(reference, 3);
  if (!units && size_of(element) >= 0)
    return indexed(base, number, size_of(element));
  if (!units && !TYPE_SIZE_UNIT(element))
    return nowhere("an array of elements of unknown size");
  value size = evaluate_as(ssizetype, units ? units : TYPE_SIZE_UNIT(element));
  return indexed(base, binary(MULT_EXPR, ssizetype, number, size),
                 units ? align_of(element) : 1);
}

static place bits_place(tree reference) {
  tree type = TREE_TYPE(reference);
  HOST_WIDE_INT count = tree_to_shwi(TREE_OPERAND(reference, 1));
  HOST_WIDE_INT first = tree_to_shwi(TREE_OPERAND(reference, 2));
  bool is_whole =
      first % BITS_PER_UNIT == 0 && count == size_of(type) * BITS_PER_UNIT;
  if (!is_whole && !is_integer(type))
    return nowhere("a bit-field of this type");
  return at_bits(locate(TREE_OPERAND(reference, 0)), first,
                 is_whole ? 0 : count);
}

static place function_place(tree function) {
  function = defining_function(function);
  return {function_symbol(function, signature_of(function)), 1};
}

static place constant_place(tree node) {
  string symbol = constant_symbol(node);
  if (symbol.empty())
    return nowhere("this constant");
  return {symbol, align_of(TREE_TYPE(node))};
}

static place spilled(tree operand) {
  place copy = temporary(TREE_TYPE(operand));
  store(copy, evaluate(operand));
  return copy;
}

static place locate(tree reference) {
  switch (TREE_CODE(reference)) {
  case VAR_DECL:
    return is_global_var(reference) ? global_place(reference)
                                    : local_place(reference);
  case PARM_DECL:
  case RESULT_DECL:
  case SSA_NAME:
    return local_place(reference);
  case FUNCTION_DECL:
    return function_place(reference);
  case LABEL_DECL:
    return {integer(ptr_type_node, label_number(reference)).text, 1};
  case MEM_REF:
    return pointee_place(reference);
  case COMPONENT_REF:
    return field_place(reference);
  case ARRAY_REF:
  case ARRAY_RANGE_REF:
    return element_place(reference);
  case BIT_FIELD_REF:
    return bits_place(reference);
  case IMAGPART_EXPR:
    return displaced(locate(TREE_OPERAND(reference, 0)),
                     size_of(TREE_TYPE(reference)));
  case REALPART_EXPR:
  case VIEW_CONVERT_EXPR:
  case WITH_SIZE_EXPR:
    return locate(TREE_OPERAND(reference, 0));
  case ADDR_EXPR:
    return spilled(reference);
  case CONST_DECL:
  case CONSTRUCTOR:
    return constant_place(reference);
  default:
    return CONSTANT_CLASS_P(reference)
               ? constant_place(reference)
               : nowhere(get_tree_code_name(TREE_CODE(reference)));
  }
}

place place_of(tree reference) {
  if (reverse_storage_order_for_component_p(reference) ||
      ((TREE_CODE(reference) == MEM_REF ||
        TREE_CODE(reference) == BIT_FIELD_REF) &&
       REF_REVERSE_STORAGE_ORDER(reference)))
    return nowhere("scalar_storage_order");
  place result = locate(reference);
  result.is_volatile = (DECL_P(reference) || REFERENCE_CLASS_P(reference)) &&
                       TREE_THIS_VOLATILE(reference);
  result.alias_tag = alias_tag(reference);
  return result;
}

/* A base class's field is smaller than its type where the tail padding holds
   other members. */
value size_of_object(tree reference) {
  if (TREE_CODE(reference) == WITH_SIZE_EXPR)
    return evaluate_as(sizetype, TREE_OPERAND(reference, 1));
  tree size = TYPE_SIZE_UNIT(TREE_TYPE(reference));
  if (TREE_CODE(reference) == COMPONENT_REF) {
    tree field_size = DECL_SIZE_UNIT(TREE_OPERAND(reference, 1));
    if (field_size && TREE_CODE(field_size) == INTEGER_CST)
      size = field_size;
  }
  if (!size || TREE_CODE(size) != INTEGER_CST)
    return unsupported("an object of unknown size", sizetype);
  return evaluate_as(sizetype, size);
}

} // namespace emit
