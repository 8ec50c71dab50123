/* Neither OpenACC nor do concurrent makes a program list its temporaries:

     do concurrent (i = 1:n)
       t = a(i)           t is private, if nothing reads it later
       b(i) = t * t

   GCC has no control-flow graph yet, so this is one, with a point for each use
   of a variable. A construct's points are consecutive. */
#include "plugin/openacc/openacc.h"

#include <attr-fnspec.h>
#include <tree-nested.h>

namespace openacc {

bool may_write_through(tree call, int index) {
  tree type =
      CALL_EXPR_FN(call) ? TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(call))) : NULL_TREE;
  if (!type || call_expr_flags(call) & (ECF_CONST | ECF_PURE))
    return false;
  if (tree found = lookup_attribute("fn spec", TYPE_ATTRIBUTES(type))) {
    attr_fnspec spec(TREE_VALUE(TREE_VALUE(found)));
    if (spec.arg_specified_p(index) && spec.arg_readonly_p(index))
      return false;
  }
  tree argument = TREE_TYPE(CALL_EXPR_ARG(call, index));
  return lang_GNU_Fortran() || !TYPE_READONLY(TREE_TYPE(argument));
}

class flow_builder {
public:
  explicit flow_builder(flow *graph) : graph(*graph), points(graph->points) {}

  void add_function(tree body) {
    add(body);
    add_point();
    for (auto [from, label] : gotos)
      for (auto [other, to] : labels)
        if (other == label || TREE_CODE(label) != LABEL_DECL)
          points[from].jumps.push_back(to);
  }

private:
  flow &graph;
  std::vector<flow::point> &points;
  std::map<tree, int> owners, labels;
  std::vector<std::pair<int, tree>> gotos;
  std::set<tree> saved;
  int switch_point = -1, loop_exit = -1;

  int add_point(tree variable = NULL_TREE, unsigned uses = 0) {
    auto owner = owners.find(variable);
    points.push_back(
        {variable, owner == owners.end() ? -1 : owner->second, uses, true, {}});
    return (int)points.size() - 1;
  }

  void add_jump(int from, int to) { points[from].jumps.push_back(to); }

  int add_dead_end() {
    int end = add_point();
    points[end].falls_through = false;
    return end;
  }

  void declare(tree variable, int owner) {
    owners[variable] = owner;
    add_point(variable, ASSIGNS);
  }

  void add_optional(tree code) {
    int start = add_point();
    add(code);
    add_jump(start, add_point());
  }

  void add_store(tree object, unsigned uses) {
    tree part = object;
    while (TREE_CODE(part) == REALPART_EXPR ||
           TREE_CODE(part) == IMAGPART_EXPR ||
           TREE_CODE(part) == VIEW_CONVERT_EXPR ||
           TREE_CODE(part) == BIT_FIELD_REF)
      part = TREE_OPERAND(part, 0);
    if (tree scalar = scalar_named(part))
      add_point(scalar, part == object ? uses : READS | MAY_ASSIGN);
    else
      add(object);
  }

  /* The scalar that POINTER leads to, or null. */
  static tree scalar_at(tree pointer) {
    pointer = bare(pointer);
    if (TREE_CODE(pointer) == TARGET_EXPR && TARGET_EXPR_INITIAL(pointer))
      return scalar_at(TARGET_EXPR_INITIAL(pointer));
    if (TREE_CODE(pointer) == ADDR_EXPR)
      return scalar_named(TREE_OPERAND(pointer, 0));
    return (VAR_P(pointer) || TREE_CODE(pointer) == PARM_DECL) &&
                   omp_privatize_by_reference(pointer)
               ? scalar_named(value_of(pointer))
               : NULL_TREE;
  }

  void add_call(tree call) {
    add(CALL_EXPR_FN(call));
    for (int i = 0; i < call_expr_nargs(call); i++) {
      tree scalar = scalar_at(CALL_EXPR_ARG(call, i));
      if (!scalar) {
        add(CALL_EXPR_ARG(call, i));
        continue;
      }
      bool writes = may_write_through(call, i);
      add_point(scalar, !writes              ? READS
                        : lang_GNU_Fortran() ? READS | MAY_ASSIGN
                                             : READS | MAY_ASSIGN | ESCAPES);
      if (writes)
        (lang_GNU_Fortran() ? graph.lent : graph.escaped).insert(scalar);
    }
  }

  void add_atomic(tree atomic) {
    tree scalar = scalar_at(TREE_OPERAND(atomic, 0));
    if (scalar)
      add_point(scalar, READS | MAY_ASSIGN | IS_ATOMIC);
    for (int i = scalar ? 1 : 0; i < TREE_OPERAND_LENGTH(atomic); i++)
      add(TREE_OPERAND(atomic, i));
  }

  void add_clauses(tree clauses) {
    for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause)) {
      omp_clause_code code = OMP_CLAUSE_CODE(clause);
      if (code == OMP_CLAUSE_PRIVATE || code == OMP_CLAUSE_SHARED)
        continue;
      if (code == OMP_CLAUSE_REDUCTION) {
        add_point(root_of(OMP_CLAUSE_DECL(clause)), READS | MAY_ASSIGN);
        continue;
      }
      if (code == OMP_CLAUSE_MAP && is_variable(OMP_CLAUSE_DECL(clause)))
        graph.lent.insert(root_of(OMP_CLAUSE_DECL(clause)));
      /* These say nothing of an array's values. */
      if (code == OMP_CLAUSE_MAP && !scalar_named(OMP_CLAUSE_DECL(clause)) &&
          (is_map(clause, GOMP_MAP_DELETE) ||
           is_map(clause, GOMP_MAP_RELEASE) || is_map(clause, GOMP_MAP_ALLOC)))
        continue;
      if (code == OMP_CLAUSE_FIRSTPRIVATE || is_pointer_map(clause))
        add_point(root_of(OMP_CLAUSE_DECL(clause)), READS);
      else
        for (int i = 0; i < omp_clause_num_ops[code]; i++)
          add(OMP_CLAUSE_OPERAND(clause, i));
    }
  }

  void add_construct(tree node) {
    bool is_looping = IN_RANGE(TREE_CODE(node), OMP_FOR, OACC_LOOP);
    tree clauses = OMP_CLAUSES(node);
    flow::extent extent = {add_point(), 0, 0, 0};
    add_clauses(clauses);
    if (is_looping)
      add(OMP_FOR_PRE_BODY(node));
    std::map<tree, int> hidden;
    auto hide = [&](tree variable) {
      hidden.emplace(variable, owners.count(variable) ? owners[variable] : -1);
      declare(variable, extent.start);
    };
    for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_PRIVATE ||
          OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE)
        hide(OMP_CLAUSE_DECL(clause));
    if (is_looping) {
      for (tree index : indices_of(node))
        if (origin_of(node) != PLAIN_LOOP)
          hide(index);
      add(OMP_FOR_INIT(node));
    }
    int test = add_point();
    if (is_looping)
      add(OMP_FOR_COND(node));
    extent.body = add_point();
    add(OMP_BODY(node));
    extent.body_end = add_point();
    if (is_looping && origin_of(node) != WRAPPER) {
      add(OMP_FOR_INCR(node));
      add_jump(add_point(), test);
    }
    extent.end = add_point();
    /* A loop may be empty, and a region may work on copies. */
    if (origin_of(node) != WRAPPER && TREE_CODE(node) != OACC_KERNELS &&
        TREE_CODE(node) != OACC_DATA)
      add_jump(test, extent.end);
    if (is_compute(node) && omp_find_clause(clauses, OMP_CLAUSE_ASYNC))
      for (int at = extent.start; at < extent.end; at++)
        if (points[at].uses & (ASSIGNS | MAY_ASSIGN) &&
            points[at].owner < extent.start)
          graph.queued.insert(points[at].variable);
    for (auto [variable, owner] : hidden)
      owners[variable] = owner;
    graph.extents[node] = extent;
  }

  void add_choice(tree node) {
    add(TREE_OPERAND(node, 0));
    int test = add_point();
    add(TREE_OPERAND(node, 1));
    int end = add_dead_end();
    add_jump(test, add_point());
    add(TREE_OPERAND(node, 2));
    add_jump(end, add_point());
  }

  void add_endless_loop(tree body) {
    int start = add_point(), exit = add_dead_end();
    points[start].falls_through = false;
    int outer = std::exchange(loop_exit, exit), top = add_point();
    add_jump(start, top);
    add(body);
    add_jump(add_dead_end(), top);
    add_jump(exit, add_point());
    loop_exit = outer;
  }

  /* Returns false for any other node. */
  bool add_control(tree node) {
    switch (TREE_CODE(node)) {
    case COND_EXPR:
      add_choice(node);
      return true;
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
      add(TREE_OPERAND(node, 0));
      add_optional(TREE_OPERAND(node, 1));
      return true;
    case TRY_CATCH_EXPR:
    case TRY_FINALLY_EXPR:
      add_optional(TREE_OPERAND(node, 0));
      add_optional(TREE_OPERAND(node, 1));
      return true;
    case LOOP_EXPR:
      add_endless_loop(LOOP_EXPR_BODY(node));
      return true;
    case EXIT_EXPR:
      add(TREE_OPERAND(node, 0));
      add_jump(add_point(), loop_exit);
      return true;
    case SWITCH_EXPR: {
      add(SWITCH_COND(node));
      int outer = std::exchange(switch_point, add_point());
      add_optional(SWITCH_BODY(node));
      switch_point = outer;
      return true;
    }
    case CASE_LABEL_EXPR:
      add_jump(switch_point, add_point());
      return true;
    case LABEL_EXPR:
      labels[LABEL_EXPR_LABEL(node)] = add_point();
      return true;
    case GOTO_EXPR:
      gotos.emplace_back(add_dead_end(), GOTO_DESTINATION(node));
      return true;
    case RETURN_EXPR:
      add(TREE_OPERAND(node, 0));
      add_dead_end();
      return true;
    default:
      return false;
    }
  }

  void add(tree node) {
    if (!node || add_control(node) ||
        (TREE_CODE(node) == SAVE_EXPR && !saved.insert(node).second))
      return;
    tree_code code = TREE_CODE(node);
    if (tree scalar = scalar_named(node)) {
      add_point(scalar, READS);
    } else if (code == ADDR_EXPR && scalar_at(node)) {
      add_point(scalar_at(node), READS | MAY_ASSIGN | ESCAPES);
      graph.escaped.insert(scalar_at(node));
      graph.targets.insert(scalar_at(node));
    } else if (VAR_P(node) || code == PARM_DECL) {
      add_point(node, READS);
    } else if (code == STATEMENT_LIST) {
      for (tree statement : statements_in(node))
        add(statement);
    } else if (code == BIND_EXPR) {
      int start = add_point();
      for (tree own = BIND_EXPR_VARS(node); own; own = DECL_CHAIN(own))
        if (VAR_P(own) && !is_global_var(own))
          declare(own, start);
      add(BIND_EXPR_BODY(node));
    } else if (code == DECL_EXPR) {
      tree variable = DECL_EXPR_DECL(node);
      if (VAR_P(variable) && !is_global_var(variable)) {
        add(DECL_SIZE_UNIT(variable));
        add(DECL_INITIAL(variable));
        if (DECL_INITIAL(variable))
          add_point(variable, ASSIGNS);
      }
    } else if (code == TARGET_EXPR) {
      declare(TARGET_EXPR_SLOT(node), add_point());
      add(TARGET_EXPR_INITIAL(node));
    } else if (code == MODIFY_EXPR || code == INIT_EXPR) {
      add(TREE_OPERAND(node, 1));
      add_store(TREE_OPERAND(node, 0), ASSIGNS);
    } else if (IN_RANGE(code, PREDECREMENT_EXPR, POSTINCREMENT_EXPR)) {
      add_store(TREE_OPERAND(node, 0), READS | ASSIGNS);
    } else if (code == CALL_EXPR) {
      add_call(node);
    } else if (is_atomic(node)) {
      add_atomic(node);
    } else if (IN_RANGE(code, OACC_PARALLEL, OMP_SCAN)) {
      add_construct(node);
    } else if (code == OMP_CLAUSE) {
      add_clauses(node);
    } else if (code == CONSTRUCTOR) {
      for (const constructor_elt &element : CONSTRUCTOR_ELTS(node))
        add(element.value);
    } else if (code == TREE_VEC) {
      for (int i = 0; i < TREE_VEC_LENGTH(node); i++)
        add(TREE_VEC_ELT(node, i));
    } else if (code == TREE_LIST) {
      add(TREE_VALUE(node));
      add(TREE_CHAIN(node));
    } else if (EXPR_P(node)) {
      for (int i = 0; i < TREE_OPERAND_LENGTH(node); i++)
        add(TREE_OPERAND(node, i));
    }
  }
};

static void note_nested_uses(cgraph_node *node, std::set<tree> *variables) {
  for (cgraph_node *inner = first_nested_function(node); inner;
       inner = next_nested_function(inner)) {
    descend(&DECL_SAVED_TREE(inner->decl), [variables](tree *use) {
      if (DECL_P(*use))
        variables->insert(*use);
      return true;
    });
    note_nested_uses(inner, variables);
  }
}

flow::flow(tree function) {
  flow_builder(this).add_function(DECL_SAVED_TREE(function));
  note_nested_uses(cgraph_node::get_create(function), &escaped);
}

/* Of the variable that the construct's body shares with the code around it. */
int flow::owner_in(tree construct, tree variable) const {
  const extent &own = extents.at(construct);
  for (int at = own.start; at < own.end; at++)
    if (points[at].variable == variable && points[at].owner < own.start)
      return points[at].owner;
  return -1;
}

trees flow::scalars_in(tree construct) const {
  const extent &own = extents.at(construct);
  trees found;
  hash_set<tree> seen;
  for (int at = own.body; at < own.body_end; at++) {
    tree variable = points[at].variable;
    if (variable && points[at].owner < own.start && !seen.add(variable) &&
        (VAR_P(variable) || TREE_CODE(variable) == PARM_DECL) &&
        scalar_named(value_of(variable)))
      found.push_back(variable);
  }
  return found;
}

unsigned flow::uses_in(tree construct, tree scalar, const trees &except) const {
  const extent &own = extents.at(construct);
  unsigned uses = 0;
  for (int at = own.body; at < own.body_end; at++) {
    auto holds_it = [&](tree other) {
      return IN_RANGE(at, extents.at(other).start, extents.at(other).end);
    };
    if (points[at].variable == scalar && points[at].owner < own.start &&
        std::none_of(except.begin(), except.end(), holds_it))
      uses |= points[at].uses;
  }
  return uses;
}

/* Follows the paths FROM a point on which SCALAR keeps its value. They end at
   STOP and at AVOID. */
template <typename Goal>
bool flow::reaches(int from, int stop, int avoid, tree scalar, int owner,
                   Goal is_goal) const {
  std::vector<bool> is_seen(points.size());
  for (std::vector<int> pending = {from}; !pending.empty();) {
    int at = pending.back();
    pending.pop_back();
    if (at == avoid || at == (int)points.size() || is_seen[at])
      continue;
    is_seen[at] = true;
    const point &here = points[at];
    unsigned uses =
        here.variable == scalar && here.owner == owner ? here.uses : 0;
    if (is_goal(at, uses))
      return true;
    if (uses & ASSIGNS || at == stop)
      continue;
    pending.insert(pending.end(), here.jumps.begin(), here.jumps.end());
    if (here.falls_through)
      pending.push_back(at + 1);
  }
  return false;
}

static bool is_read(int, unsigned uses) { return uses & READS; }

bool flow::is_exposed(tree construct, tree scalar) const {
  const extent &own = extents.at(construct);
  return reaches(own.body, own.body_end, -1, scalar,
                 owner_in(construct, scalar), is_read);
}

bool flow::is_always_assigned(tree construct, tree scalar) const {
  const extent &own = extents.at(construct);
  return !reaches(own.body, own.body_end, -1, scalar,
                  owner_in(construct, scalar),
                  [&own](int at, unsigned) { return at == own.body_end; });
}

bool flow::is_read_after(tree construct, tree scalar, tree limit) const {
  const extent &own = extents.at(construct);
  /* What a parallel loop reads, it does not get from its own last run. */
  return reaches(
      own.end, limit ? extents.at(limit).body_end : -1,
      is_loop(construct) && origin_of(construct) == DIRECTIVE ? own.start : -1,
      scalar, owner_in(construct, scalar), is_read);
}

bool flow::is_mentioned_after(tree construct, tree variable) const {
  const extent &own = extents.at(construct);
  return reaches(own.end, -1, own.start, variable,
                 owner_in(construct, variable), is_read);
}

bool flow::is_private_around(tree construct, tree variable) const {
  int owner = owner_in(construct, variable);
  return std::any_of(extents.begin(), extents.end(),
                     [=](auto &each) { return each.second.start == owner; });
}

bool flow::is_visible_elsewhere(tree construct, tree variable) const {
  /* The main program's variables may be static, but nothing else has them. */
  bool is_mains =
      lang_GNU_Fortran() && DECL_NAME(current_function_decl) &&
      id_equal(DECL_ASSEMBLER_NAME(current_function_decl), "MAIN__");
  return escaped.count(variable) ||
         (!is_private_around(construct, variable) &&
          (DECL_CONTEXT(variable) != current_function_decl ||
           (is_global_var(variable) && !is_mains) || TREE_PUBLIC(variable) ||
           TREE_THIS_VOLATILE(variable) ||
           (VAR_P(variable) && DECL_HAS_VALUE_EXPR_P(variable)) ||
           (omp_privatize_by_reference(variable) &&
            (!VAR_P(variable) || !DECL_ARTIFICIAL(variable) ||
             DECL_LANG_SPECIFIC(variable))) ||
           lang_hooks.decls.omp_scalar_target_p(variable)));
}

bool flow::may_be_present(tree construct, tree scalar) const {
  return lent.count(scalar) || is_queued(scalar) ||
         is_visible_elsewhere(construct, scalar);
}

} // namespace openacc
