/* GCC maps a constant like any other variable. We give the device its own copy
   of a small one, whose values the optimiser can then see. */
#include "plugin/maps/maps.h"

/* A larger one would slow the link down, and swell the device's image. */
enum { LARGEST_OWN_COPY = 64 * 1024 };

static bool is_constant(tree object) {
  return object && VAR_P(object) && is_global_var(object) &&
         TREE_READONLY(object) && !TREE_THIS_VOLATILE(object);
}

/* A throw, typeid or dynamic_cast names one. It is full of host pointers. */
static bool is_type_info(tree object) {
  return VAR_P(object) && DECL_ARTIFICIAL(object) && DECL_NAME(object) &&
         startswith(IDENTIFIER_POINTER(DECL_NAME(object)), "_ZTI");
}

/* GCC names one where it initialises an object without a constructor's call. */
static bool is_virtual_table(tree object) {
  return VAR_P(object) && DECL_VIRTUAL_P(object) &&
         ctor_for_folding(object) != error_mark_node;
}

/* The device library has its own. */
static bool is_standard_stream(tree object) {
  for (const char *name : {"_ZSt4cout", "_ZSt4cerr", "_ZSt4clog"})
    if (VAR_P(object) && DECL_EXTERNAL(object) &&
        id_equal(DECL_ASSEMBLER_NAME(object), name))
      return true;
  return false;
}

/* Only a region that makes indirect calls needs one that leads to functions. */
static bool is_small_table(tree object, bool allows_addresses) {
  if (!is_constant(object) || has_tag(object, "omp declare target link"))
    return false;
  tree size = DECL_SIZE_UNIT(object);
  tree value = ctor_for_folding(object);
  if (!size || compare_tree_int(size, LARGEST_OWN_COPY) > 0 || !value ||
      value == error_mark_node)
    return false;
  if (initializer_constant_valid_p(value, TREE_TYPE(value)) ==
      null_pointer_node)
    return true;
  each_node(&value, [&allows_addresses](tree *node) {
    if (has_tag(*node, "omp declare target"))
      return;
    if (TREE_CODE(*node) == FUNCTION_DECL)
      allows_addresses &= DECL_INITIAL(*node) != NULL_TREE;
    else if (VAR_P(*node))
      allows_addresses &= is_small_table(*node, false);
  });
  return allows_addresses;
}

static bool has_own_device_copy(tree map, bool calls_indirectly) {
  tree object = OMP_CLAUSE_DECL(map);
  return is_type_info(object) || is_virtual_table(object) ||
         is_standard_stream(object) ||
         (is_type_table(object) ? calls_indirectly
                                : OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(map) &&
                                      is_small_table(object, calls_indirectly));
}

static void drop_copy_back(tree map) {
  unsigned kind = OMP_CLAUSE_MAP_KIND(map);
  if (kind == GOMP_MAP_TOFROM || kind == GOMP_MAP_ALWAYS_TOFROM ||
      kind == GOMP_MAP_FORCE_TOFROM)
    OMP_CLAUSE_SET_MAP_KIND(map, kind & ~GOMP_MAP_FLAG_FROM);
}

static bool passes_pointer_to_constants(tree clauses) {
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause)) {
    if (!is_map(clause, GOMP_MAP_FIRSTPRIVATE_POINTER))
      continue;
    tree type = TREE_TYPE(OMP_CLAUSE_DECL(clause));
    while (POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE)
      type = TREE_TYPE(type);
    if (TYPE_READONLY(type))
      return true;
  }
  return false;
}

static bool has_indirect_call(gimple *region) {
  bool found = false;
  visit(gimple_omp_body_ptr(region), [&found](gimple_stmt_iterator *place) {
    gcall *call = dyn_cast<gcall *>(gsi_stmt(*place));
    found |= call && gimple_call_fn(call) && !gimple_call_fndecl(call);
    return true;
  });
  return found;
}

static bool takes_address(gimple *region, tree variable) {
  walk_stmt_info walk = {};
  walk.info = variable;
  walk_gimple_seq(
      gimple_omp_body(region), NULL,
      [](tree *node, int *, void *data) {
        bool is_its = TREE_CODE(*node) == ADDR_EXPR &&
                      get_base_address(TREE_OPERAND(*node, 0)) ==
                          static_cast<walk_stmt_info *>(data)->info;
        return is_its ? *node : NULL_TREE;
      },
      &walk);
  return walk.callback_result != NULL_TREE;
}

void spare_constants(gimple *region) {
  tree *clauses = gimple_omp_target_clauses_ptr(region);
  bool may_point_to_them = passes_pointer_to_constants(*clauses);
  bool calls_indirectly = has_indirect_call(region);
  remove_clauses(clauses, [=](tree clause) {
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE) /* by defaultmap */
      return is_type_info(OMP_CLAUSE_DECL(clause)) ||
             is_virtual_table(OMP_CLAUSE_DECL(clause)) ||
             is_standard_stream(OMP_CLAUSE_DECL(clause));
    if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP)
      return false;
    tree object = OMP_CLAUSE_DECL(clause);
    if (is_constant(get_base_address(object)))
      drop_copy_back(clause);
    if (!has_own_device_copy(clause, calls_indirectly))
      return false;
    if (!may_point_to_them || DECL_ARTIFICIAL(object) ||
        is_standard_stream(object))
      return true;
    /* It is mapped for that pointer's sake. The region uses the same copy only
       if it could tell the two apart. */
    if (!takes_address(region, object) ||
        compute_reloc_for_constant(ctor_for_folding(object)))
      OMP_CLAUSE_DECL(clause) =
          build2(MEM_REF, TREE_TYPE(object), build_fold_addr_expr(object),
                 build_int_cst(ptr_type_node, 0));
    return false;
  });
}
