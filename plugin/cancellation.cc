/* Constructs that a cancel directive can end. A thread that leaves one skips
   its merges and its later barriers, so GCC expands these itself, and
   runtime/openmp/cancel.c keeps the threads in step. */
#include "plugin/twin.h"

static unsigned cancel_kind(const gimple *construct) {
  switch (gimple_code(construct)) {
  case GIMPLE_OMP_PARALLEL:
    return HEDDLE_CANCEL_PARALLEL;
  case GIMPLE_OMP_SECTIONS:
    return HEDDLE_CANCEL_SECTIONS;
  case GIMPLE_OMP_FOR:
    return gimple_omp_for_kind(construct) == GF_OMP_FOR_KIND_FOR
               ? HEDDLE_CANCEL_LOOP
               : 0;
  default:
    return 0;
  }
}

bool is_cancellable(gimple *construct) {
  unsigned kind = cancel_kind(construct);
  bool found = false;
  if (kind)
    visit(gimple_omp_body_ptr(construct), [&](gimple_stmt_iterator *place) {
      gimple *statement = gsi_stmt(*place);
      found |= calls_builtin(statement, BUILT_IN_GOMP_CANCEL) &&
               compare_tree_int(gimple_call_arg(statement, 0), kind) == 0;
      return !is_a<gomp_parallel *>(statement);
    });
  return found;
}

static gimple *announcement(const gimple *construct) {
  return lone_call(MARKER_CANCELLABLE, {size_int(cancel_kind(construct))});
}

void start_cancellable_worksharing(gimple_stmt_iterator *place) {
  gsi_insert_before(place, announcement(gsi_stmt(*place)), GSI_SAME_STMT);
}

static tree *worksharing_clauses(gimple *statement) {
  switch (gimple_code(statement)) {
  case GIMPLE_OMP_FOR:
    return cancel_kind(statement) ? gimple_omp_for_clauses_ptr(statement)
                                  : NULL;
  case GIMPLE_OMP_SECTIONS:
    return gimple_omp_sections_clauses_ptr(statement);
  case GIMPLE_OMP_SINGLE:
    return gimple_omp_single_clauses_ptr(statement);
  case GIMPLE_OMP_SCOPE:
    return gimple_omp_scope_clauses_ptr(statement);
  default:
    return NULL;
  }
}

/* Whether all the threads must take part, at more than its closing barrier. */
static bool is_collective(gimple *construct, tree clauses) {
  for (omp_clause_code code : {OMP_CLAUSE_REDUCTION, OMP_CLAUSE_LASTPRIVATE,
                               OMP_CLAUSE_COPYPRIVATE, OMP_CLAUSE_ORDERED})
    if (omp_find_clause(clauses, code))
      return true;
  return is_cancellable(construct);
}

/* Once past a barrier, no thread can cancel the region before the construct
   ends. */
static bool guard_worksharing(gimple_stmt_iterator *place) {
  gimple *statement = gsi_stmt(*place);
  tree *clauses = worksharing_clauses(statement);
  if (!clauses)
    return !is_a<gomp_parallel *>(statement);
  if (is_collective(statement, *clauses))
    gsi_insert_before(place, new_barrier(), GSI_SAME_STMT);
  /* A marked loop's own barrier would not be a cancellation point. */
  gomp_for *loop = dyn_cast<gomp_for *>(statement);
  if (loop && markers_can_express(loop) &&
      !omp_find_clause(*clauses, OMP_CLAUSE_NOWAIT)) {
    add_clause(clauses, OMP_CLAUSE_NOWAIT);
    gsi_insert_after(place, new_barrier(), GSI_SAME_STMT);
  }
  return true;
}

void prepare_cancellable_parallel(gimple *parallel) {
  gimple_seq *body = gimple_bind_body_ptr(
      gimple_seq_first_stmt_as_a_bind(gimple_omp_body(parallel)));
  visit(body, guard_worksharing);
  gimple_seq code = announcement(parallel);
  gimple_seq_add_seq(&code, *body);
  /* A thread that cancels late still finds all the others at a barrier. */
  gimple_seq_add_stmt(&code, new_barrier());
  *body = code;
}
