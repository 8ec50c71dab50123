/* Fortran's names for other objects: associate names, those of select type and
   select rank, and a function's result. A region changes the object itself. */
#include "plugin/maps/maps.h"

static omp_clause_defaultmap_kind (*front_ends_mapping)(tree);

/* gfortran takes these for its own temporaries, which it never copies back. */
static bool is_users_in_disguise(tree name) {
  return DECL_NAME(name) &&
         (id_equal(DECL_NAME(name), "__result") ||
          startswith(IDENTIFIER_POINTER(DECL_NAME(name)), "__tmp_"));
}

static omp_clause_defaultmap_kind fixed_mapping(tree name) {
  return is_users_in_disguise(name) ? OMP_CLAUSE_DEFAULTMAP_CATEGORY_UNSPECIFIED
                                    : front_ends_mapping(name);
}

void watch_disguised_names() {
  if (lang_GNU_Fortran())
    front_ends_mapping = std::exchange(
        lang_hooks.decls.omp_predetermined_mapping, fixed_mapping);
}

static bool is_scalar_associate_name(tree name) {
  return lang_GNU_Fortran() && VAR_P(name) &&
         (!DECL_ARTIFICIAL(name) || is_users_in_disguise(name)) &&
         POINTER_TYPE_P(TREE_TYPE(name)) &&
         int_size_in_bytes(TREE_TYPE(TREE_TYPE(name))) > 0;
}

/* gfortran maps the pointer that stands for the name, and not its selector. */
void map_selectors(gimple_seq *before, tree *clauses) {
  std::vector<tree> maps = remove_clauses(clauses, [](tree clause) {
    return is_plain_map(clause) &&
           is_scalar_associate_name(OMP_CLAUSE_DECL(clause));
  });
  for (tree map : maps)
    OMP_CLAUSE_SIZE(map) =
        TYPE_SIZE_UNIT(TREE_TYPE(TREE_TYPE(OMP_CLAUSE_DECL(map))));
  append_implicit_maps(clauses, maps);
  for (tree map : maps) {
    tree name = OMP_CLAUSE_DECL(map);
    OMP_CLAUSE_DECL(map) = build_simple_mem_ref(load(before, name));
    tree pointer = new_map(GOMP_MAP_FIRSTPRIVATE_POINTER, name, size_zero_node);
    OMP_CLAUSE_CHAIN(pointer) = std::exchange(OMP_CLAUSE_CHAIN(map), pointer);
  }
}
