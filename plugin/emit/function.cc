/* Definitions of functions: their parameters, results and attributes. */
#include "plugin/emit/debug.h"

#include "markers.h"

#include <alloc-pool.h>
#include <symbol-summary.h>

#include <symtab-thunks.h>

namespace emit {

static tree returned_type; /* of the current function */

/* The parameters are numbered as in parameter_types. */
static string parameter_name(size_t number) {
  return join("%parameter", (long)number);
}

static void receive_result(tree result) {
  place slot = {parameter_name(0), align_of(returned_type)};
  if (DECL_BY_REFERENCE(result))
    assign(result, {ptr_type_node, slot.pointer});
  else
    bind_local(result, slot);
}

/* Returns the parameters' declarations. */
static std::vector<string> receive_parameters(tree function,
                                              const signature &interface) {
  std::vector<string> items = parameter_types(interface);
  size_t next = 0;
  if (is_aggregate(interface.result)) {
    receive_result(DECL_RESULT(function));
    next++;
  }
  tree parameter = DECL_ARGUMENTS(function);
  for (tree type : interface.parameters) {
    string name = parameter_name(next);
    if (is_aggregate(type))
      bind_local(parameter, {name, align_of(TYPE_MAIN_VARIANT(type))});
    else
      assign(parameter, narrow_from_memory(type, name));
    if (is_aggregate(type) ? !TREE_ADDRESSABLE(parameter)
                           : is_noalias(function, parameter))
      items[next] += " noalias";
    parameter = DECL_CHAIN(parameter);
    next++;
  }
  if (interface.has_chain)
    assign(cfun->static_chain_decl, {ptr_type_node, parameter_name(next++)});
  if (interface.is_variadic)
    set_variadic_arguments(parameter_name(next));
  return items;
}

void translate_return(const greturn *statement) {
  tree result = DECL_RESULT(current_function_decl);
  tree operand = statement ? gimple_return_retval(statement) : NULL_TREE;
  if (is_aggregate(returned_type) || VOID_TYPE_P(returned_type)) {
    if (operand && operand != result && is_aggregate(TREE_TYPE(operand)))
      assign_object(result, operand);
    perform("ret void");
    return;
  }
  value returned = operand
                       ? widen_for_memory(evaluate_as(returned_type, operand))
                       : zero(returned_type);
  perform("ret ", memory_type(returned_type), " ", returned.text);
}

static std::vector<string> translate_body(tree function,
                                          const signature &interface) {
  push_cfun(DECL_STRUCT_FUNCTION(function));
  forget_locals();
  returned_type = interface.result;
  std::vector<string> parameters = receive_parameters(function, interface);
  translate_blocks(single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)), nullptr);
  describe_locals(function);
  pop_cfun();
  return parameters;
}

static string plus_bytes(const string &pointer, const string &bytes) {
  return compute("getelementptr i8, ptr ", pointer, ", i64 ", bytes);
}

/* Moves POINTER from one base class to another, as the C++ ABI says. */
static string adjusted(string pointer, const thunk_info &thunk) {
  if (thunk.this_adjusting)
    pointer = plus_bytes(pointer, to_text(thunk.fixed_offset));
  if (thunk.virtual_offset_p) {
    unsigned align = align_of(ptr_type_node);
    place table = {
        device_virtual_table(load({pointer, align}, ptr_type_node)).text,
        align};
    value offset = load(displaced(table, thunk.virtual_value), ssizetype);
    pointer = plus_bytes(pointer, offset.text);
  }
  if (!thunk.this_adjusting)
    pointer = plus_bytes(pointer, to_text(thunk.fixed_offset));
  return pointer;
}

static string adjusted_unless_null(const string &pointer,
                                   const thunk_info &thunk) {
  value original = {ptr_type_node, pointer};
  place result = temporary(ptr_type_node);
  store(result, original);
  string after = begin_if(compare(NE_EXPR, original, zero(ptr_type_node)));
  store(result, {ptr_type_node, adjusted(pointer, thunk)});
  end_if(after);
  return load(result, ptr_type_node).text;
}

/* A thunk or an alias passes its parameters on. PTX has no weak aliases. */
static std::vector<string> forward(cgraph_node *node,
                                   const signature &interface) {
  const thunk_info *thunk = node->thunk ? thunk_info::get(node) : nullptr;
  tree target = defining_function(
      node->thunk ? node->callees->callee->decl
                  : node->symtab_node::get_alias_target()->decl);
  std::vector<string> types = parameter_types(interface), arguments;
  size_t self = is_aggregate(interface.result) ? 1 : 0;
  for (size_t i = 0; i < types.size(); i++)
    arguments.push_back(thunk && thunk->this_adjusting && i == self
                            ? adjusted(parameter_name(i), *thunk)
                            : parameter_name(i));
  value result =
      call_with(function_symbol(target, interface), interface, arguments);
  if (result_type(interface.result) == "void") {
    perform("ret void");
    return types;
  }
  if (thunk && !thunk->this_adjusting)
    result.text = adjusted_unless_null(result.text, *thunk);
  perform("ret ", memory_type(result.type), " ", widen_for_memory(result).text);
  return types;
}

static string define(tree function, const string &linkage, const string &name,
                     const string &attributes, const string &subprogram) {
  cgraph_node *node = cgraph_node::get(function);
  signature interface = signature_of(function);
  begin_body();
  std::vector<string> parameters = node->alias || node->thunk
                                       ? forward(node, interface)
                                       : translate_body(function, interface);
  for (size_t i = 0; i < parameters.size(); i++)
    parameters[i] += " " + parameter_name(i);
  return join("define ", linkage, result_type(interface.result), " @", name,
              "(", comma_list(parameters), ") convergent nounwind", attributes,
              " !dbg ", subprogram, " ", end_body());
}

/* An outlined region inherits its parent's attributes, which are not meant for
   it. */
static const char *inlining(tree function) {
  if (DECL_ARTIFICIAL(function) && !DECL_DECLARED_INLINE_P(function))
    return "";
  if (has_attribute(function, "noinline"))
    return " noinline";
  if (has_attribute(function, "always_inline"))
    return " alwaysinline";
  return DECL_DECLARED_INLINE_P(function) ? " inlinehint" : "";
}

string define_function(tree function) {
  bool is_shared = TREE_PUBLIC(function) && !DECL_EXTERNAL(function);
  return define(
      function, is_shared ? public_linkage(function) : "internal ",
      symbol_name(function), inlining(function),
      begin_subprogram(user_name(function), DECL_SOURCE_LOCATION(function)));
}

static string region_attributes(const char *map_kinds, const char *flags) {
  return join(" \"" HEDDLE_REGION_ATTRIBUTE "\"=", quoted(map_kinds),
              " \"" HEDDLE_FLAGS_ATTRIBUTE "\"=", quoted(flags),
              requires_shared_memory() ? " \"" HEDDLE_SHARED_MEMORY_ATTRIBUTE
                                         "\""
                                       : "");
}

string define_region(const emit_region &region, const char *flags) {
  string attributes = region_attributes(region.map_kinds, flags);
  if (region.shares_array)
    attributes += " \"" HEDDLE_SHARES_ARRAY_ATTRIBUTE "\"";
  return define(region.function, "", symbol_name(region.function), attributes,
                begin_subprogram(user_name(region.function), region.location));
}

static string finish_initializer(tree subject, long priority, const char *flags,
                                 const string &subprogram) {
  return join("define void @", unique_local_name("initializer"),
              "(ptr %slots) convergent nounwind", region_attributes("", flags),
              " \"" HEDDLE_INITIALIZES_ATTRIBUTE "\"=", "\"",
              symbol_name(subject), "\"",
              " \"" HEDDLE_PRIORITY_ATTRIBUTE "\"=", quoted(to_text(priority)),
              " \"" HEDDLE_NAME_ATTRIBUTE "\"=", quoted(user_name(subject)),
              " !dbg ", subprogram, " ", end_body());
}

string define_initializer(const emit_initializer &initializer,
                          const char *flags) {
  tree variable = initializer.variable;
  string subprogram =
      begin_subprogram(user_name(variable), DECL_SOURCE_LOCATION(variable));
  begin_body();
  push_cfun(DECL_STRUCT_FUNCTION(initializer.function));
  forget_locals();
  translate_blocks(initializer.first, initializer.end);
  pop_cfun();
  long priority = DECL_HAS_INIT_PRIORITY_P(variable)
                      ? DECL_INIT_PRIORITY(variable)
                      : DEFAULT_INIT_PRIORITY;
  return finish_initializer(variable, priority, flags, subprogram);
}

string define_starter(tree function, bool is_constructor, const char *flags) {
  string subprogram =
      begin_subprogram(user_name(function), DECL_SOURCE_LOCATION(function));
  begin_body();
  signature interface = {void_type_node, {}, false, false};
  string symbol = function_symbol(function, interface);
  if (is_constructor)
    call_with(symbol, interface, {});
  else
    call_library(
        integer_type_node, "__cxa_atexit",
        {{ptr_type_node, symbol}, zero(ptr_type_node), zero(ptr_type_node)});
  perform("ret void");
  return finish_initializer(function,
                            is_constructor ? DECL_INIT_PRIORITY(function)
                                           : DECL_FINI_PRIORITY(function),
                            flags, subprogram);
}

} // namespace emit
