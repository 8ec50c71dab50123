/* The uses_allocators clause, which GCC 16 parses and then refuses. A region
   with uses_allocators(memspace(m), traits(t) : a) becomes

     #pragma omp target private(a)
     {
       a = omp_init_allocator(m, size of t, t);
       BODY
       omp_destroy_allocator(a);
     } */
#include "plugin/maps/maps.h"

#if GCC_MAJOR < 16
void make_allocators(tree) {}
#else
static tree new_allocator(tree clause) {
  tree space = OMP_CLAUSE_USES_ALLOCATORS_MEMSPACE(clause);
  tree traits = OMP_CLAUSE_USES_ALLOCATORS_TRAITS(clause);
  return call_routine(
      "omp_init_allocator",
      TREE_TYPE(OMP_CLAUSE_USES_ALLOCATORS_ALLOCATOR(clause)),
      {space ? fold_convert(size_type_node, space) : size_zero_node,
       build_int_cst(integer_type_node,
                     traits ? array_length(TREE_TYPE(traits)) : 0),
       traits ? build_fold_addr_expr(traits) : null_pointer_node});
}

void make_allocators(tree region) {
  tree *clauses = &OMP_TARGET_CLAUSES(region);
  for (tree clause : remove_clauses(clauses, [](tree each) {
         return OMP_CLAUSE_CODE(each) == OMP_CLAUSE_USES_ALLOCATORS;
       })) {
    tree allocator = OMP_CLAUSE_USES_ALLOCATORS_ALLOCATOR(clause);
    if (!VAR_P(allocator) && TREE_CODE(allocator) != PARM_DECL)
      continue; /* A predefined one is on every device. */
    if (tree traits = OMP_CLAUSE_USES_ALLOCATORS_TRAITS(clause))
      mark_addressable(traits);
    OMP_CLAUSE_DECL(add_clause(clauses, OMP_CLAUSE_PRIVATE)) = allocator;
    tree code = NULL_TREE;
    for (tree statement :
         {build2(MODIFY_EXPR, void_type_node, allocator, new_allocator(clause)),
          OMP_TARGET_BODY(region),
          call_routine("omp_destroy_allocator", void_type_node, {allocator})})
      append_to_statement_list(statement, &code);
    OMP_TARGET_BODY(region) =
        build3(BIND_EXPR, void_type_node, NULL_TREE, code, make_node(BLOCK));
    TREE_SIDE_EFFECTS(OMP_TARGET_BODY(region)) = 1;
  }
}
#endif
