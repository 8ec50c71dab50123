/* Fortran's names for other objects: associate names, those of select type and
   select rank, a function's result and Cray pointees. A region changes the
   object itself. */
#include "plugin/maps/maps.h"

/* gfortran takes these for its own temporaries, which it never copies back. */
bool is_users_in_disguise(tree name) {
  return lang_GNU_Fortran() && DECL_NAME(name) &&
         (id_equal(DECL_NAME(name), "__result") ||
          startswith(IDENTIFIER_POINTER(DECL_NAME(name)), "__tmp_"));
}

bool is_scalar_associate_name(tree name) {
  return lang_GNU_Fortran() && VAR_P(name) &&
         (!DECL_ARTIFICIAL(name) || is_users_in_disguise(name)) &&
         POINTER_TYPE_P(TREE_TYPE(name)) &&
         !FUNCTION_POINTER_TYPE_P(TREE_TYPE(name)) &&
         int_size_in_bytes(TREE_TYPE(TREE_TYPE(name))) > 0;
}

/* gfortran maps the pointer that stands for the name, and not its selector. It
   also takes the address of that. */
void bind_selector(tree clause) {
  tree name = OMP_CLAUSE_DECL(clause);
  if (!is_scalar_associate_name(name))
    return;
  if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP && !is_motion(clause)) {
    if (!omp_privatize_by_reference(name) && !omp_is_allocatable_or_ptr(name))
      OMP_CLAUSE_SET_CODE(clause,
                          OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_USE_DEVICE_ADDR
                              ? OMP_CLAUSE_USE_DEVICE_PTR
                              : OMP_CLAUSE_IS_DEVICE_PTR);
    return;
  }
  tree type = TREE_TYPE(TREE_TYPE(name));
  OMP_CLAUSE_DECL(clause) = build1(INDIRECT_REF, type, name);
  OMP_CLAUSE_SIZE(clause) = TYPE_SIZE_UNIT(type);
  if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP)
    return;
  tree pointer = new_map(GOMP_MAP_POINTER, name, size_zero_node);
  OMP_CLAUSE_CHAIN(pointer) = std::exchange(OMP_CLAUSE_CHAIN(clause), pointer);
}

/* A pointee is *(type *)POINTER, and GCC passes that integer as it is. Unless
   the region sets it, the pointee gets a pointer that can be translated. */
void bind_pointees(construct *work) {
  tree *body = &OMP_TARGET_BODY(work->node);
  for (tree pointee : outer_variables(*body)) {
    if (!DECL_LANG_FLAG_4(pointee) || /* GFC_DECL_CRAY_POINTEE */
        !DECL_HAS_VALUE_EXPR_P(pointee))
      continue;
    tree value = DECL_VALUE_EXPR(pointee);
    bool is_object = INDIRECT_REF_P(value) && !POINTER_TYPE_P(TREE_TYPE(value));
    tree address = is_object ? TREE_OPERAND(value, 0) : value;
    bool is_set = false;
    each_node(body, [&](tree *node) {
      is_set |= TREE_CODE(*node) == MODIFY_EXPR &&
                operand_equal_p(bare(TREE_OPERAND(*node, 0)), bare(address));
    });
    if (is_set)
      continue;
    tree pointer = evaluated(*work, address);
    tree type = TREE_TYPE(TREE_TYPE(pointer));
    each_node(body, [&](tree *node) {
      if (*node == pointee)
        *node = is_object ? build1(INDIRECT_REF, type, pointer) : pointer;
    });
    tree size = TYPE_SIZE_UNIT(type) ? TYPE_SIZE_UNIT(type) : size_zero_node;
    tree *clauses = &OMP_TARGET_CLAUSES(work->node);
    append_clause(clauses,
                  implicit_map(GOMP_MAP_TOFROM, object_at(*work, pointer, type),
                               unshare_expr(size)));
    append_clause(clauses, new_map(GOMP_MAP_FIRSTPRIVATE_POINTER, pointer,
                                   size_zero_node));
  }
}
