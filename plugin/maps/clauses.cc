/* Repairs a region's clauses once they are GIMPLE. */
#include "plugin/maps/maps.h"

/* A variable stands for a member that an inner construct privatises. GCC makes
   it firstprivate to the region, so that a reduction's result is lost. */
static void map_members(tree *clauses) {
  std::vector<tree> members = remove_clauses(clauses, [](tree clause) {
    return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE &&
           OMP_CLAUSE_FIRSTPRIVATE_IMPLICIT(clause) &&
           omp_member_access_dummy_var(OMP_CLAUSE_DECL(clause)) &&
           !POINTER_TYPE_P(TREE_TYPE(OMP_CLAUSE_DECL(clause)));
  });
  for (tree clause : members)
    append_clause(clauses,
                  implicit_map(GOMP_MAP_TOFROM, OMP_CLAUSE_DECL(clause),
                               DECL_SIZE_UNIT(OMP_CLAUSE_DECL(clause))));
}

/* Null unless STATEMENT is a construct that has shared variables. */
static tree *sharing_clauses_of(gimple *statement) {
  if (is_a<gomp_teams *>(statement))
    return gimple_omp_teams_clauses_ptr(statement);
  return is_a<gomp_parallel *>(statement) || is_a<gomp_task *>(statement)
             ? gimple_omp_taskreg_clauses_ptr(statement)
             : NULL;
}

/* GCC lets an inner construct use a global itself, and not its device address.
 */
static void share_device_addresses(gimple *region) {
  for (tree clause = gimple_omp_target_clauses(region); clause;
       clause = OMP_CLAUSE_CHAIN(clause)) {
    tree variable = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_HAS_DEVICE_ADDR
                        ? root_of(OMP_CLAUSE_DECL(clause))
                        : NULL_TREE;
    if (!variable || !VAR_P(variable) || !is_global_var(variable))
      continue;
    visit(gimple_omp_body_ptr(region), [=](gimple_stmt_iterator *place) {
      tree *clauses = sharing_clauses_of(gsi_stmt(*place));
      bool is_listed = !clauses;
      for (tree own = clauses ? *clauses : NULL_TREE; own;
           own = OMP_CLAUSE_CHAIN(own))
        is_listed |=
            is_sharing_clause(own) && root_of(OMP_CLAUSE_DECL(own)) == variable;
      if (!is_listed)
        OMP_CLAUSE_DECL(add_clause(clauses, OMP_CLAUSE_SHARED)) = variable;
      return true;
    });
  }
}

/* GCC makes a shared pointer that stays the same firstprivate. That copies all
   of an allocatable scalar, and loses what is written to it. */
void keep_allocatables_shared(gimple_seq body) {
  visit(&body, [](gimple_stmt_iterator *place) {
    tree *clauses = sharing_clauses_of(gsi_stmt(*place));
    for (tree clause = clauses ? *clauses : NULL_TREE; clause;
         clause = OMP_CLAUSE_CHAIN(clause))
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_SHARED &&
          lang_hooks.decls.omp_allocatable_p(OMP_CLAUSE_DECL(clause)))
        OMP_CLAUSE_SHARED_READONLY(clause) = 0;
    return true;
  });
}

/* GCC gathers the variables that internal procedures use into one frame. It
   maps all of it if a clause names one, though others may be present. */
static void spare_frame(gimple *region) {
  auto is_on_frame = [](tree clause) {
    return (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP ||
            OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_SHARED) &&
           VAR_P(OMP_CLAUSE_DECL(clause)) &&
           DECL_NONLOCAL_FRAME(OMP_CLAUSE_DECL(clause));
  };
  bool is_used = false;
  visit(gimple_omp_body_ptr(region), [&is_used](gimple_stmt_iterator *place) {
    for (unsigned i = 0; i < gimple_num_ops(gsi_stmt(*place)); i++)
      each_node(gimple_op_ptr(gsi_stmt(*place), i), [&is_used](tree *node) {
        is_used |= VAR_P(*node) && DECL_NONLOCAL_FRAME(*node);
      });
    return true;
  });
  if (is_used)
    return;
  remove_clauses(gimple_omp_target_clauses_ptr(region), is_on_frame);
  visit(gimple_omp_body_ptr(region), [=](gimple_stmt_iterator *place) {
    if (tree *clauses = sharing_clauses_of(gsi_stmt(*place)))
      remove_clauses(clauses, is_on_frame);
    return true;
  });
}

void repair_maps(gimple_stmt_iterator *place) {
  gimple *region = gsi_stmt(*place);
  input_location = gimple_location(region);
  spare_constants(region);
  spare_frame(region);
  if (!lang_GNU_Fortran())
    pass_function_pointers(gimple_omp_target_clauses_ptr(region));
  gimple_seq before = NULL;
  open_scope();
  privatize_allocatables(&before, region);
  note_references(&before, region);
  impose_thread_limit(&before, region);
  share_device_addresses(region);
  map_members(gimple_omp_target_clauses_ptr(region));
  gimple_seq_add_stmt(&before, detach(place));
  gsi_set_stmt(place, close_scope(before));
}
