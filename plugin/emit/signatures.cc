/* The device's calling convention. The parameters are, in order: where an
   aggregate result goes, the declared ones, the static chain, and the variadic
   arguments' buffer. */
#include "plugin/emit/internal.h"

namespace emit {

static signature signature_of_type(tree type) {
  signature result = {TREE_TYPE(type), {}, stdarg_p(type), false};
  for (tree item = TYPE_ARG_TYPES(type); item && !VOID_TYPE_P(TREE_VALUE(item));
       item = TREE_CHAIN(item))
    result.parameters.push_back(TREE_VALUE(item));
  return result;
}

static tree find_chain(tree *node, int *, void *data) {
  return *node == ((walk_stmt_info *)data)->info ? *node : NULL_TREE;
}

static bool mentions(function *body, tree decl) {
  basic_block block;
  FOR_EACH_BB_FN(block, body) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at);
         gsi_next(&at)) {
      walk_stmt_info walk = {};
      walk.info = decl;
      if (walk_gimple_op(gsi_stmt(at), find_chain, &walk))
        return true;
    }
  }
  return false;
}

/* At -O0 every nested function is given a chain. One that ignores it is an
   ordinary function here, so that its address needs no trampoline. */
bool uses_static_chain(tree function) {
  static std::map<tree, bool> answers;
  struct function *body = DECL_STRUCT_FUNCTION(function);
  if (!body || !body->cfg || !body->static_chain_decl)
    return false;
  auto [answer, is_new] = answers.emplace(function, false);
  if (is_new)
    answer->second = mentions(body, body->static_chain_decl);
  return answer->second;
}

/* An old-style definition receives its numbers promoted, or as an earlier
   prototype says. */
static tree received_type(tree function, tree parameter, tree declared) {
  tree type = TREE_TYPE(parameter);
  if (!lang_GNU_C() || !(is_integer(type) || is_device_real(type)))
    return type;
  if (!prototype_p(TREE_TYPE(function)))
    return DECL_ARG_TYPE(parameter);
  return declared && !is_aggregate(declared) ? declared : type;
}

signature signature_of(tree function) {
  signature result = signature_of_type(TREE_TYPE(function));
  if (!has_device_body(function))
    return result;
  cgraph_node *node = cgraph_node::get(function);
  if (node->alias)
    return signature_of(node->get_alias_target()->decl);
  if (node->thunk)
    return result;
  std::vector<tree> declared = std::move(result.parameters);
  result.parameters.clear();
  for (tree item = DECL_ARGUMENTS(function); item; item = DECL_CHAIN(item)) {
    size_t i = result.parameters.size();
    result.parameters.push_back(received_type(
        function, item, i < declared.size() ? declared[i] : NULL_TREE));
  }
  result.has_chain = uses_static_chain(function);
  return result;
}

/* What the call itself says, for a callee whose definition is not at hand. */
signature signature_of_call(const gcall *call) {
  signature result = signature_of_type(gimple_call_fntype(call));
  if (!result.is_variadic)
    for (size_t i = result.parameters.size(); i < gimple_call_num_args(call);
         i++)
      result.parameters.push_back(TREE_TYPE(gimple_call_arg(call, i)));
  /* gfortran declares some of its library with default reals whatever the kind,
     and the host passes what the argument is. */
  for (size_t i = 0; lang_GNU_Fortran() && i < result.parameters.size() &&
                     i < gimple_call_num_args(call);
       i++)
    if (tree type = TREE_TYPE(gimple_call_arg(call, i));
        FLOAT_TYPE_P(type) && FLOAT_TYPE_P(result.parameters[i]))
      result.parameters[i] = type;
  result.has_chain = gimple_call_chain(call) != NULL_TREE;
  return result;
}

static const char *extension(tree type) {
  if (!is_integer(type) || size_of(type) >= size_of(integer_type_node))
    return nullptr;
  return TYPE_UNSIGNED(type) ? "zeroext" : "signext";
}

string parameter_type(tree type) {
  if (is_aggregate(type))
    return "ptr";
  return extension(type) ? join(memory_type(type), " ", extension(type))
                         : memory_type(type);
}

string result_type(tree type) {
  if (is_aggregate(type))
    return "void";
  return extension(type) ? join(extension(type), " ", memory_type(type))
                         : memory_type(type);
}

std::vector<string> parameter_types(const signature &interface) {
  std::vector<string> types;
  if (is_aggregate(interface.result))
    types.emplace_back("ptr");
  for (tree type : interface.parameters)
    types.push_back(parameter_type(type));
  if (interface.has_chain)
    types.emplace_back("ptr");
  if (interface.is_variadic)
    types.emplace_back("ptr");
  return types;
}

} // namespace emit
