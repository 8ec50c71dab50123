/* A pointer or reference to a function must reach a region with the host's
   value, which the device then translates. GCC treats it as one to data: it
   maps a byte of the function, or has the pointer made null. */
#include "plugin/maps/maps.h"

static bool leads_to_function(tree type) {
  return POINTER_TYPE_P(type) && FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type));
}

static bool attaches_function(tree clause) {
  return is_map(clause, GOMP_MAP_ATTACH_ZERO_LENGTH_ARRAY_SECTION) &&
         leads_to_function(TREE_TYPE(OMP_CLAUSE_DECL(clause)));
}

void spare_functions(construct *work) {
  /* GCC gives a member or a capture two clauses, of which this is the second.
   */
  remove_clauses(work->clauses(), [](tree clause) {
    return attaches_function(clause) ||
           attaches_function(OMP_CLAUSE_CHAIN(clause));
  });
  for (tree variable : outer_variables(OMP_TARGET_BODY(work->node))) {
    tree type = TREE_TYPE(variable);
    if (TREE_CODE(type) != REFERENCE_TYPE || !leads_to_function(type))
      continue;
    tree pointer = create_tmp_var(build_pointer_type(TREE_TYPE(type)));
    gimplify_assign(pointer, fold_convert(TREE_TYPE(pointer), variable),
                    work->before);
    remove_clauses(work->clauses(), [variable](tree clause) {
      return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE &&
             OMP_CLAUSE_DECL(clause) == variable;
    });
    each_node(&OMP_TARGET_BODY(work->node), [=](tree *node) {
      if (*node == variable)
        *node = pointer;
    });
    OMP_CLAUSE_DECL(add_clause(work->clauses(), OMP_CLAUSE_FIRSTPRIVATE)) =
        pointer;
  }
}

static bool passes_function(tree clause) {
  if (!is_map(clause, GOMP_MAP_FIRSTPRIVATE_POINTER))
    return false;
  tree type = TREE_TYPE(OMP_CLAUSE_DECL(clause));
  return leads_to_function(TREE_CODE(type) == REFERENCE_TYPE ? TREE_TYPE(type)
                                                             : type);
}

void pass_function_pointers(tree *clauses) {
  for (tree clause : remove_clauses(clauses, [](tree each) {
         return passes_function(each) ||
                passes_function(OMP_CLAUSE_CHAIN(each));
       }))
    if (passes_function(clause))
      OMP_CLAUSE_DECL(add_clause(clauses, OMP_CLAUSE_FIRSTPRIVATE)) =
          OMP_CLAUSE_DECL(clause);
}
