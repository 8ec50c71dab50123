/* GCC 12 maps a constant like any other variable, and so copies it back to
   memory that is read-only. */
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

static bool is_small_table(tree object) {
  if (!is_constant(object) || has_tag(object, "omp declare target link"))
    return false;
  tree size = DECL_SIZE_UNIT(object);
  tree value = ctor_for_folding(object);
  return size && compare_tree_int(size, LARGEST_OWN_COPY) <= 0 && value &&
         value != error_mark_node &&
         initializer_constant_valid_p(value, TREE_TYPE(value)) ==
             null_pointer_node;
}

static bool has_own_device_copy(tree map) {
  tree object = OMP_CLAUSE_DECL(map);
  return is_type_info(object) || is_virtual_table(object) ||
         (OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(map) && is_small_table(object));
}

static void drop_copy_back(tree map) {
  unsigned kind = OMP_CLAUSE_MAP_KIND(map);
  if (kind == GOMP_MAP_TOFROM || kind == GOMP_MAP_ALWAYS_TOFROM ||
      kind == GOMP_MAP_FORCE_TOFROM)
    OMP_CLAUSE_SET_MAP_KIND(map, kind & ~GOMP_MAP_FLAG_FROM);
}

void spare_constants(gimple *construct) {
  remove_clauses(gimple_omp_target_clauses_ptr(construct), [](tree clause) {
    if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP)
      return false;
    if (is_constant(get_base_address(OMP_CLAUSE_DECL(clause))))
      drop_copy_back(clause);
    return has_own_device_copy(clause);
  });
}
