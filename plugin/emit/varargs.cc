/* Variadic arguments lie in the caller's buffer, each at its natural alignment.
   A va_list starts with a cursor into it. */
#include "plugin/emit/internal.h"

namespace emit {

static string received;

void set_variadic_arguments(const string &pointer) { received = pointer; }

string pack_variadic_arguments(const gcall *call, unsigned first) {
  std::vector<HOST_WIDE_INT> offsets;
  HOST_WIDE_INT size = 0;
  unsigned align = align_of(ptr_type_node);
  for (unsigned i = first; i < gimple_call_num_args(call); i++) {
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(gimple_call_arg(call, i)));
    if (size_of(type) < 0)
      return unsupported("a variadic argument of variable size").text;
    offsets.push_back(ROUND_UP(size, (HOST_WIDE_INT)align_of(type)));
    size = offsets.back() + size_of(type);
    align = MAX(align, align_of(type));
  }
  if (offsets.empty())
    return "null";
  place buffer = temporary_bytes(size, align);
  for (unsigned i = 0; i < offsets.size(); i++) {
    tree operand = gimple_call_arg(call, first + i);
    place slot = displaced(buffer, offsets[i]);
    if (is_aggregate(TREE_TYPE(operand)))
      copy_bytes(slot, place_of(operand), size_of_object(operand));
    else
      store(slot, evaluate(operand));
  }
  return buffer.pointer;
}

static place cursor_of(const gcall *call, unsigned number) {
  return {argument(call, number).text, align_of(ptr_type_node)};
}

void translate_va_start(gcall *call) {
  store(cursor_of(call, 0), {ptr_type_node, received});
}

void translate_va_copy(gcall *call) {
  value cursor = load(cursor_of(call, 1), ptr_type_node);
  store(cursor_of(call, 0), cursor);
}

/* Not llvm.ptrmask, on which LLVM 22's address space inference crashes. */
static place aligned_up(const value &pointer, unsigned align) {
  value distance = unary(NEGATE_EXPR, sizetype, convert(sizetype, pointer));
  value padding =
      binary(BIT_AND_EXPR, sizetype, distance, integer(sizetype, align - 1));
  return {binary(POINTER_PLUS_EXPR, ptr_type_node, pointer, padding).text,
          align};
}

void translate_va_arg(gcall *call) {
  /* The second operand is a null pointer to the argument's type. */
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(TREE_TYPE(gimple_call_arg(call, 1))));
  if (size_of(type) < 0) {
    unsupported("a variadic argument of variable size");
    return;
  }
  place cursor = cursor_of(call, 0);
  place slot = aligned_up(load(cursor, ptr_type_node), align_of(type));
  store(cursor, {ptr_type_node, displaced(slot, size_of(type)).pointer});
  tree target = gimple_call_lhs(call);
  if (target && is_aggregate(type))
    copy_bytes(place_of(target), slot, size_of_object(target));
  else if (target)
    assign(target, load(slot, type));
}

} // namespace emit
