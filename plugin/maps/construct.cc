/* Stands on both sides of GCC's gimplifier as that meets a target construct. */
#include "plugin/maps/maps.h"

static int (*next_gimplifier)(tree *, gimple_seq *, gimple_seq *);
static void (*front_ends_finish)(tree, gimple_seq *, bool);
static omp_clause_defaultmap_kind (*front_ends_mapping)(tree);

static construct *current;

std::vector<tree> outer_variables(tree code) {
  std::vector<tree> variables;
  hash_set<tree> seen;
  each_node(&code, [&](tree *node) {
    if (TREE_CODE(*node) == BIND_EXPR)
      for (tree own = BIND_EXPR_VARS(*node); own; own = DECL_CHAIN(own))
        seen.add(own);
    else if (TREE_CODE(*node) == TARGET_EXPR)
      seen.add(TARGET_EXPR_SLOT(*node));
    else if ((VAR_P(*node) || TREE_CODE(*node) == PARM_DECL) &&
             !seen.add(*node))
      variables.push_back(*node);
  });
  return variables;
}

tree clause_on(tree region, tree variable) {
  for (tree clause = OMP_TARGET_CLAUSES(region); clause;
       clause = OMP_CLAUSE_CHAIN(clause))
    for (omp_clause_code code :
         {OMP_CLAUSE_MAP, OMP_CLAUSE_PRIVATE, OMP_CLAUSE_FIRSTPRIVATE,
          OMP_CLAUSE_IS_DEVICE_PTR, OMP_CLAUSE_HAS_DEVICE_ADDR})
      if (OMP_CLAUSE_CODE(clause) == code &&
          root_of(OMP_CLAUSE_DECL(clause)) == variable)
        return clause;
  return NULL_TREE;
}

/* Whether VARIABLE is mapped both ways, though GCC would not know it. gfortran
   overlooks a link scalar. And defaultmap(none) asks for the clauses that we
   have taken away. */
static bool needs_map(tree variable) {
  if (has_tag(variable, "omp declare target link") &&
      lang_hooks.decls.omp_scalar_p(variable, false))
    return true;
  if (!current || !current->is_region() || !current->roots.count(variable))
    return false;
  for (tree clause = OMP_TARGET_CLAUSES(current->node); clause;
       clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_DEFAULTMAP &&
        OMP_CLAUSE_DEFAULTMAP_BEHAVIOR(clause) == OMP_CLAUSE_DEFAULTMAP_NONE)
      return true;
  return false;
}

static omp_clause_defaultmap_kind predetermined_mapping(tree variable) {
  if (needs_map(variable))
    return OMP_CLAUSE_DEFAULTMAP_TO;
  if (is_users_in_disguise(variable))
    return OMP_CLAUSE_DEFAULTMAP_CATEGORY_UNSPECIFIED;
  omp_clause_defaultmap_kind kind = front_ends_mapping(variable);
  /* gfortran's own bounds and lengths may be gone before a region runs. */
  if (kind == OMP_CLAUSE_DEFAULTMAP_TO && !is_global_var(variable) &&
      INTEGRAL_TYPE_P(TREE_TYPE(variable)))
    return OMP_CLAUSE_DEFAULTMAP_FIRSTPRIVATE;
  return kind;
}

/* The gimplifier has added CLAUSE for a variable that had none. */
static void finish_clause(tree clause, gimple_seq *before, bool is_openacc) {
  tree variable = OMP_CLAUSE_DECL(clause);
  front_ends_finish(clause, before, is_openacc);
  /* GCC 14 would translate a reference to T ** rather than the pointer. */
  tree next = OMP_CLAUSE_CHAIN(clause);
  if (is_map(clause, GOMP_MAP_ALLOC) && is_map(next, GOMP_MAP_POINTER) &&
      !lang_GNU_Fortran() && integer_zerop(OMP_CLAUSE_SIZE(clause)))
    OMP_CLAUSE_SET_MAP_KIND(next, GOMP_MAP_FIRSTPRIVATE_POINTER);
  if (!current || !current->is_region() || is_openacc ||
      before != current->before || OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP ||
      !OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(clause))
    return;
  /* gfortran hides an optional argument's descriptor behind a temporary. */
  if (is_map(next, GOMP_MAP_TO_PSET) && POINTER_TYPE_P(TREE_TYPE(variable)) &&
      is_descriptor(TREE_TYPE(TREE_TYPE(variable))))
    OMP_CLAUSE_DECL(next) = build_fold_indirect_ref(variable);
  if (needs_map(root_of(OMP_CLAUSE_DECL(clause))))
    OMP_CLAUSE_SET_MAP_KIND(clause, GOMP_MAP_TOFROM);
  add_facts(current, clause);
}

static void gimplify_construct(tree *node, gimple_seq *before) {
  gimple_seq after = NULL;
  construct work = {*node, before};
  if (lang_GNU_CXX())
    restore_members(work);
  if (GCC_MAJOR >= 14 && lang_GNU_Fortran())
    restore_parents(work);
  if (work.is_region()) {
    make_allocators(*node);
    if (!lang_GNU_Fortran()) {
      follow_pointers(&work);
      spare_functions(&work);
      construct_privates(&work, &after);
    }
    work.variables = outer_variables(OMP_TARGET_BODY(*node));
    for (tree variable : work.variables)
      name_first_stride(variable);
    note_fields(&work);
    note_private_components(&work);
    pass_arguments(&work);
  }
  take_items(&work);
  if (work.is_region() && lang_GNU_Fortran())
    bind_pointees(&work);

  construct *outer = std::exchange(current, &work);
  gimplify_stmt(node, before);
  current = outer;
  /* Those that GCC binds variables to come last, as they lead to the others. */
  if (auto *statement = safe_dyn_cast<gomp_target *>(gimple_seq_last(*before)))
    for (size_t i = work.slots.size(); i--;) {
      OMP_CLAUSE_CHAIN(work.slots[i]) = gimple_omp_target_clauses(statement);
      gimple_omp_target_set_clauses(statement, work.slots[i]);
    }
  else
    gcc_assert(seen_error());
  for (auto [clause, kind] : work.later_kinds)
    OMP_CLAUSE_SET_MAP_KIND(clause, kind);
  gimple_seq_add_seq(before, after);
}

static int gimplify(tree *node, gimple_seq *before, gimple_seq *after) {
  if (TREE_CODE(*node) == BIND_EXPR && lang_GNU_Fortran())
    mend_preparations(*node);
  if (!is_target_construct(*node) || seen_error() ||
      (current && current->node == *node) ||
      (TREE_CODE(*node) == OMP_TARGET &&
       has_ancestor_clause(OMP_CLAUSES(*node))))
    return next_gimplifier(node, before, after);
  gimplify_construct(node, before);
  return GS_ALL_DONE;
}

void watch_constructs() {
  next_gimplifier = std::exchange(lang_hooks.gimplify_expr, gimplify);
  front_ends_finish =
      std::exchange(lang_hooks.decls.omp_finish_clause, finish_clause);
  front_ends_mapping = std::exchange(lang_hooks.decls.omp_predetermined_mapping,
                                     predetermined_mapping);
  disable_deep_mapping();
}
