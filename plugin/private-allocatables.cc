/* GCC 12 leaves the descriptor of an allocatable that is private to a target
   region undefined, and LLVM deletes code that branches on such a value. */
#include "plugin/twin.h"

void clear_private_allocatables(gimple *region) {
  gbind *body = gimple_seq_first_stmt_as_a_bind(gimple_omp_body(region));
  for (tree clause = gimple_omp_target_clauses(region); body && clause;
       clause = OMP_CLAUSE_CHAIN(clause)) {
    if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_PRIVATE)
      continue;
    tree variable = OMP_CLAUSE_DECL(clause);
    tree type = TREE_TYPE(variable);
    if (!VAR_P(variable) || DECL_HAS_VALUE_EXPR_P(variable) ||
        !lang_hooks.decls.omp_private_outer_ref(variable) ||
        (TREE_CODE(type) != RECORD_TYPE && TREE_CODE(type) != POINTER_TYPE))
      continue;
    gimple *clear = gimple_build_assign(variable, build_zero_cst(type));
    gimple_set_location(clear, gimple_location(region));
    gimple_stmt_iterator start = gsi_start(*gimple_bind_body_ptr(body));
    gsi_insert_before_without_update(&start, clear, GSI_SAME_STMT);
  }
}
