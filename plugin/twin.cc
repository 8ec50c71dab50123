/* Finds the constructs that may run on the device, and twins them. */
#include "plugin/twin.h"

#include "plugin/maps/maps.h"
#include "plugin/nests/nests.h"

/* The only statement of CODE apart from scopes, if there is just one. */
static gimple *sole_statement(gimple_seq code) {
  gimple *sole = NULL;
  unsigned count = 0;
  visit(&code, [&](gimple_stmt_iterator *place) {
    gimple *statement = gsi_stmt(*place);
    if (is_a<gbind *>(statement))
      return true;
    if (!is_gimple_debug(statement)) {
      sole = statement;
      count++;
    }
    return false;
  });
  return count == 1 ? sole : NULL;
}

/* The end of a parallel region is barrier enough for a loop that fills it. */
static void drop_closing_barrier(gimple *parallel) {
  gimple *loop = sole_statement(gimple_omp_body(parallel));
  if (!loop || gimple_code(loop) != GIMPLE_OMP_FOR ||
      gimple_omp_for_kind(loop) != GF_OMP_FOR_KIND_FOR)
    return;
  tree *clauses = gimple_omp_for_clauses_ptr(loop);
  if (!omp_find_clause(*clauses, OMP_CLAUSE_NOWAIT) &&
      markers_can_express(as_a<gomp_for *>(loop)))
    add_clause(clauses, OMP_CLAUSE_NOWAIT);
}

/* A thread that leaves a cancelled construct skips the merges, so GCC's own
   stay, which need no other thread. */
static void rewrite_worksharing(gimple_stmt_iterator *place, tree clauses) {
  if (is_cancellable(gsi_stmt(*place)))
    start_cancellable_worksharing(place);
  else
    mark_reductions(clauses, HEDDLE_THREADS);
}

static void rewrite_loop(gimple_stmt_iterator *place, gimple *parallel) {
  gomp_for *loop = as_a<gomp_for *>(gsi_stmt(*place));
  bool is_marked =
      markers_can_express(loop) && !gimple_omp_for_combined_into_p(loop);
  if (!is_rectangular(loop) && !(is_marked && fits_box(loop)))
    flatten_nest(place); /* the visit goes on to the new loop */
  else if (is_marked)
    mark_composite_loop(place, parallel);
  else if (gimple_omp_for_kind(loop) == GF_OMP_FOR_KIND_SIMD)
    keep_to_one_lane(loop);
  else if (gimple_omp_for_kind(loop) == GF_OMP_FOR_KIND_FOR) {
    rewrite_worksharing(place, gimple_omp_for_clauses(loop));
    fit_schedule(place);
  }
}

/* gfortran puts a loop at its last statement, where a debugger would then stop
   before each iteration. The directive around it is a better place. */
static void follow_location(gimple *statement) {
  static location_t directive;
  static unsigned function_of_directive;
  if (!gimple_has_location(statement))
    return;
  input_location = gimple_location(statement);
  if (is_a<gomp_parallel *>(statement) || is_a<gomp_teams *>(statement)) {
    directive = input_location;
    function_of_directive = DECL_UID(current_function_decl);
  } else if (lang_GNU_Fortran() && is_a<gomp_for *>(statement) &&
             function_of_directive == DECL_UID(current_function_decl)) {
    input_location = directive;
  }
}

static void rewrite_twin(gimple_seq *code, gimple *parallel);

/* Returns whether to go on into the statement. */
static bool rewrite_statement(gimple_stmt_iterator *place, gimple *parallel) {
  gimple *statement = gsi_stmt(*place);
  follow_location(statement);
  switch (gimple_code(statement)) {
  case GIMPLE_OMP_PARALLEL:
    if (is_cancellable(statement))
      prepare_cancellable_parallel(statement);
    else
      mark_reductions(gimple_omp_parallel_clauses(statement), HEDDLE_THREADS);
    drop_closing_barrier(statement);
    rewrite_twin(gimple_omp_body_ptr(statement), statement);
    return false;
  case GIMPLE_OMP_SECTIONS:
    rewrite_worksharing(place, gimple_omp_sections_clauses(statement));
    return true;
  case GIMPLE_OMP_SCOPE:
    mark_reductions(gimple_omp_scope_clauses(statement), HEDDLE_THREADS);
    return true;
  case GIMPLE_OMP_FOR:
    if (!is_loop_shell(statement))
      rewrite_loop(place, parallel);
    return true;
  case GIMPLE_OMP_ATOMIC_LOAD:
    use_native_atomic(place);
    return false;
  default:
    return !is_ancestor_region(statement);
  }
}

/* PARALLEL is the innermost one around CODE, if any. */
static void rewrite_twin(gimple_seq *code, gimple *parallel) {
  visit(code, [parallel](gimple_stmt_iterator *place) {
    return rewrite_statement(place, parallel);
  });
}

/* Outlining takes along all that is in the block around a construct. */
static gbind *in_own_block(gimple_seq code) {
  return gimple_build_bind(NULL_TREE, code, make_node(BLOCK));
}

static bool search_host_code(gimple_seq *code);

/* GCC would miscount them for the host too. */
static void flatten_nests(gimple_seq *code) {
  visit(code, [](gimple_stmt_iterator *place) {
    gomp_for *loop = dyn_cast<gomp_for *>(gsi_stmt(*place));
    follow_location(gsi_stmt(*place));
    if (loop && !is_rectangular(loop))
      flatten_nest(place);
    return true;
  });
}

static void twin_construct(gimple_stmt_iterator *place) {
  location_t location = input_location;
  gimple_seq original = detach(place);
  visit(&original, [](gimple_stmt_iterator *inner) {
    gomp_for *loop = dyn_cast<gomp_for *>(gsi_stmt(*inner));
    if (loop && !gimple_omp_for_combined_into_p(loop))
      restore_iterator_bounds(loop);
    return true;
  });
  gimple_seq twin = copy_code(original);
  rewrite_twin(&twin, NULL);
  flatten_nests(&original);
  search_host_code(&original);
  input_location = location;
  gbind *scope = in_own_block(twin);
  tag_scope(scope, TAG_TWIN);
  gsi_set_stmt(place, on_device(scope, in_own_block(original)));
}

/* Other constructs have one form for both sides, and we twin within them. */
static bool needs_twin(const gimple *statement) {
  switch (gimple_code(statement)) {
  case GIMPLE_OMP_PARALLEL:
  case GIMPLE_OMP_FOR:
  case GIMPLE_OMP_SECTIONS:
  case GIMPLE_OMP_SCOPE:
    return true;
  default:
    return false;
  }
}

static bool search_device_statement(gimple_stmt_iterator *place) {
  gimple *statement = gsi_stmt(*place);
  follow_location(statement);
  if (is_ancestor_region(statement))
    return false;
  if (needs_twin(statement)) {
    twin_construct(place);
    return false;
  }
  if (is_a<gomp_atomic_load *>(statement)) {
    use_native_atomic(place);
    return false;
  }
  /* A region may hold only one teams construct, so both sides share it. */
  if (gomp_teams *teams = dyn_cast<gomp_teams *>(statement))
    if (!gimple_omp_teams_host(teams))
      mark_reductions(gimple_omp_teams_clauses(teams), HEDDLE_TEAMS);
  return true;
}

/* On the host, GCC keeps the nests that it counts rightly. */
static void mend_host_nest(gimple_stmt_iterator *place) {
  gomp_for *loop = as_a<gomp_for *>(gsi_stmt(*place));
  follow_location(loop);
  bool is_miscounted = is_rectangular(loop);
  restore_iterator_bounds(loop);
  is_miscounted &= !is_rectangular(loop);
  for (unsigned depth = 0; depth < gimple_omp_for_collapse(loop); depth++)
    is_miscounted |=
        TREE_CODE(gimple_omp_for_initial(loop, depth)) == TREE_VEC &&
        TREE_CODE(gimple_omp_for_final(loop, depth)) == TREE_VEC;
  if (is_miscounted)
    flatten_nest(place);
}

/* Returns whether CODE has a target region. */
static bool search_host_code(gimple_seq *code) {
  bool found = false;
  visit(code, [&found](gimple_stmt_iterator *place) {
    gimple *statement = gsi_stmt(*place);
    gomp_for *loop = dyn_cast<gomp_for *>(statement);
    if (loop && !gimple_omp_for_combined_into_p(loop))
      mend_host_nest(place);
    found |= is_ancestor_region(statement);
    if (!is_target_region(statement) || is_ancestor_region(statement))
      return true;
    visit(gimple_omp_body_ptr(statement), search_device_statement);
    repair_maps(place);
    found = true;
    return false;
  });
  return found;
}

bool make_twins() {
  gimple_seq body = gimple_body(current_function_decl);
  bool has_device_code = true;
  if (has_tag(current_function_decl, "omp declare target")) {
    visit(&body, search_device_statement);
  } else {
    unmap_dead_variables(body);
    has_device_code = search_host_code(&body);
  }
  gimple_set_body(current_function_decl, body);
  return has_device_code;
}
