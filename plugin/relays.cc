/* A caller cannot see whether a function in another file lets the host run
   ahead. So each function has a flag, a byte that every file which needs it
   defines weakly. A relay raises its own when it first meets a construct, or
   calls a function whose flag is raised:

     if (flag_of_step) { flag_of_solve = 1; heddle_run_ahead(step's token); }
     else if (flag_of_solve) heddle_catch_up();
     step();

   Code that never leads to a construct only tests those bytes, and needs no
   run-time library. */
#include "plugin/relays.h"

#include "plugin/twin.h"

bool may_call_relay(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  if (!callee || !DECL_EXTERNAL(callee) || fndecl_built_in_p(callee) ||
      DECL_IN_SYSTEM_HEADER(callee) || gimple_call_noreturn_p(call) ||
      is_checked)
    return false;
  const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(callee));
  for (const char *library : {"_gfortran_", "omp_", "GOMP_", "heddle_",
                              "__cxa_", "MPI_", "mpi_", "_Zd", "_Zn"})
    if (startswith(name, library))
      return false;
  /* Files with no region are left alone, but for their calls of subroutines. */
  return has_launches() || VOID_TYPE_P(gimple_call_return_type(call));
}

static tree find_flag(const char *prefix, tree function, bool is_public) {
  const char *name = targetm.strip_name_encoding(
      IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)));
  tree symbol = get_identifier((std::string(prefix) + name).c_str());
  if (varpool_node *known = varpool_node::get_for_asmname(symbol))
    return known->decl;
  tree flag =
      build_decl(UNKNOWN_LOCATION, VAR_DECL, symbol, unsigned_char_type_node);
  SET_DECL_ASSEMBLER_NAME(flag, symbol);
  TREE_STATIC(flag) = DECL_ARTIFICIAL(flag) = DECL_IGNORED_P(flag) = true;
  TREE_USED(flag) = DECL_PRESERVE_P(flag) = TREE_THIS_VOLATILE(flag) = true;
  if (is_public) {
    TREE_PUBLIC(flag) = DECL_WEAK(flag) = true;
    DECL_VISIBILITY(flag) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(flag) = true;
  }
  varpool_node::add(flag);
  return flag;
}

tree flag_of(tree function) {
  return find_flag("heddle_relay.", function, TREE_PUBLIC(function));
}

tree private_flag_of(tree function) {
  return find_flag("heddle_is_live.", function, false);
}

gimple *raise_flag(tree flag) {
  return gimple_build_assign(flag, build_one_cst(unsigned_char_type_node));
}

gimple_stmt_iterator if_flag(gimple_stmt_iterator place, tree flag,
                             bool is_raised) {
  tree value = make_ssa_name(unsigned_char_type_node);
  gimple *load = gimple_build_assign(value, flag);
  gsi_insert_before(&place, load, GSI_SAME_STMT);
  gcond *test = gimple_build_cond(is_raised ? NE_EXPR : EQ_EXPR, value,
                                  build_zero_cst(unsigned_char_type_node),
                                  NULL_TREE, NULL_TREE);
  return gsi_start_bb(insert_cond_bb(gimple_bb(load), load, test,
                                     is_raised
                                         ? profile_probability::very_unlikely()
                                         : profile_probability::very_likely()));
}
