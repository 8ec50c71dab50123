/* What GCC knows of aliasing, as far as it also holds under LLVM's rules. */
#include "plugin/emit/internal.h"

#include <alias.h>

namespace emit {

/* GCC lets a record alias anything if it is a Fortran descriptor or has an
   array of bytes, but its named fields still have their own types. */
static bool aliases_anything(tree type) {
  if (lookup_attribute("may_alias", TYPE_ATTRIBUTES(type)))
    return true;
  return get_alias_set(type) == 0 &&
         !(is_aggregate(type) && TYPE_TYPELESS_STORAGE(type));
}

/* A MEM_REF's offset has the type of the pointer that the source used. */
static bool follows_own_pointer(tree reference) {
  tree pointer = TREE_TYPE(TREE_OPERAND(reference, 1));
  return !TYPE_REF_CAN_ALIAS_ALL(pointer) &&
         !aliases_anything(TREE_TYPE(pointer)) &&
         get_alias_set(TREE_TYPE(pointer)) ==
             get_alias_set(TREE_TYPE(reference));
}

/* Whether REFERENCE reads its object as the type that it was declared with. */
static bool is_plainly_typed(tree reference) {
  for (; handled_component_p(reference);
       reference = TREE_OPERAND(reference, 0)) {
    tree_code code = TREE_CODE(reference);
    tree outer = TREE_TYPE(TREE_OPERAND(reference, 0));
    if (code == VIEW_CONVERT_EXPR || code == BIT_FIELD_REF ||
        TREE_CODE(outer) == UNION_TYPE || aliases_anything(outer) ||
        (code == COMPONENT_REF &&
         DECL_BIT_FIELD_TYPE(TREE_OPERAND(reference, 1))))
      return false;
  }
  if (TREE_CODE(reference) == MEM_REF)
    return follows_own_pointer(reference);
  /* Procedures may see a Fortran common block as different types. */
  return VAR_P(reference) && is_global_var(reference) &&
         !DECL_COMMON(reference);
}

/* The classes are the machine's types, which all units and languages agree on:
   one for all pointers, and one for all integers of a size. */
string alias_tag(tree reference) {
  tree type = scalar_type(TREE_TYPE(reference));
  if (!flag_strict_aliasing ||
      !(is_pointer(type) || is_integer(type) || is_device_real(type)) ||
      size_of(type) == 1 || !is_plainly_typed(reference) ||
      aliases_anything(TREE_TYPE(reference)))
    return "";
  string root = metadata("!{!\"heddle types\"}");
  string kind =
      metadata(join("!{!", quoted(memory_type(type)), ", ", root, ", i64 0}"));
  return metadata(join("!{", kind, ", ", kind, ", i64 0}"));
}

static bool may_synchronise(tree function);

static bool call_may_synchronise(const gcall *call) {
  if (gimple_call_internal_p(call))
    return gimple_call_internal_fn(call) == IFN_ATOMIC_COMPARE_EXCHANGE;
  if (!gimple_call_fndecl(call))
    return true;
  if (gimple_call_flags(call) & (ECF_CONST | ECF_PURE | ECF_NORETURN))
    return false;
  tree callee = defining_function(gimple_call_fndecl(call));
  if (has_device_body(callee))
    return may_synchronise(callee);
  string name = symbol_name(callee);
  return !fndecl_built_in_p(callee, BUILT_IN_NORMAL) ||
         has_prefix(name, "GOMP_") || has_prefix(name, "__atomic_") ||
         has_prefix(name, "__sync_");
}

static bool body_may_synchronise(tree function) {
  struct function *body = DECL_STRUCT_FUNCTION(function);
  if (!body || !body->cfg)
    return true;
  basic_block block;
  FOR_EACH_BB_FN(block, body) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at);
         gsi_next(&at)) {
      gimple *statement = gsi_stmt(at);
      gcall *call = dyn_cast<gcall *>(statement);
      if (is_a<gasm *>(statement) || (call && call_may_synchronise(call)))
        return true;
    }
  }
  return false;
}

static bool may_synchronise(tree function) {
  static std::map<tree, bool> answers;
  /* A recursive call finds the cautious answer. */
  auto [answer, is_new] = answers.emplace(function, true);
  if (is_new)
    answer->second = body_may_synchronise(function);
  return answer->second;
}

/* LLVM moves the accesses of a noalias pointer across calls, and GCC does not.
   So GCC marks as restrict what threads share across a barrier: Fortran's
   dummy arguments, and an outlined region's data. */
bool is_noalias(tree function, tree parameter) {
  tree type = TREE_TYPE(parameter);
  return POINTER_TYPE_P(type) && TYPE_RESTRICT(type) &&
         !DECL_ARTIFICIAL(function) && !TYPE_VOLATILE(TREE_TYPE(type)) &&
         !may_synchronise(function);
}

} // namespace emit
