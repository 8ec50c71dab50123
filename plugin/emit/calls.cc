/* Calls of functions. */
#include "plugin/emit/internal.h"

#include "markers.h"
#include "plugin/build.h"

namespace emit {

/* Returns poison if there is no result in a register. */
value call_with(const string &callee, const signature &interface,
                const std::vector<string> &arguments) {
  std::vector<string> items = parameter_types(interface);
  for (size_t i = 0; i < items.size(); i++)
    items[i] += " " + arguments[i];
  bool may_approximate = flag_unsafe_math_optimizations &&
                         result_type(interface.result) == "float";
  string text = join("call ", may_approximate ? "afn " : "",
                     result_type(interface.result), " ", callee, "(",
                     comma_list(items), ") convergent nounwind");
  if (lang_GNU_Fortran() &&
      (callee == "@malloc" || callee == "@calloc" || callee == "@realloc"))
    text += " \"" HEDDLE_FORTRAN_ATTRIBUTE "\"";
  if (result_type(interface.result) != "void")
    return narrow_from_memory(interface.result, compute(text));
  perform(text);
  return poison(interface.result);
}

value call_library(tree result, const string &name,
                   const std::vector<value> &arguments) {
  signature interface = {result, {}, false, false};
  std::vector<string> texts;
  for (const value &item : arguments) {
    interface.parameters.push_back(item.type);
    texts.push_back(widen_for_memory(item).text);
  }
  return call_with(library_symbol(name, interface), interface, texts);
}

value unsupported(const string &construct, tree type) {
  call_library(void_type_node, "heddle_unsupported",
               {{ptr_type_node, string_symbol(construct, 1)}});
  return poison(type);
}

static value mismatch(tree type) {
  return unsupported("a call whose types differ from its function's", type);
}

/* A value that crosses a call whose two sides disagree on its type. */
static value coerce(tree type, const value &operand) {
  if (FLOAT_TYPE_P(type) != FLOAT_TYPE_P(operand.type))
    return mismatch(type);
  return convert(type, operand);
}

static string copy_of_argument(tree object) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(object));
  place original = place_of(object);
  if (TREE_ADDRESSABLE(type))
    return original.pointer;
  value size = size_of_object(object);
  place copy =
      size_of(type) >= 0
          ? temporary(type)
          : place{compute("alloca i8, ", size, ", align ", align_of(type)),
                  align_of(type)};
  copy_bytes(copy, original, size);
  return copy.pointer;
}

static string pass(tree type, tree operand) {
  if (is_aggregate(TREE_TYPE(operand))) {
    if (!is_aggregate(type))
      return mismatch(type).text;
    if (TREE_CODE(operand) == CONSTRUCTOR && CONSTRUCTOR_NELTS(operand) == 0) {
      place empty = temporary(TREE_TYPE(operand));
      clear_bytes(empty, size_of_object(operand));
      return empty.pointer;
    }
    return copy_of_argument(operand);
  }
  /* C++ passes the address of an object that cannot be copied bytewise. */
  if (is_aggregate(type))
    return TREE_ADDRESSABLE(type) ? evaluate_as(ptr_type_node, operand).text
                                  : mismatch(ptr_type_node).text;
  return widen_for_memory(coerce(type, evaluate(operand))).text;
}

static void pass_arguments(const gcall *call, const signature &interface,
                           std::vector<string> *arguments) {
  unsigned declared = interface.parameters.size();
  for (unsigned i = 0; i < declared; i++)
    arguments->push_back(
        i < gimple_call_num_args(call)
            ? pass(interface.parameters[i], gimple_call_arg(call, i))
            : "zeroinitializer");
  if (tree chain = gimple_call_chain(call); interface.has_chain)
    arguments->push_back(chain ? evaluate(chain).text : "null");
  if (interface.is_variadic)
    arguments->push_back(pack_variadic_arguments(call, declared));
}

/* The callee may still read the target, unless GCC has shown otherwise. */
static bool returns_in_place(const gcall *call, const place &target,
                             tree type) {
  return TREE_ADDRESSABLE(type) || size_of(type) < 0 ||
         (gimple_call_return_slot_opt_p(call) &&
          target.align >= align_of(type));
}

static void call_for_aggregate(const gcall *call, const string &callee,
                               const signature &interface) {
  tree target = gimple_call_lhs(call), type = interface.result;
  place to = target ? place_of(target) : temporary(type);
  bool in_place = !target || returns_in_place(call, to, type);
  place result = in_place ? to : temporary(type);
  std::vector<string> arguments = {result.pointer};
  pass_arguments(call, interface, &arguments);
  call_with(callee, interface, arguments);
  if (!in_place)
    copy_bytes(to, result, size_of_object(target));
}

static void call_function(const gcall *call, const string &callee,
                          const signature &interface) {
  tree target = gimple_call_lhs(call);
  if (target &&
      is_aggregate(TREE_TYPE(target)) != is_aggregate(interface.result)) {
    mismatch(void_type_node);
  } else if (is_aggregate(interface.result)) {
    call_for_aggregate(call, callee, interface);
  } else {
    std::vector<string> arguments;
    pass_arguments(call, interface, &arguments);
    value result = call_with(callee, interface, arguments);
    if (target && !VOID_TYPE_P(result.type))
      assign(target, coerce(TREE_TYPE(target), result));
  }
}

static void call_directly(gcall *call, tree callee) {
  if (has_device_body(callee)) {
    signature interface = signature_of(callee);
    call_function(call, function_symbol(callee, interface), interface);
  } else if (!translate_atomic(call, callee) &&
             !translate_builtin(call, callee)) {
    signature interface = signature_of_call(call);
    call_function(call, function_symbol(callee, interface), interface);
  }
}

static void call_indirectly(gcall *call) {
  note_indirect_call(call);
  call_function(call, evaluate_as(ptr_type_node, gimple_call_fn(call)).text,
                signature_of_call(call));
}

static tree region_of(const gcall *launch) {
  return TREE_OPERAND(gimple_call_arg(launch, 1), 0);
}

static bool is_reverse_offload(const gcall *call) {
  return calls_builtin(call, BUILT_IN_GOMP_TARGET) &&
         has_attribute(region_of(call), TAG_ANCESTOR);
}

static void run_on_host(const gcall *launch) {
  call_library(void_type_node, "heddle_run_on_host",
               {{ptr_type_node, host_address_of(region_of(launch))},
                argument(launch, 2),
                argument(launch, 3),
                argument(launch, 4),
                argument(launch, 5)});
}

void translate_call(gcall *call) {
  tree callee = gimple_call_fndecl(call);
  if (gimple_call_internal_p(call))
    translate_internal_call(call);
  else if (is_twin_marker(callee))
    set_result(call, integer(integer_type_node, 1));
  else if (gimple_call_flags(call) & ECF_RETURNS_TWICE)
    unsupported("setjmp");
  else if (gimple_call_va_arg_pack_p(call))
    unsupported("__builtin_va_arg_pack");
  else if (is_reverse_offload(call))
    run_on_host(call);
  else if (callee)
    call_directly(call, defining_function(callee));
  else
    call_indirectly(call);
}

} // namespace emit
