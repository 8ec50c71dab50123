/* Turns loop constructs into markers. Each construct stays as a shell that runs
   once, so that omplower still gives it its data sharing:

     #pragma omp for CLAUSES
     for (last = 0; last < 1; last++) { MARKED LOOP; last = heddle_loop_end() }

   omplower guards the lastprivate copies with last == 1. We then remove the
   shell's header and increment. */
#include "plugin/twin.h"

#include "plugin/nests/nests.h"

#define TAG_SHELL "heddle shell" /* on a shell's variable */

/* What the outer parts of a composite construct tell the innermost. */
struct composite {
  unsigned levels;
  heddle_schedule schedule;
  tree chunk;
  heddle_schedule team_schedule;
  tree team_chunk;
  unsigned safelen;
  bool is_concurrent;
};

static tree find_clause(gomp_for *loop, omp_clause_code code) {
  return omp_find_clause(gimple_omp_for_clauses(loop), code);
}

static void remove_clause(gomp_for *loop, omp_clause_code code) {
  for (tree *link = gimple_omp_for_clauses_ptr(loop); *link;)
    if (OMP_CLAUSE_CODE(*link) == code)
      *link = OMP_CLAUSE_CHAIN(*link);
    else
      link = &OMP_CLAUSE_CHAIN(*link);
}

static tree constant(unsigned value) {
  return build_int_cst(unsigned_type_node, value);
}

static heddle_level level_of(gomp_for *loop) {
  switch (gimple_omp_for_kind(loop)) {
  case GF_OMP_FOR_KIND_DISTRIBUTE:
    return HEDDLE_TEAMS;
  case GF_OMP_FOR_KIND_FOR:
    return HEDDLE_THREADS;
  case GF_OMP_FOR_KIND_SIMD:
    return HEDDLE_LANES;
  default:
    gcc_unreachable();
  }
}

inner_part find_inner_part(gomp_for *outer) {
  inner_part inner = {};
  visit(gimple_omp_body_ptr(outer), [&inner](gimple_stmt_iterator *place) {
    gimple *statement = gsi_stmt(*place);
    if (is_a<gomp_parallel *>(statement))
      inner.parallel = statement;
    if (!is_a<gomp_for *>(statement))
      return true;
    inner.place = *place;
    return false;
  });
  gcc_assert(!gsi_end_p(inner.place));
  return inner;
}

static bool clause_needs_libgomp(tree clause) {
  switch (OMP_CLAUSE_CODE(clause)) {
  case OMP_CLAUSE_ORDERED:
    return true;
  case OMP_CLAUSE_REDUCTION:
    return OMP_CLAUSE_REDUCTION_INSCAN(clause) ||
           OMP_CLAUSE_REDUCTION_TASK(clause);
  case OMP_CLAUSE_LASTPRIVATE:
    return OMP_CLAUSE_LASTPRIVATE_CONDITIONAL(clause);
  case OMP_CLAUSE_LINEAR:
    return OMP_CLAUSE_LINEAR_ARRAY(clause);
  default:
    return false;
  }
}

bool markers_can_express(gomp_for *loop) {
  if (gimple_omp_for_kind(loop) == GF_OMP_FOR_KIND_TASKLOOP ||
      is_cancellable(loop))
    return false;
  for (tree clause = gimple_omp_for_clauses(loop); clause;
       clause = OMP_CLAUSE_CHAIN(clause))
    if (clause_needs_libgomp(clause))
      return false;
  return !gimple_omp_for_combined_p(loop) ||
         markers_can_express(
             as_a<gomp_for *>(gsi_stmt(find_inner_part(loop).place)));
}

/* On one lane GCC copies such a variable out even if no iteration has set it.
   That lane can as well work on the original. */
static void share_conditional_lastprivates(gomp_for *simd) {
  remove_clause(simd, OMP_CLAUSE__CONDTEMP_);
  for (tree *link = gimple_omp_for_clauses_ptr(simd); *link;)
    if (OMP_CLAUSE_CODE(*link) == OMP_CLAUSE_LASTPRIVATE &&
        OMP_CLAUSE_LASTPRIVATE_CONDITIONAL(*link))
      *link = OMP_CLAUSE_CHAIN(*link);
    else
      link = &OMP_CLAUSE_CHAIN(*link);
}

/* Under if(false), omplower makes plain variables of a simd's private ones. */
void keep_to_one_lane(gomp_for *simd) {
  if (!gimple_omp_for_combined_into_p(simd))
    share_conditional_lastprivates(simd);
  remove_clause(simd, OMP_CLAUSE_IF);
  tree clause = add_clause(gimple_omp_for_clauses_ptr(simd), OMP_CLAUSE_IF);
  OMP_CLAUSE_IF_MODIFIER(clause) = OMP_SIMD;
  OMP_CLAUSE_IF_EXPR(clause) = boolean_false_node;
}

static unsigned safelen(gomp_for *simd) {
  bool has_ordered = false;
  visit(gimple_omp_body_ptr(simd), [&](gimple_stmt_iterator *place) {
    has_ordered |= is_a<gomp_ordered *>(gsi_stmt(*place));
    return true;
  });
  tree condition = find_clause(simd, OMP_CLAUSE_IF);
  if (has_ordered ||
      (condition && !integer_nonzerop(OMP_CLAUSE_IF_EXPR(condition))))
    return 1;
  tree clause = find_clause(simd, OMP_CLAUSE_SAFELEN);
  if (!clause)
    return 0;
  tree length = OMP_CLAUSE_SAFELEN_EXPR(clause);
  return tree_fits_uhwi_p(length) ? MIN(tree_to_uhwi(length), UINT32_MAX) : 1;
}

static heddle_schedule schedule_kind(gomp_for *loop, tree clause) {
  int kind = OMP_CLAUSE_SCHEDULE_KIND(clause) & OMP_CLAUSE_SCHEDULE_MASK;
  if (kind == OMP_CLAUSE_SCHEDULE_AUTO)
    return HEDDLE_SCHEDULE_ANY;
  /* Only a static schedule is reproducible. */
  tree order = find_clause(loop, OMP_CLAUSE_ORDER);
  if (order && !OMP_CLAUSE_ORDER_UNCONSTRAINED(order))
    return HEDDLE_SCHEDULE_STATIC;
  switch (kind) {
  case OMP_CLAUSE_SCHEDULE_STATIC:
    return HEDDLE_SCHEDULE_STATIC;
  case OMP_CLAUSE_SCHEDULE_DYNAMIC:
    return HEDDLE_SCHEDULE_DYNAMIC;
  case OMP_CLAUSE_SCHEDULE_GUIDED:
    return HEDDLE_SCHEDULE_GUIDED;
  case OMP_CLAUSE_SCHEDULE_RUNTIME:
    return HEDDLE_SCHEDULE_RUNTIME;
  default:
    gcc_unreachable();
  }
}

/* Chunks are read BEFORE the construct, which may privatise their variables. */
static void describe_part(gimple_seq *before, gomp_for *loop,
                          composite *whole) {
  whole->levels |= level_of(loop);
  if (tree clause = find_clause(loop, OMP_CLAUSE_SCHEDULE)) {
    whole->schedule = schedule_kind(loop, clause);
    if (tree chunk = OMP_CLAUSE_SCHEDULE_CHUNK_EXPR(clause))
      whole->chunk = load(before, chunk);
  }
  if (tree clause = find_clause(loop, OMP_CLAUSE_DIST_SCHEDULE)) {
    whole->team_schedule = HEDDLE_SCHEDULE_STATIC;
    if (tree chunk = OMP_CLAUSE_DIST_SCHEDULE_CHUNK_EXPR(clause))
      whole->team_chunk = load(before, chunk);
  }
  if (level_of(loop) == HEDDLE_LANES)
    whole->safelen = safelen(loop);
  whole->is_concurrent |= find_clause(loop, OMP_CLAUSE_ORDER) != NULL_TREE;
}

static bool copies_out(tree clauses) {
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LASTPRIVATE ||
        (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LINEAR &&
         !OMP_CLAUSE_LINEAR_NO_COPYOUT(clause)))
      return true;
  return false;
}

/* Iteration variables are not copied in, and have their own arithmetic. */
static void find_linears(gimple_seq *before, gomp_for *loop,
                         vec<linear_variable> *linears) {
  for (tree clause = gimple_omp_for_clauses(loop); clause;
       clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LINEAR &&
        !OMP_CLAUSE_LINEAR_NO_COPYIN(clause))
      linears->safe_push(
          {clause, load(before, OMP_CLAUSE_LINEAR_STEP(clause)), NULL_TREE});
}

static void set_variables(gimple_seq *code, const trees &indices,
                          const std::vector<dimension> &dimensions,
                          const vec<linear_variable> &linears) {
  tree type = long_long_unsigned_type_node;
  tree flat_index = build_zero_cst(type);
  for (unsigned depth = 0; depth < dimensions.size(); depth++) {
    enter_iteration(code, dimensions[depth], indices[depth]);
    flat_index = fold_build2(
        PLUS_EXPR, type,
        fold_build2(MULT_EXPR, type, flat_index, dimensions[depth].count),
        indices[depth]);
  }
  for (const linear_variable &linear : linears)
    advance_linear(code, linear, flat_index);
}

/* Returns the loop's handle. */
static tree begin_loop(gimple_seq *code, const composite &whole,
                       const trees &counts) {
  tree handle = call(code, MARKER_LOOP_DECLARE,
                     {constant(whole.levels), constant(counts.size()),
                      constant(whole.schedule), whole.chunk,
                      constant(whole.team_schedule), whole.team_chunk,
                      constant(whole.safelen)});
  for (unsigned depth = 0; depth < counts.size(); depth++)
    call(code, MARKER_LOOP_COUNT, {handle, constant(depth), counts[depth]});
  if (whole.is_concurrent && whole.levels == HEDDLE_LANES)
    call(code, MARKER_LOOP_CONCURRENT, {handle});
  call(code, MARKER_LOOP_BEGIN, {handle});
  return handle;
}

/* The body of the innermost shell. It sets LAST. */
static gimple_seq marked_loop(gimple_seq *before, gomp_for *loop,
                              const composite &whole, gimple *parallel,
                              tree last) {
  auto_vec<linear_variable> linears;
  find_linears(before, loop, &linears);

  gimple_seq code = NULL;
  open_scope();
  bool is_boxed = !is_rectangular(loop);
  bounding_box box;
  std::vector<dimension> dimensions;
  trees counts;
  if (is_boxed) {
    box = measure_box(&code, loop, parallel);
    counts = box.counts;
  } else {
    for (const loop_header &header : read_nest(&code, loop)) {
      dimensions.push_back(measure_dimension(&code, header));
      counts.push_back(dimensions.back().count);
    }
  }
  for (linear_variable &linear : linears)
    start_linear(&code, &linear);
  tree handle = begin_loop(&code, whole, counts);

  tree again = new_label();
  tree body = new_label();
  tree done = new_label();
  tree end = new_label();
  place_label(&code, again);
  branch(&code, call(&code, MARKER_LOOP_NEXT, {handle}), body, end);
  place_label(&code, body);
  trees indices;
  for (unsigned depth = 0; depth < counts.size(); depth++)
    indices.push_back(
        call(&code, MARKER_LOOP_INDEX, {handle, constant(depth)}));
  if (is_boxed)
    enter_position(&code, box, indices, done);
  else
    set_variables(&code, indices, dimensions, linears);
  gimple_seq_add_seq(&code, gimple_omp_body(loop));
  place_label(&code, done);
  jump(&code, again);
  place_label(&code, end);

  /* For collapsed loops the lastprivate clauses take the last step. */
  if (dimensions.size() == 1)
    leave_loop(&code, dimensions[0]);
  store(&code, last, is_nonzero(call(&code, MARKER_LOOP_END, {handle})));
  return close_scope(code);
}

static void mark_part(gimple_stmt_iterator *place, composite whole,
                      gimple *parallel);

/* The body of an outer shell. It sets LAST if a clause needs it. */
static gimple_seq outer_shell_body(gomp_for *loop, const composite &whole,
                                   gimple *parallel, tree last) {
  inner_part inner = find_inner_part(loop);
  if (inner.parallel && VAR_P(whole.team_chunk))
    OMP_CLAUSE_DECL(add_clause(gimple_omp_taskreg_clauses_ptr(inner.parallel),
                               OMP_CLAUSE_FIRSTPRIVATE)) = whole.team_chunk;
  mark_part(&inner.place, whole, inner.parallel);

  gimple_seq code = NULL;
  open_scope();
  gimple_seq_add_seq(&code, gimple_omp_body(loop));
  /* A parallel's lastprivate clauses are carried out by its loop. */
  if (copies_out(gimple_omp_for_clauses(loop)) ||
      (parallel && copies_out(gimple_omp_parallel_clauses(parallel))))
    store(&code, last,
          is_nonzero(call(&code, MARKER_RAN_LAST, {constant(level_of(loop))})));
  return close_scope(code);
}

void make_counted(gomp_for *loop, tree index, tree count) {
  tree type = TREE_TYPE(index);
  remove_clause(loop, OMP_CLAUSE_COLLAPSE);
  loop->collapse = 1;
  gimple_omp_for_set_index(loop, 0, index);
  gimple_omp_for_set_initial(loop, 0, build_zero_cst(type));
  gimple_omp_for_set_cond(loop, 0, LT_EXPR);
  gimple_omp_for_set_final(loop, 0, count);
  gimple_omp_for_set_incr(loop, 0,
                          build2(PLUS_EXPR, type, index, build_one_cst(type)));
}

static void make_shell(gomp_for *loop, tree last, gimple_seq body) {
  gimple_omp_set_body(loop, body);
  gimple_omp_for_set_combined_p(loop, false);
  gimple_omp_for_set_combined_into_p(loop, false);
  for (omp_clause_code code :
       {OMP_CLAUSE_SCHEDULE, OMP_CLAUSE_DIST_SCHEDULE, OMP_CLAUSE_SAFELEN})
    remove_clause(loop, code);
  make_counted(loop, last, integer_one_node);
}

/* PARALLEL is the one just around this part, if any. */
static void mark_part(gimple_stmt_iterator *place, composite whole,
                      gimple *parallel) {
  gomp_for *loop = as_a<gomp_for *>(detach(place));
  gimple_seq code = NULL;
  open_scope();
  describe_part(&code, loop, &whole);
  tree last = create_tmp_var(integer_type_node, "last");
  tag(last, TAG_SHELL);
  make_shell(loop, last,
             gimple_omp_for_combined_p(loop)
                 ? outer_shell_body(loop, whole, parallel, last)
                 : marked_loop(&code, loop, whole, parallel, last));
  if (level_of(loop) == HEDDLE_LANES)
    keep_to_one_lane(loop);
  mark_reductions(gimple_omp_for_clauses(loop), level_of(loop));
  gimple_seq_add_stmt(&code, loop);
  gsi_set_stmt(place, close_scope(code));
}

void mark_composite_loop(gimple_stmt_iterator *outermost, gimple *parallel) {
  composite whole = {};
  whole.chunk = whole.team_chunk = integer_zero_node;
  mark_part(outermost, whole, parallel);
}

bool is_loop_shell(const gimple *statement) {
  return gimple_code(statement) == GIMPLE_OMP_FOR &&
         has_tag(gimple_omp_for_index(statement, 0), TAG_SHELL);
}

/* omplower has made a scope that holds the header, the body and the increment,
   in C++ within a try, and ends in the construct's return. */
void remove_loop_shell(gbind *scope) {
  gimple_stmt_iterator end = gsi_last(*gimple_bind_body_ptr(scope));
  if (gsi_end_p(end) || gimple_code(gsi_stmt(end)) != GIMPLE_OMP_RETURN)
    return;
  bool is_shell = false;
  visit(gimple_bind_body_ptr(scope), [&](gimple_stmt_iterator *place) {
    gimple *statement = gsi_stmt(*place);
    if (is_loop_shell(statement)) {
      is_shell = true;
      input_location = gimple_location(statement);
      detach(place);
    } else if (is_shell && is_a<gomp_continue *>(statement)) {
      detach(place);
    }
    return is_a<gtry *>(statement);
  });
  if (is_shell && !gimple_omp_return_nowait_p(detach(&end)))
    gsi_set_stmt(&end, new_barrier());
}
