/* A region has only a copy of a pointer or a descriptor, unless that is
   present. So what it does to one would be lost:

     !$acc kernels
     if (n > 0) p => a(:, n)

   The region saves such a pointer as it ends, the run-time library makes that
   lead to the host's data, and the host assigns it. */
#include "plugin/openacc/openacc.h"

namespace openacc {

static bool is_pointer(tree object) {
  tree type = TREE_TYPE(object);
  if (is_descriptor(type))
    return rank_of(type) != HEDDLE_ASSUMED_RANK && !is_allocatable(object) &&
           !TYPE_RESTRICT(TREE_TYPE(member_named(object, "data")));
  return TREE_CODE(type) == POINTER_TYPE && !is_allocatable(object) &&
         !(DECL_P(object) && omp_privatize_by_reference(object));
}

/* Adds the pointers that CODE assigns, or lets a callee assign. A parallel loop
   leaves no particular value, unless Heddle chose to make it parallel. */
static void find_assigned(tree code, bool is_kernels, bool with_callees,
                          trees *found) {
  descend(&code, [&](tree *node) {
    if (is_loop(*node) && !is_sequential(*node) &&
        origin_of(*node) != WRAPPER) {
      if (is_kernels)
        find_assigned(OMP_FOR_BODY(*node), is_kernels, false, found);
      return false;
    }
    if (with_callees || TREE_CODE(*node) != CALL_EXPR)
      for (tree result : results_of(*node))
        if (tree object = whole_of(bare(result));
            is_pointer(object) && !is_among(*found, object))
          found->push_back(object);
    return true;
  });
}

static trees pointers_assigned_in(tree region, bool with_callees) {
  trees found;
  find_assigned(OMP_BODY(region), TREE_CODE(region) == OACC_KERNELS,
                with_callees, &found);
  if (found.empty())
    return found;
  /* The host must be able to name the same one. */
  trees shared = shared_by(region), fixed;
  for (tree object : found) {
    step way = step_to(object);
    tree root = root_of(object);
    if (has(shared, root) && way.elements.empty() &&
        !omp_check_optional_argument(root, false) &&
        (!way.pointer ||
         (is_variable(way.pointer) && !is_among(found, whole_of(way.pointer)))))
      fixed.push_back(object);
  }
  return fixed;
}

void keep_assigned_pointers(tree code) {
  descend(&code, [](tree *node) {
    if (TREE_CODE(*node) == OACC_PARALLEL || TREE_CODE(*node) == OACC_SERIAL)
      for (tree pointer : pointers_assigned_in(*node, false))
        if (is_descriptor(TREE_TYPE(pointer)) && is_variable(pointer))
          tag(root_of(pointer), TAG_ASSIGNED_POINTER);
    return !is_compute(*node);
  });
}

trees lasting_pointers(const surroundings &around) {
  tree region = around.region;
  trees lasting;
  /* Elsewhere, a pointer of C's is firstprivate. */
  if (!lang_GNU_Fortran() && TREE_CODE(region) != OACC_KERNELS)
    return lasting;
  for (tree pointer : pointers_assigned_in(region, true)) {
    tree root = root_of(pointer);
    if (!has(around.mapped, root) &&
        (around.scalars->is_read_after(region, root, NULL_TREE) ||
         around.scalars->is_visible_elsewhere(region, root)))
      lasting.push_back(pointer);
  }
  return lasting;
}

tree is_present(tree object) {
  tree routine = declare_function(
      "acc_is_present",
      build_function_type_list(integer_type_node, ptr_type_node, size_type_node,
                               NULL_TREE));
  return is_nonzero(build_call_expr(routine, 2,
                                    address_of(unshare_expr(object)),
                                    build_one_cst(size_type_node)));
}

hand_over hand_over_pointer(tree pointer, bool is_translated, tree *clauses) {
  tree type = TREE_TYPE(pointer);
  tree words =
      new_variable(build_array_type_nelts(ptr_type_node,
                                          int_size_in_bytes(type) /
                                              int_size_in_bytes(ptr_type_node)),
                   "pointer");
  mark_addressable(words);
  append_clause(
      clauses, new_map(GOMP_MAP_FROM, words, TYPE_SIZE_UNIT(TREE_TYPE(words))));
  if (is_translated)
    append_clause(clauses, detachment_of(build4(ARRAY_REF, ptr_type_node, words,
                                                size_zero_node, NULL, NULL)));
  tree saved = build1(VIEW_CONVERT_EXPR, type, words);
  tree on_host = assignment(pointer, saved);
  return {words, assignment(saved, pointer),
          scalar_named(pointer)
              ? on_host
              : conditional(is_present(pointer),
                            build_empty_stmt(input_location), on_host)};
}

} // namespace openacc
