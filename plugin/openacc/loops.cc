/* Gives each loop its levels and its clauses. Gangs are teams. The first worker
   or vector loop of a nest gets the threads, and those inside it get lanes. The
   link step reshapes them wherever the program cannot tell. */
#include "plugin/openacc/openacc.h"

namespace openacc {

enum { USUAL_VECTOR_LENGTH = 128 };

static bool has_clause(tree loop, omp_clause_code code) {
  return omp_find_clause(OMP_FOR_CLAUSES(loop), code) != NULL_TREE;
}

bool is_sequential(tree loop) { return has_clause(loop, OMP_CLAUSE_SEQ); }

static level outermost_level_of(tree loop) {
  return is_sequential(loop)                   ? SEQ
         : has_clause(loop, OMP_CLAUSE_GANG)   ? GANG
         : has_clause(loop, OMP_CLAUSE_WORKER) ? WORKER
         : has_clause(loop, OMP_CLAUSE_VECTOR) ? VECTOR
                                               : NO_LEVEL;
}

static level innermost_level_of(tree loop) {
  return has_clause(loop, OMP_CLAUSE_VECTOR)   ? VECTOR
         : has_clause(loop, OMP_CLAUSE_WORKER) ? WORKER
                                               : outermost_level_of(loop);
}

static level level_of_call(tree node) {
  tree callee =
      TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
  return callee ? level_of_routine(callee) : NO_LEVEL;
}

level outermost_level_in(tree code) {
  level outermost = SEQ;
  descend(&code, [&outermost](tree *node) {
    level own =
        is_loop(*node) ? outermost_level_of(*node) : level_of_call(*node);
    if (own != NO_LEVEL)
      outermost = MIN(outermost, own);
    return true;
  });
  return outermost;
}

bool takes_gangs(tree loop) {
  return outermost_level_of(loop) == GANG ||
         (outermost_level_of(loop) == NO_LEVEL &&
          outermost_level_in(OMP_FOR_BODY(loop)) != GANG);
}

bool is_live_after(const surroundings &around, tree loop, tree scalar) {
  const flow &scalars = *around.scalars;
  bool outlasts = !around.region || TREE_CODE(around.region) == OACC_KERNELS ||
                  has(around.mapped, scalar);
  if (scalars.is_read_after(loop, scalar, outlasts ? NULL_TREE : around.region))
    return true;
  if (scalars.is_private_around(loop, scalar))
    return scalars.has_escaped(scalar);
  /* The index of a DO in a compute construct is private. */
  if (has(around.indices, scalar))
    return false;
  return has(around.mapped, scalar) ||
         (outlasts ? scalars.is_visible_elsewhere(loop, scalar)
                   : scalars.uses_in(around.region, scalar, {loop}) & ESCAPES);
}

/* Whether LOOP may reach SCALAR through a pointer, though no directive says
   that it does not. */
static bool may_be_pointed_to(const flow &scalars, tree loop, tree scalar) {
  return scalars.is_target(scalar) &&
         (origin_of(loop) == PLAIN_LOOP || origin_of(loop) == WRAPPER) &&
         contains(OMP_FOR_BODY(loop), [scalar](tree node) {
           return INDIRECT_REF_P(node) && !scalar_named(node) &&
                  TREE_CODE(bare(TREE_OPERAND(node, 0))) != POINTER_PLUS_EXPR &&
                  useless_type_conversion_p(TREE_TYPE(node),
                                            TREE_TYPE(value_of(scalar)));
         });
}

sharing share_scalars(const surroundings &around, tree loop) {
  const flow &scalars = *around.scalars;
  tree clauses = OMP_FOR_CLAUSES(loop);
  sharing found = {};
  if (origin_of(loop) == PLAIN_LOOP &&
      is_live_after(around, loop, indices_of(loop)[0]))
    found.last_privates.push_back(indices_of(loop)[0]);
  for (tree scalar : scalars.scalars_in(loop)) {
    unsigned uses = scalars.uses_in(loop, scalar);
    if (!(uses & (ASSIGNS | MAY_ASSIGN)) || uses & IS_ATOMIC ||
        has(indices_of(loop), scalar) ||
        clause_for(clauses, OMP_CLAUSE_REDUCTION, scalar))
      continue;
    auto outer = around.reductions.find(scalar);
    bool is_exposed = scalars.is_exposed(loop, scalar);
    tree_code operation = !is_exposed ? ERROR_MARK
                          : outer != around.reductions.end()
                              ? outer->second
                              : accumulation_in(OMP_FOR_BODY(loop), scalar);
    if (may_be_pointed_to(scalars, loop, scalar)) {
      found.shared.push_back(scalar);
    } else if (operation != ERROR_MARK) {
      found.reductions.emplace_back(scalar, operation);
    } else if (!is_live_after(around, loop, scalar)) {
      found.privates.push_back(scalar);
      if (is_exposed)
        found.copied_in.push_back(scalar);
    } else if (!is_exposed && scalars.is_always_assigned(loop, scalar)) {
      found.last_privates.push_back(scalar);
    } else {
      found.shared.push_back(scalar);
    }
  }
  return found;
}

/* Why an 'auto' loop must run in order. */
static dependence obstacle_to(const surroundings &around, tree loop,
                              tree context) {
  sharing found = share_scalars(around, loop);
  for (tree scalar : found.shared)
    if (!around.scalars->is_exposed(loop, scalar))
      return {"later code needs the last value that it gives to " +
                  quoted_name(scalar),
              false};
  for (const trees &passed : {found.copied_in, found.shared})
    if (!passed.empty())
      return {"iterations may read what others write to " +
                  quoted_name(passed[0]),
              false};
  return find_dependence(loop, context);
}

void settle_loops(const surroundings &around, tree code) {
  bool is_kernels = around.region && TREE_CODE(around.region) == OACC_KERNELS;
  tree wrapper = NULL_TREE;
  bool has_parallel_loop = false, has_unproved_loop = false;
  descend(&code, [&](tree *node) {
    tree loop = *node;
    if (!is_loop(loop) || is_sequential(loop))
      return true;
    tree *clauses = &OMP_FOR_CLAUSES(loop);
    input_location = EXPR_LOCATION(loop);
    if (origin_of(loop) == WRAPPER) {
      wrapper = loop;
      return true;
    }
    if (is_kernels)
      remove_clauses(clauses, [](tree clause) {
        return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_GANG ||
               OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_WORKER ||
               OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_VECTOR;
      });
    if (origin_of(loop) == CONCURRENT) {
      if (tree variable = privatise_scratch(around, loop)) {
        warning_at(input_location, 0,
                   "this %<do concurrent%> runs in order, since its iterations "
                   "may pass %s on; declare that in a %<block%> if they do not",
                   quoted_name(variable).c_str());
        add_clause(clauses, OMP_CLAUSE_SEQ);
      }
    } else if (has_clause(loop, OMP_CLAUSE_AUTO) ||
               (is_kernels && !has_clause(loop, OMP_CLAUSE_INDEPENDENT))) {
      auto [why, is_unlikely] = obstacle_to(around, loop, code);
      if (why.empty())
        remark(input_location, "optimized",
               "the loop's iterations are found to be independent");
      else
        remark(input_location, "missed",
               std::string("the loop runs in order") +
                   (is_unlikely && wrapper
                        ? ", unless the link step collapses it: "
                        : ": ") +
                   why);
      if (!why.empty())
        add_clause(clauses, OMP_CLAUSE_SEQ);
      /* The link step can make more of such a nest as a whole. */
      if (is_unlikely && wrapper)
        descend(&OMP_FOR_BODY(loop), [](tree *inner) {
          if (is_loop(*inner) && !has_clause(*inner, OMP_CLAUSE_INDEPENDENT))
            add_clause(&OMP_FOR_CLAUSES(*inner), OMP_CLAUSE_SEQ);
          return true;
        });
    }
    (is_sequential(loop) ? has_unproved_loop : has_parallel_loop) = true;
    return true;
  });
  /* The link step can prove more, but only of the loops inside a parallel one.
   */
  if (wrapper && (has_parallel_loop || !has_unproved_loop))
    add_clause(&OMP_FOR_CLAUSES(wrapper), OMP_CLAUSE_SEQ);
}

static bool writes_any(tree code, const trees &variables) {
  return std::any_of(variables.begin(), variables.end(), [code](tree variable) {
    return assigns(code, variable) || contains(code, [variable](tree node) {
             return TREE_CODE(node) == CALL_EXPR && mentions(node, variable);
           });
  });
}

/* A mask of heddle_level. 0 if it runs in order. */
static unsigned levels_for(const surroundings &around, tree loop) {
  level first = outermost_level_of(loop),
        inner = outermost_level_in(OMP_FOR_BODY(loop));
  if (first == SEQ ||
      (first == NO_LEVEL && (inner == GANG || around.outer == VECTOR)))
    return 0;
  unsigned teams = takes_gangs(loop) && around.outer == NO_LEVEL
                       ? around.levels & HEDDLE_TEAMS
                       : 0;
  bool is_for_gangs = takes_gangs(loop) && around.is_outermost;
  bool is_named =
      (has_clause(loop, OMP_CLAUSE_WORKER) && !around.has_no_workers) ||
      (has_clause(loop, OMP_CLAUSE_VECTOR) && !around.has_no_vectors);
  bool calls_for_threads = contains(OMP_FOR_BODY(loop), [](tree node) {
    return IN_RANGE(level_of_call(node), WORKER, VECTOR);
  });
  bool wants_more = is_named;
  if (is_for_gangs && !teams && around.stands_for_gangs)
    wants_more |= !writes_any(OMP_FOR_BODY(loop), around.gang_privates);
  else if (first == NO_LEVEL && is_for_gangs)
    wants_more =
        (inner == SEQ || (!teams && inner == VECTOR && !calls_for_threads)) &&
        !writes_any(OMP_FOR_BODY(loop), around.gang_privates);
  else if (first == NO_LEVEL)
    wants_more = inner >= VECTOR && !calls_for_threads;
  if (!wants_more)
    return teams;
  return teams |
         (around.levels &
          (around.levels & HEDDLE_THREADS ? HEDDLE_THREADS : HEDDLE_LANES));
}

static void check_nesting(const surroundings &around, tree loop) {
  level own = outermost_level_of(loop);
  if (own != NO_LEVEL && own != SEQ && own <= around.outer)
    error_at(EXPR_LOCATION(loop),
             "this loop asks for a level of parallelism that a loop around it, "
             "or its %<routine%> directive, has ruled out");
}

static tree with_collapse(tree clauses, tree loop) {
  int depth = TREE_VEC_LENGTH(OMP_FOR_INIT(loop));
  if (depth > 1)
    OMP_CLAUSE_COLLAPSE_EXPR(add_clause(&clauses, OMP_CLAUSE_COLLAPSE)) =
        build_int_cst(integer_type_node, depth);
  return clauses;
}

/* The gangs' part of a loop has it. Null if any schedule will do. */
static tree gang_schedule(const surroundings &around, tree loop,
                          unsigned levels) {
  tree gang = omp_find_clause(OMP_FOR_CLAUSES(loop), OMP_CLAUSE_GANG);
  tree chunk = gang && around.keeps_chunks ? OMP_CLAUSE_GANG_STATIC_EXPR(gang)
                                           : NULL_TREE;
  if (!chunk || integer_minus_onep(chunk))
    return NULL_TREE;
  chunk = fold_convert(integer_type_node, chunk);
  if (levels & HEDDLE_THREADS)
    chunk = fold_build2(MULT_EXPR, integer_type_node, chunk,
                        build_int_cst(integer_type_node, USUAL_VECTOR_LENGTH));
  tree schedule = NULL_TREE;
  OMP_CLAUSE_DIST_SCHEDULE_CHUNK_EXPR(
      add_clause(&schedule, OMP_CLAUSE_DIST_SCHEDULE)) = chunk;
  return schedule;
}

/* Gives LOOP the clauses for what it shares. Returns the statements that must
   come before it, which use the new VARIABLES. */
static trees add_sharing(const surroundings &around, tree loop, unsigned levels,
                         trees *variables) {
  tree *clauses = &OMP_FOR_CLAUSES(loop);
  sharing found = share_scalars(around, loop);
  /* A gang's own copy may pass a value to its next iteration. */
  if (levels == HEDDLE_TEAMS && around.region &&
      TREE_CODE(around.region) == OACC_PARALLEL &&
      has_clause(loop, OMP_CLAUSE_GANG))
    for (tree scalar : std::exchange(found.copied_in, {})) {
      if (around.scalars->uses_in(loop, scalar) & ASSIGNS)
        found.privates.erase(
            std::find(found.privates.begin(), found.privates.end(), scalar));
      else
        found.copied_in.push_back(scalar);
    }
  trees before, starts;
  for (tree scalar : found.copied_in) {
    variables->push_back(new_variable(TREE_TYPE(value_of(scalar))));
    before.push_back(assignment(variables->back(), value_of(scalar)));
    suppress_warning(before.back(), OPT_Wuninitialized);
    starts.push_back(assignment(value_of(scalar), variables->back()));
  }
  starts.push_back(OMP_FOR_BODY(loop));
  OMP_FOR_BODY(loop) = sequence(starts);
  for (tree scalar : found.privates)
    add_variable_clause(clauses, OMP_CLAUSE_PRIVATE, scalar);
  for (tree scalar : found.last_privates)
    if (!(levels & HEDDLE_TEAMS))
      add_variable_clause(clauses, OMP_CLAUSE_LASTPRIVATE, scalar);
  for (auto [scalar, operation] : found.reductions)
    OMP_CLAUSE_REDUCTION_CODE(
        add_variable_clause(clauses, OMP_CLAUSE_REDUCTION, scalar)) = operation;
  for (tree index : indices_of(loop))
    if (!privatises(*clauses, index) &&
        !clause_for(*clauses, OMP_CLAUSE_LASTPRIVATE, index))
      add_variable_clause(clauses, OMP_CLAUSE_PRIVATE, index);
  return before;
}

static tree convert_loop(const surroundings &around, tree loop) {
  location_t location = input_location = EXPR_LOCATION(loop);
  check_nesting(around, loop);
  unsigned levels = levels_for(around, loop);
  tree *clauses = &OMP_FOR_CLAUSES(loop);
  /* A simd loop cannot have a firstprivate array. */
  if (levels == HEDDLE_LANES && has_clause(loop, OMP_CLAUSE_FIRSTPRIVATE))
    levels = 0;
  trees variables,
      code = levels ? add_sharing(around, loop, levels, &variables) : trees();

  /* GCC crashes on a bound that is the address of a mapped array. */
  for (tree parts : {OMP_FOR_INIT(loop), OMP_FOR_COND(loop)})
    for (int i = 0; levels && i < TREE_VEC_LENGTH(parts); i++) {
      tree *bound = &TREE_OPERAND(TREE_VEC_ELT(parts, i), 1);
      if (!POINTER_TYPE_P(TREE_TYPE(*bound)))
        continue;
      variables.push_back(new_variable(TREE_TYPE(*bound)));
      code.push_back(assignment(variables.back(),
                                std::exchange(*bound, variables.back())));
    }

  surroundings inner = around;
  if (IN_RANGE(innermost_level_of(loop), GANG, VECTOR))
    inner.outer = innermost_level_of(loop);
  for (tree clause = *clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION)
      inner.reductions[OMP_CLAUSE_DECL(clause)] =
          OMP_CLAUSE_REDUCTION_CODE(clause);
    else if (is_sharing_clause(clause))
      inner.reductions.erase(OMP_CLAUSE_DECL(clause));
  if (levels) {
    inner.levels &= levels == HEDDLE_TEAMS ? ~HEDDLE_TEAMS : HEDDLE_LANES;
    inner.is_in_teams = inner.is_outermost = false;
    inner.outer_clauses = clauses;
  }
  convert_loops(inner, &OMP_FOR_BODY(loop));
  input_location = location;
  if (!levels)
    return origin_of(loop) == WRAPPER
               ? OMP_FOR_BODY(loop)
               : lower_to_plain_loop(loop, around.outer_clauses);

  if (levels & HEDDLE_TEAMS && !around.region &&
      has_clause(loop, OMP_CLAUSE_REDUCTION))
    error_at(location, "a %<gang%> loop in a routine cannot have a reduction");
  tree schedule = gang_schedule(around, loop, levels);
  remove_clauses(clauses, [levels](tree clause) {
    return !is_sharing_clause(clause) ||
           (levels == HEDDLE_TEAMS &&
            OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION);
  });
  *clauses = with_collapse(*clauses, loop);
  tree whole = loop;
  TREE_SET_CODE(loop, levels == HEDDLE_TEAMS   ? OMP_DISTRIBUTE
                      : levels == HEDDLE_LANES ? OMP_SIMD
                                               : OMP_FOR);
  if (levels == HEDDLE_LANES)
    add_clause(clauses, OMP_CLAUSE_ORDER);
  if (levels == HEDDLE_TEAMS && schedule)
    append_clause(clauses, schedule);
  if (levels & HEDDLE_THREADS) {
    whole = new_construct(OMP_PARALLEL, location, NULL_TREE, scope({}, loop));
    OMP_PARALLEL_COMBINED(whole) = 1;
  }
  if (levels == (HEDDLE_TEAMS | HEDDLE_THREADS))
    whole = new_construct(OMP_DISTRIBUTE, location,
                          with_collapse(schedule, loop), whole);
  code.push_back(whole);
  return variables.empty() ? whole : scope(variables, sequence(code));
}

static bool has_substatements(tree node) {
  tree_code code = TREE_CODE(node);
  return code == STATEMENT_LIST || code == BIND_EXPR || code == LOOP_EXPR ||
         code == SWITCH_EXPR || code == TRY_FINALLY_EXPR ||
         code == TRY_CATCH_EXPR ||
         (code == COND_EXPR && VOID_TYPE_P(TREE_TYPE(node)));
}

void convert_loops(const surroundings &around, tree *code) {
  descend(code, [&around](tree *node) {
    if (is_loop(*node)) {
      *node = convert_loop(around, *node);
      return false;
    }
    /* OpenMP allows no atomic directly in a team. */
    if (around.is_in_teams && !has_substatements(*node) && !has_loop(*node) &&
        contains(*node, is_atomic)) {
      tree clauses = NULL_TREE;
      OMP_CLAUSE_NUM_THREADS_EXPR(
          add_clause(&clauses, OMP_CLAUSE_NUM_THREADS)) = integer_one_node;
      *node = new_construct(OMP_PARALLEL, input_location, clauses,
                            scope({}, *node));
      return false;
    }
    return true;
  });
}

} // namespace openacc
