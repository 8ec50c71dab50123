/* Completes the twins once omplower has spelt out their data sharing. */
#include "plugin/twin.h"

#include "plugin/iteration.h"
#include "plugin/maps/maps.h"

static void replace_stand_in(tree *kind) {
  if (tree_fits_uhwi_p(*kind) &&
      (tree_to_uhwi(*kind) & MAP_KIND_MASK) == FIRSTPRIVATE_STAND_IN)
    *kind = build_int_cst(TREE_TYPE(*kind), tree_to_uhwi(*kind) -
                                                FIRSTPRIVATE_STAND_IN +
                                                GOMP_MAP_FIRSTPRIVATE);
}

/* A section that may be empty chooses its kind at run time, so the array is
   filled by statements before the region. We take the last choice, which is
   the one for a section that is not empty. */
static void read_stored_kinds(gimple_stmt_iterator region, tree array,
                              vec<unsigned> *kinds) {
  hash_map<tree, tree> choices;
  for (gimple_stmt_iterator place = gsi_start(*region.seq);
       gsi_stmt(place) != gsi_stmt(region); gsi_next(&place)) {
    gassign *assignment = dyn_cast<gassign *>(gsi_stmt(place));
    if (!assignment)
      continue;
    tree destination = gimple_assign_lhs(assignment);
    bool is_kind = TREE_CODE(destination) == ARRAY_REF &&
                   TREE_OPERAND(destination, 0) == array;
    if (is_kind)
      replace_stand_in(gimple_assign_rhs1_ptr(assignment));
    tree value = gimple_op(assignment, gimple_num_ops(assignment) - 1);
    if (tree *choice = choices.get(value))
      value = *choice;
    if (is_kind)
      (*kinds)[tree_to_uhwi(TREE_OPERAND(destination, 1))] =
          tree_to_uhwi(value);
    else
      choices.put(destination, value);
  }
}

/* gfortran 15 appends entries for allocatable components at run time. KINDS is
   then a pointer, and the last copy before REGION fills in the region's own. */
static tree fixed_kinds(gimple_stmt_iterator region, tree kinds) {
  while (POINTER_TYPE_P(TREE_TYPE(kinds))) {
    gsi_prev(&region);
    if (calls_builtin(gsi_stmt(region), BUILT_IN_MEMCPY))
      kinds = TREE_OPERAND(gimple_call_arg(gsi_stmt(region), 1), 0);
  }
  return kinds;
}

/* Gives a region's slots their final kinds. Returns those as the IR spells
 * them. */
static tree map_kinds(gimple_stmt_iterator region) {
  auto_vec<unsigned> kinds;
  if (tree arrays =
          gimple_omp_target_data_arg(as_a<gomp_target *>(gsi_stmt(region)))) {
    tree array = fixed_kinds(region, TREE_VEC_ELT(arrays, 2));
    kinds.safe_grow_cleared(array_length(TREE_TYPE(array)));
    if (TREE_STATIC(array))
      for (unsigned slot = 0; slot < kinds.length(); slot++) {
        tree *kind = &CONSTRUCTOR_ELT(DECL_INITIAL(array), slot)->value;
        replace_stand_in(kind);
        kinds[slot] = tree_to_uhwi(*kind);
      }
    else
      read_stored_kinds(region, array, &kinds);
  }
  std::string text;
  for (unsigned kind : kinds)
    text += (text.empty() ? "" : " ") + std::to_string(kind);
  return build_string(text.size() + 1, text.c_str());
}

static void insert_on_device(gimple_stmt_iterator *place, gimple_seq code) {
  gsi_insert_before(place, on_device(close_scope(code)), GSI_SAME_STMT);
}

/* Gives the device its own way round the loop that omplower has made:

     again: if (GOMP_teams4(least, most, limit, first)) goto body; else goto end
     body:  ...
            goto again
     end: */
static void mark_teams(gimple_stmt_iterator start) {
  gimple *teams = gsi_stmt(start);
  gcond *test = as_a<gcond *>(teams->next);
  tree body = gimple_cond_true_label(test);
  tree end = gimple_cond_false_label(test);

  gimple_seq code = NULL;
  open_scope();
  call(&code, MARKER_TEAMS_BEGIN,
       {gimple_call_arg(teams, 0), gimple_call_arg(teams, 1),
        gimple_call_arg(teams, 2)});
  jump(&code, body);
  gsi_prev(&start);
  insert_on_device(&start, code);

  gimple_stmt_iterator repeat = gsi_last(*start.seq);
  gsi_prev(&repeat);
  gcc_assert(is_a<ggoto *>(gsi_stmt(repeat)));
  code = NULL;
  open_scope();
  branch(&code, call(&code, MARKER_TEAMS_NEXT, {}), body, end);
  insert_on_device(&repeat, code);
}

/* GCC fuses a parallel region into the libgomp call of a loop or of sections
   if it is flagged so, or holds nothing else. */
static void keep_parallel_plain(gimple *parallel) {
  gimple_omp_parallel_set_combined_p(parallel, false);
  gimple_stmt_iterator end = gsi_last(*gimple_omp_body_ptr(parallel));
  tree unused = create_tmp_var(integer_type_node);
  gsi_insert_before(&end, gimple_build_assign(unused, integer_zero_node),
                    GSI_SAME_STMT);
}

/* The loop has one lane, so only its threads remain to be put in order. */
static void order_threads(gimple_stmt_iterator *place,
                          built_in_function function) {
  gimple *bracket = detach(place);
  if (integer_onep(gimple_call_arg(bracket, 0))) {
    gcall *replacement = gimple_build_call(builtin_decl_explicit(function), 0);
    gimple_set_location(replacement, input_location);
    gsi_set_stmt(place, replacement);
  }
}

/* libgomp deals out the iterations of the other loops. */
static bool uses_thread_numbers(const gimple *loop) {
  return (gimple_omp_for_kind(loop) == GF_OMP_FOR_KIND_FOR ||
          gimple_omp_for_kind(loop) == GF_OMP_FOR_KIND_DISTRIBUTE) &&
         !omp_find_clause(gimple_omp_for_clauses(loop), OMP_CLAUSE_ORDERED);
}

static void tag_twin_function(tree function) {
  if (function)
    tag(function, TAG_TWIN);
}

static void finish_twin_statement(gimple_stmt_iterator *place) {
  gimple *statement = gsi_stmt(*place);
  switch (gimple_code(statement)) {
  case GIMPLE_BIND:
    remove_loop_shell(as_a<gbind *>(statement));
    break;
  case GIMPLE_OMP_FOR:
    if (uses_thread_numbers(statement))
      widen_variable(place);
    break;
  case GIMPLE_OMP_PARALLEL:
    keep_parallel_plain(statement);
    tag_twin_function(gimple_omp_taskreg_child_fn(statement));
    break;
  case GIMPLE_OMP_TASK:
    tag_twin_function(gimple_omp_taskreg_child_fn(statement));
    tag_twin_function(gimple_omp_task_copy_fn(statement));
    break;
  case GIMPLE_OMP_TARGET:
    tag_twin_function(
        gimple_omp_target_child_fn(as_a<gomp_target *>(statement)));
    break;
  default:
    if (gimple_call_internal_p(statement, IFN_GOMP_SIMD_ORDERED_START))
      order_threads(place, BUILT_IN_GOMP_ORDERED_START);
    else if (gimple_call_internal_p(statement, IFN_GOMP_SIMD_ORDERED_END))
      order_threads(place, BUILT_IN_GOMP_ORDERED_END);
    break;
  }
}

static void finish_shared_statement(gimple_stmt_iterator *place) {
  gimple *statement = gsi_stmt(*place);
  if (calls_builtin(statement, BUILT_IN_GOMP_TEAMS4))
    mark_teams(*place);
  if (is_target_region(statement))
    tag(gimple_omp_target_child_fn(as_a<gomp_target *>(statement)), TAG_REGION,
        build_tree_list(NULL_TREE, map_kinds(*place)));
}

/* To GCC it becomes a plain region for omp_initial_device, so that it makes no
   second function for its own offload compiler. */
static void finish_ancestor_region(gomp_target *region) {
  tree device =
      omp_find_clause(gimple_omp_target_clauses(region), OMP_CLAUSE_DEVICE);
  OMP_CLAUSE_DEVICE_ANCESTOR(device) = 0;
  OMP_CLAUSE_DEVICE_ID(device) = integer_minus_one_node;
  tag(gimple_omp_target_child_fn(region), TAG_ANCESTOR);
}

static void finish_code(gimple_seq *code, bool in_twin) {
  visit(code, [in_twin](gimple_stmt_iterator *place) {
    gimple *statement = gsi_stmt(*place);
    if (gimple_has_location(statement))
      input_location = gimple_location(statement);
    if (is_tagged_scope(statement, TAG_TWIN)) {
      finish_code(gimple_bind_body_ptr(as_a<gbind *>(statement)), true);
      return false;
    }
    if (is_ancestor_region(statement)) {
      finish_ancestor_region(as_a<gomp_target *>(statement));
      return false;
    }
    if (calls_builtin(statement, BUILT_IN_GOMP_ATOMIC_START))
      unlock_merges(place);
    finish_merge(place);
    if (in_twin)
      finish_twin_statement(place);
    else
      finish_shared_statement(place);
    return true;
  });
}

void finish_twins() {
  gimple_seq body = gimple_body(current_function_decl);
  finish_code(&body, false);
  gimple_set_body(current_function_decl, body);
}
