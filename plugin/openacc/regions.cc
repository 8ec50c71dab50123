/* A compute construct becomes a target region. It has teams if it has gangs.
   Otherwise its one team may span the device, with a barrier after each loop.
 */
#include "plugin/openacc/openacc.h"

namespace openacc {
namespace {

/* The loops in CODE that the gangs would share. */
trees gang_loops_in(tree code) {
  trees loops;
  descend(&code, [&loops](tree *node) {
    if (!is_loop(*node) || is_sequential(*node))
      return true;
    if (takes_gangs(*node))
      loops.push_back(*node);
    return outermost_level_in(OMP_FOR_BODY(*node)) == GANG;
  });
  return loops;
}

bool is_only_loop(tree code) {
  for (tree statement : statements_in(code)) {
    tree node = essence(statement);
    bool is_setup =
        TREE_CODE(node) == DECL_EXPR ||
        (TREE_CODE(node) == MODIFY_EXPR && VAR_P(TREE_OPERAND(node, 0)) &&
         DECL_ARTIFICIAL(TREE_OPERAND(node, 0)));
    if (!is_setup)
      return statement == statements_in(code).back() &&
             (TREE_CODE(node) == BIND_EXPR ? is_only_loop(BIND_EXPR_BODY(node))
                                           : is_loop(node));
  }
  return false;
}

bool is_assumed_size(tree variable) {
  tree type = TREE_TYPE(variable);
  return lang_GNU_Fortran() && TREE_CODE(variable) == PARM_DECL &&
         POINTER_TYPE_P(type) && TREE_CODE(TREE_TYPE(type)) == ARRAY_TYPE &&
         !COMPLETE_TYPE_P(TREE_TYPE(type));
}

class region {
public:
  region(const flow &scalars, const visible_data &outer, tree node)
      : scalars(scalars), node(node), body(OMP_BODY(node)), visible(outer) {
    around.scalars = &scalars;
    around.region = node;
    around.is_outermost = true;
    read_clauses();
  }

  tree convert() {
    if (TREE_CODE(node) == OACC_SERIAL)
      descend(&body, [](tree *inner) {
        if (is_loop(*inner))
          add_clause(&OMP_FOR_CLAUSES(*inner), OMP_CLAUSE_SEQ);
        return true;
      });
    note_mapped_scalars();
    settle_loops(around, body);
    pointers = lasting_pointers(around);
    input_location = EXPR_LOCATION(node);
    choose_teams();
    bool copies_back = share_variables();
    refuse_allocations(node, is_kernels() ? trees() : visible.arrays);
    around.outer_clauses = has_teams ? &team_clauses : &clauses;
    convert_loops(around, &body);
    input_location = EXPR_LOCATION(node);
    trees after = hand_over_pointers();
    if (has_teams)
      body = new_construct(OMP_TEAMS, input_location, team_clauses,
                           scope({}, body));
    note_translation(input_location);
    tree target =
        new_construct(OMP_TARGET, input_location, clauses, scope({}, body));
    /* The next part may take the scalar by value. */
    if (async && copies_back && origin_of(node) == EARLY_PART)
      after.push_back(wait_for(async, NULL_TREE, input_location));
    return sizes.empty() && after.empty()
               ? target
               : scope(temporaries,
                       sequence({sequence(sizes), target, sequence(after)}));
  }

private:
  const flow &scalars;
  tree node, body;
  visible_data visible;
  surroundings around = {};
  tree clauses = NULL_TREE, team_clauses = NULL_TREE;
  trees privates, reductions; /* its own clauses */
  trees named;                /* by its data clauses */
  trees sizes;                /* that are evaluated only for their effects */
  trees pointers;             /* that it assigns for later code */
  trees temporaries;          /* of the host's thread */
  tree gangs = NULL_TREE, async = NULL_TREE;
  bool has_teams = false;
  std::map<tree, sharing> sharings; /* of the loops that gangs would share */

  bool is_kernels() const { return TREE_CODE(node) == OACC_KERNELS; }

  void read_clauses() {
    input_location = EXPR_LOCATION(node);
    note_visible(&visible, OMP_CLAUSES(node));
    tree async_clause = NULL_TREE;
    for (tree clause = OMP_CLAUSES(node); clause;
         clause = OMP_CLAUSE_CHAIN(clause)) {
      omp_clause_code code = OMP_CLAUSE_CODE(clause);
      tree operand =
          omp_clause_num_ops[code] ? OMP_CLAUSE_OPERAND(clause, 0) : NULL_TREE;
      if (code == OMP_CLAUSE_PRIVATE || code == OMP_CLAUSE_FIRSTPRIVATE)
        privates.push_back(clause);
      else if (code == OMP_CLAUSE_REDUCTION)
        reductions.push_back(clause);
      else if (code == OMP_CLAUSE_MAP && is_variable(operand) &&
               !is_pointer_map(clause))
        named.push_back(root_of(operand));
      else if (code == OMP_CLAUSE_ASYNC)
        async_clause = clause;
      else if (code == OMP_CLAUSE_NUM_GANGS && !is_kernels())
        gangs = operand;
      else if (code == OMP_CLAUSE_NUM_WORKERS)
        around.has_no_workers = integer_onep(operand);
      else if (code == OMP_CLAUSE_VECTOR_LENGTH)
        around.has_no_vectors = integer_onep(operand);
      if (IN_RANGE(code, OMP_CLAUSE_NUM_WORKERS, OMP_CLAUSE_VECTOR_LENGTH) &&
          TREE_SIDE_EFFECTS(operand))
        sizes.push_back(operand);
    }
    bool has_workers =
        !around.has_no_workers &&
        omp_find_clause(OMP_CLAUSES(node), OMP_CLAUSE_NUM_WORKERS);
    if (is_kernels() || !around.has_no_vectors || has_workers)
      around.levels = HEDDLE_THREADS | HEDDLE_LANES;
    if (origin_of(node) != CONCURRENT)
      clauses = convert_clauses(OMP_CLAUSES(node), OMP_TARGET, 0);
    async = async_clause ? OMP_CLAUSE_ASYNC_EXPR(async_clause) : NULL_TREE;
    bool runs_in_order = TREE_CODE(node) == OACC_SERIAL || !around.levels;
    if (runs_in_order && contains(body, [](tree inner) {
          return TREE_CODE(inner) == CALL_EXPR &&
                 outermost_level_in(inner) != SEQ;
        }))
      OMP_CLAUSE_THREAD_LIMIT_EXPR(
          add_clause(&clauses, OMP_CLAUSE_THREAD_LIMIT)) = integer_one_node;
  }

  bool is_private(tree variable) const {
    return std::any_of(privates.begin(), privates.end(),
                       [variable](tree clause) {
                         return OMP_CLAUSE_DECL(clause) == variable;
                       });
  }

  /* A reduction implies 'copy', on the construct or on an outermost loop. */
  void note_mapped_scalars() {
    for (tree clause : reductions) {
      around.mapped.push_back(OMP_CLAUSE_DECL(clause));
      around.reductions[OMP_CLAUSE_DECL(clause)] =
          OMP_CLAUSE_REDUCTION_CODE(clause);
    }
    bool has_one_gang =
        (!gangs || integer_onep(gangs)) && gang_loops_in(body).empty();
    trees used = scalars.scalars_in(node);
    for (tree scalar : used)
      if (has(visible.variables, scalar) || is_on_device(scalar))
        around.mapped.push_back(scalar);
    descend(&body, [&](tree *inner) {
      if (!is_loop(*inner) || is_kernels())
        return !is_kernels();
      if (takes_gangs(*inner) || is_sequential(*inner) || has_one_gang)
        for (tree scalar : used)
          if (clause_for(OMP_FOR_CLAUSES(*inner), OMP_CLAUSE_REDUCTION, scalar))
            around.mapped.push_back(scalar);
      return is_sequential(*inner) ||
             outermost_level_in(OMP_FOR_BODY(*inner)) == GANG;
    });
    descend(&body, [this](tree *inner) {
      if (lang_GNU_Fortran() && is_loop(*inner) &&
          origin_of(*inner) == PLAIN_LOOP)
        around.indices.push_back(indices_of(*inner)[0]);
      return true;
    });
  }

  bool outlasts(tree scalar) const {
    return has(around.mapped, scalar) ||
           (is_kernels() && !POINTER_TYPE_P(TREE_TYPE(value_of(scalar))) &&
            (is_live_after(around, node, scalar) ||
             (may_read_devices(scalar) && scalars.is_exposed(node, scalar))));
  }

  /* Whether the value that it starts with may be in the device's copy. */
  bool may_read_devices(tree scalar) const {
    return is_kernels() && origin_of(node) != CONCURRENT &&
           !DECL_ARTIFICIAL(scalar) && !TREE_READONLY(value_of(scalar)) &&
           scalars.may_be_present(node, scalar);
  }

  /* Returns the host's part. */
  trees hand_over_pointers() {
    trees on_device, on_host;
    for (tree pointer : pointers) {
      hand_over code = hand_over_pointer(
          pointer, !has(visible.device_pointers, root_of(pointer)), &clauses);
      temporaries.push_back(code.variable);
      on_device.push_back(code.on_device);
      on_host.push_back(code.on_host);
    }
    if (pointers.empty())
      return on_host;
    tree team =
        build_call_expr(builtin_decl_explicit(BUILT_IN_OMP_GET_TEAM_NUM), 0);
    body = sequence(
        {body, has_teams ? conditional(invert_truthvalue(is_nonzero(team)),
                                       sequence(on_device))
                         : sequence(on_device)});
    return on_host;
  }

  /* Finds the clauses by which the teams reduce what the LOOPS do. Returns
     false if other code would then miss the variable's value. */
  bool find_team_reductions(const trees &loops, tree *found) const {
    for (tree scalar : scalars.scalars_in(node)) {
      if (around.reductions.count(scalar))
        continue;
      tree_code operation = ERROR_MARK;
      trees reducers;
      for (tree loop : loops) {
        tree clause =
            clause_for(OMP_FOR_CLAUSES(loop), OMP_CLAUSE_REDUCTION, scalar);
        tree_code own = clause ? OMP_CLAUSE_REDUCTION_CODE(clause) : ERROR_MARK;
        for (auto [other, implied] : sharings.at(loop).reductions)
          own = other == scalar ? implied : own;
        if (own != ERROR_MARK &&
            (operation == ERROR_MARK || operation == own)) {
          operation = own;
          reducers.push_back(loop);
        }
      }
      if (reducers.empty())
        continue;
      if (!outlasts(scalar)) {
        if (!is_kernels() && !scalars.uses_in(node, scalar, reducers))
          warning_at(EXPR_LOCATION(reducers[0]), 0,
                     "this loop accumulates into %s, which is firstprivate, so "
                     "the result is lost; add a %<reduction%> clause",
                     quoted_name(scalar).c_str());
        continue;
      }
      if (scalars.uses_in(node, scalar, reducers))
        return false;
      OMP_CLAUSE_REDUCTION_CODE(
          add_variable_clause(found, OMP_CLAUSE_REDUCTION, scalar)) = operation;
    }
    return true;
  }

  /* Whether the parts of a 'kernels' can do without a barrier across teams. */
  bool suits_teams(const trees &loops) const {
    if (loops.size() != 1 || !pointers.empty() || !is_one_nest(node) ||
        !sharings.at(loops[0]).last_privates.empty() ||
        omp_find_clause(OMP_FOR_CLAUSES(loops[0]), OMP_CLAUSE_LASTPRIVATE))
      return false;
    for (tree scalar : scalars.scalars_in(node))
      if (outlasts(scalar) &&
          scalars.uses_in(node, scalar, loops) & (ASSIGNS | MAY_ASSIGN))
        return false;
    return true;
  }

  void choose_teams() {
    trees loops = gang_loops_in(body);
    for (tree loop : loops)
      sharings[loop] = share_scalars(around, loop);
    for (tree variable : outer_variables(body))
      if (is_private(variable) && !scalar_named(value_of(variable)))
        around.gang_privates.push_back(variable);
    descend(&body, [this](tree *inner) {
      for (tree own = TREE_CODE(*inner) == BIND_EXPR ? BIND_EXPR_VARS(*inner)
                                                     : NULL_TREE;
           own; own = DECL_CHAIN(own))
        if (VAR_P(own) && AGGREGATE_TYPE_P(TREE_TYPE(own)) && !is_kernels())
          around.gang_privates.push_back(own);
      return !is_loop(*inner);
    });
    bool is_one_loop = is_only_loop(body) && loops.size() == 1 &&
                       around.gang_privates.empty() &&
                       sharings[loops[0]].copied_in.empty();
    bool has_gangs =
        TREE_CODE(node) != OACC_SERIAL &&
        (gangs || !loops.empty() || outermost_level_in(body) == GANG);
    tree found = NULL_TREE;
    if (has_gangs && ((is_kernels() && !suits_teams(loops)) ||
                      !find_team_reductions(loops, &found))) {
      has_gangs = false;
      around.stands_for_gangs = true;
    }
    team_clauses = has_gangs ? found : NULL_TREE;
    around.levels |= has_gangs ? HEDDLE_TEAMS : 0;
    around.keeps_chunks = !is_one_loop;
    around.is_in_teams = has_teams =
        has_gangs || (!reductions.empty() && !is_only_loop(body));
    if (gangs && is_one_loop && !integer_onep(gangs) &&
        !TREE_SIDE_EFFECTS(gangs))
      gangs = NULL_TREE;
    if (has_teams && (gangs || !has_gangs))
      OMP_CLAUSE_NUM_TEAMS_UPPER_EXPR(
          add_clause(&team_clauses, OMP_CLAUSE_NUM_TEAMS)) =
          has_gangs ? on_host(gangs) : integer_one_node;
  }

  tree on_host(tree value) {
    if (TREE_CODE(value) == INTEGER_CST)
      return value;
    tree variable = new_variable(integer_type_node, "gangs");
    temporaries.push_back(variable);
    sizes.push_back(assignment(variable, value));
    add_variable_clause(&clauses, OMP_CLAUSE_FIRSTPRIVATE, variable);
    return variable;
  }

  void make_private(tree clause) {
    tree variable = OMP_CLAUSE_DECL(clause);
    bool has_value = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE;
    /* OpenMP translates a pointer only if no clause names it. */
    bool is_pointer = POINTER_TYPE_P(TREE_TYPE(value_of(variable))) &&
                      !is_allocatable(variable);
    if (has_teams)
      append_clause(&team_clauses, copy_node(clause));
    if (has_value ? !is_pointer : !has_teams)
      append_clause(&clauses, copy_node(clause));
  }

  /* Returns whether it adds a clause that copies a scalar back. */
  bool share_variables() {
    bool copies_back = false;
    for (tree clause : privates)
      make_private(clause);
    inherit_no_create();
    trees used = scalars.scalars_in(node);
    for (tree clause : reductions) {
      tree variable = OMP_CLAUSE_DECL(clause);
      if (has_teams)
        append_clause(&team_clauses, copy_node(clause));
      if (!has(used, variable) && scalar_named(value_of(variable)))
        used.push_back(variable);
    }
    for (tree scalar : used) {
      bool is_pointer = POINTER_TYPE_P(TREE_TYPE(value_of(scalar)));
      if (has(visible.device_pointers, scalar) || is_on_device(scalar) ||
          (has(named, scalar) && has(around.mapped, scalar)))
        continue;
      bool is_assigned = scalars.uses_in(node, scalar) & (ASSIGNS | MAY_ASSIGN);
      if (has(around.mapped, scalar) || (is_assigned && outlasts(scalar))) {
        map_scalar(&clauses, GOMP_MAP_TOFROM, scalar);
        copies_back |= !has(around.mapped, scalar);
      } else if (is_assigned && is_kernels() &&
                 scalars.uses_in(node, scalar) & IS_ATOMIC && !is_pointer) {
        map_scalar(&clauses, GOMP_MAP_TO, scalar);
      } else if (is_assigned) {
        tree clause = NULL_TREE;
        bool needs_value = scalars.is_exposed(node, scalar) ||
                           (is_among(pointers, value_of(scalar)) &&
                            !scalars.is_always_assigned(node, scalar));
        make_private(add_variable_clause(
            &clause, needs_value ? OMP_CLAUSE_FIRSTPRIVATE : OMP_CLAUSE_PRIVATE,
            scalar));
      } else if (!is_pointer && may_read_devices(scalar)) {
        map_scalar(&clauses, GOMP_MAP_TO, scalar);
      } else if (is_temporary(scalar) && FLOAT_TYPE_P(TREE_TYPE(scalar))) {
        /* gfortran would map it. */
        add_variable_clause(&clauses, OMP_CLAUSE_FIRSTPRIVATE, scalar);
      }
    }
    share_pointers();
    if (origin_of(node) == CONCURRENT)
      remark(input_location, "note",
             "'do concurrent' uses the arrays that are on the device, and "
             "copies the others each time");
    return copies_back;
  }

  void share_pointers() {
    for (tree variable : outer_variables(body))
      if (has(visible.device_pointers, variable) && !is_private(variable) &&
          is_c_pointer(variable))
        add_variable_clause(&clauses, OMP_CLAUSE_IS_DEVICE_PTR, variable);
      else if (lang_GNU_CXX() && is_this(variable))
        map_this(variable);
      else if (is_assumed_size(variable) && !has_clause_on(variable))
        map_assumed_size(variable);
  }

  /* With no clause, the region would create what is absent. */
  void inherit_no_create() {
    for (tree variable : outer_variables(body)) {
      auto item = visible.uncreated.find(variable);
      if (item == visible.uncreated.end() || has_clause_on(variable))
        continue;
      named.push_back(variable);
      for (tree clause : item->second) {
        tree copy = copy_node(clause);
        OMP_CLAUSE_DECL(copy) = unshare_expr(OMP_CLAUSE_DECL(clause));
        OMP_CLAUSE_SIZE(copy) = unshare_expr(OMP_CLAUSE_SIZE(clause));
        append_clause(&clauses, copy);
      }
    }
  }

  bool has_clause_on(tree variable) const {
    return is_private(variable) ||
           clause_for(clauses, OMP_CLAUSE_MAP, variable);
  }

  /* It cannot be copied. Unless a clause around names some part of it, its
     first byte must be present. */
  void map_assumed_size(tree array) {
    bool is_visible =
        has(visible.arrays, array) || has(visible.device_pointers, array);
    append_clause(&clauses, is_visible ? empty_section_of(array)
                                       : new_map(GOMP_MAP_FORCE_PRESENT,
                                                 build1(INDIRECT_REF,
                                                        char_type_node, array),
                                                 size_one_node));
    append_clause(&clauses, new_map(GOMP_MAP_POINTER, array, size_zero_node));
  }

  /* As g++ does for a target construct. */
  void map_this(tree self) {
    tree object = build_fold_indirect_ref(self);
    auto has_map_of = [this](tree pointer) {
      for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
        if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP &&
            !is_pointer_map(clause)) {
          step way = step_to(OMP_CLAUSE_DECL(clause));
          if (way.pointer && way.fields.empty() &&
              operand_equal_p(way.pointer, pointer))
            return true;
        }
      return false;
    };
    if (!has_map_of(self)) {
      append_clause(&clauses, new_map(GOMP_MAP_TOFROM, object,
                                      TYPE_SIZE_UNIT(TREE_TYPE(object))));
      append_clause(&clauses, new_map(GOMP_MAP_FIRSTPRIVATE_POINTER, self,
                                      size_zero_node));
    }
    descend(&body, [&](tree *member) {
      if (TREE_CODE(*member) != COMPONENT_REF ||
          TREE_CODE(TREE_TYPE(*member)) != POINTER_TYPE ||
          step_to(*member).pointer != self ||
          step_to(*member).fields.size() != 1 ||
          !step_to(*member).elements.empty() || has_map_of(*member))
        return true;
      append_clause(&clauses, empty_section_of(*member));
      return false;
    });
  }
};

} // namespace

void convert_region(const flow &scalars, const visible_data &visible,
                    tree *construct) {
  tree node = *construct;
  input_location = EXPR_LOCATION(node);
  tree condition = origin_of(node) == EARLY_PART || origin_of(node) == LAST_PART
                       ? needs_device(scalars, node)
                       : boolean_true_node;
  if (integer_zerop(condition)) {
    *construct = OMP_BODY(node);
    return;
  }
  tree on_host = integer_onep(condition) ? NULL_TREE : copy_of(OMP_BODY(node));
  tree on_device = region(scalars, visible, node).convert();
  *construct = on_host ? conditional(condition, on_device, on_host) : on_device;
}

} // namespace openacc
