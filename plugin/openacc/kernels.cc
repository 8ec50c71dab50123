/* A 'kernels' becomes a data region around a sequence of target regions: one
   for each statement that has a loop, and one for each run of the others. */
#include "plugin/openacc/openacc.h"

namespace openacc {

static bool has_loop(tree code) {
  return contains(code, [](tree node) { return is_loop(node); });
}

/* An assignment to all of an allocatable array may reallocate it, and the
   device has only a copy of the descriptor. So the host does that part first.
   Returns the host's code, if any. */
static tree hoist_reallocation(tree statement) {
  tree descriptor = NULL_TREE;
  descend(&statement, [&descriptor](tree *node) {
    if (TREE_CODE(*node) == MODIFY_EXPR && lang_GNU_Fortran() &&
        calls(bare(TREE_OPERAND(*node, 1)), BUILT_IN_REALLOC))
      descriptor = holder_of(bare(TREE_OPERAND(*node, 0)));
    return TREE_CODE(*node) != LOOP_EXPR && !is_loop(*node);
  });
  /* Only then does the statement change nothing but that array. */
  auto is_users_store = [descriptor](tree node) {
    tree result = TREE_CODE(node) == MODIFY_EXPR
                      ? root_of(TREE_OPERAND(node, 0))
                      : NULL_TREE;
    if (TREE_CODE(node) == CALL_EXPR)
      return !(get_callee_fndecl(node) &&
               fndecl_built_in_p(get_callee_fndecl(node))) &&
             !(call_expr_flags(node) & (ECF_CONST | ECF_NORETURN));
    return result && result != root_of(descriptor) &&
           !(VAR_P(result) && DECL_ARTIFICIAL(result));
  };
  if (!descriptor || contains(statement, is_users_store))
    return NULL_TREE;
  tree host = copy_of(statement);
  if (!host)
    return NULL_TREE;
  auto is_any_loop = [](tree node) { return TREE_CODE(node) == LOOP_EXPR; };
  descend(&host, [&](tree *node) {
    if (is_any_loop(*node))
      *node = build_empty_stmt(input_location);
    return true;
  });
  auto changes_descriptor = [descriptor](tree node) {
    for (tree part = TREE_CODE(node) == MODIFY_EXPR
                         ? bare(TREE_OPERAND(node, 0))
                         : node;
         part != node && handled_component_p(part);
         part = TREE_OPERAND(part, 0))
      if (operand_equal_p(TREE_OPERAND(part, 0), descriptor))
        return true;
    return false;
  };
  descend(&statement, [&](tree *node) {
    if ((TREE_CODE(*node) == BIND_EXPR || TREE_CODE(*node) == COND_EXPR) &&
        !contains(*node, is_any_loop) && contains(*node, changes_descriptor))
      *node = build_empty_stmt(input_location);
    return !is_any_loop(*node);
  });
  return host;
}

namespace {

class splitter {
public:
  explicit splitter(tree construct) : construct(construct) {}

  /* Returns the host's code. */
  tree split(tree code) {
    trees all = statements_in(code), result, run;
    auto end_run = [&] {
      if (!run.empty())
        result.push_back(new_part(std::exchange(run, {})));
    };
    for (size_t first = 0, end; first < all.size(); first = end) {
      end = end_of_group(all, first);
      trees group(all.begin() + first, all.begin() + end);
      tree only = group.size() == 1 ? group[0] : NULL_TREE;
      if (std::none_of(group.begin(), group.end(), has_loop)) {
        if (!only || TREE_CODE(only) != LABEL_EXPR)
          run.insert(run.end(), group.begin(), group.end());
        continue;
      }
      end_run();
      if (only && may_stay_on_host(only)) {
        BIND_EXPR_BODY(only) = split(BIND_EXPR_BODY(only));
        result.push_back(only);
      } else {
        result.push_back(new_part(group));
      }
    }
    end_run();
    return sequence(result);
  }

  trees parts;

private:
  tree construct;

  /* No jump leaves a group. */
  static size_t end_of_group(const trees &all, size_t first) {
    size_t end = first + 1;
    for (size_t at = first; at < end; at++)
      descend(const_cast<tree *>(&all[at]), [&](tree *node) {
        tree label =
            TREE_CODE(*node) == LABEL_EXPR || TREE_CODE(*node) == GOTO_EXPR
                ? TREE_OPERAND(*node, 0)
                : NULL_TREE;
        for (size_t later = end; label && later < all.size(); later++)
          if (TREE_CODE(*node) == GOTO_EXPR
                  ? TREE_CODE(all[later]) == LABEL_EXPR &&
                        TREE_OPERAND(all[later], 0) == label
                  : *node == all[at] && mentions(all[later], label))
            end = later + 1;
        return true;
      });
    return end;
  }

  /* Whether it is a scope of the user's around several nests. */
  static bool may_stay_on_host(tree statement) {
    if (TREE_CODE(statement) != BIND_EXPR)
      return false;
    for (tree own = BIND_EXPR_VARS(statement); own; own = DECL_CHAIN(own))
      if (VAR_P(own) && (DECL_ARTIFICIAL(own) || !scalar_named(own) ||
                         POINTER_TYPE_P(TREE_TYPE(own))))
        return false;
    trees inner = statements_in(BIND_EXPR_BODY(statement));
    size_t nests = std::count_if(inner.begin(), inner.end(), has_loop);
    return nests > 1 || (nests == 1 && !BIND_EXPR_VARS(statement) &&
                         origin_of(statement) != PLAIN_LOOP);
  }

  tree new_part(const trees &statements) {
    tree body = sequence(statements);
    location_t location = UNKNOWN_LOCATION;
    descend(&body, [&](tree *node) {
      if (is_loop(*node) ||
          (!has_loop(body) && TREE_CODE(*node) == MODIFY_EXPR))
        location = location ? location : EXPR_LOCATION(*node);
      return !location;
    });
    input_location = location = location ? location : EXPR_LOCATION(construct);
    if (has_loop(body)) {
      tree once = new_variable(integer_type_node, "once");
      body = scope({once}, new_loop({{once, integer_zero_node, LT_EXPR,
                                      integer_one_node, integer_one_node}},
                                    body, location, WRAPPER));
    }
    parts.push_back(
        new_construct(OACC_KERNELS, location, NULL_TREE, scope({}, body)));
    set_origin(parts.back(), WRAPPER);
    return parts.back();
  }
};

} // namespace

static bool is_for_every_part(tree clause) {
  return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_IF ||
#ifdef OMP_CLAUSE_SELF_EXPR
         OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_SELF ||
#endif
         OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_ASYNC;
}

void split_kernels(tree *construct) {
  tree node = *construct, clauses = OMP_CLAUSES(node);
  /* The statements at its top level, before their loops lose their form. */
  std::map<tree, tree> host_code;
  descend(&OMP_BODY(node), [&host_code](tree *place) {
    bool is_scope = TREE_CODE(*place) == BIND_EXPR;
    if (is_scope && BIND_EXPR_VARS(*place))
      host_code[*place] = hoist_reallocation(*place);
    return is_scope ? !BIND_EXPR_VARS(*place)
                    : TREE_CODE(*place) == STATEMENT_LIST;
  });
  if (lang_GNU_Fortran())
    simplify_intrinsics(&OMP_BODY(node));
  raise_plain_loops(&OMP_BODY(node));
  splitter work(node);
  tree code = work.split(OMP_BODY(node));

  bool is_whole = work.parts.size() == 1;
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (is_for_every_part(clause) && !is_whole)
      OMP_CLAUSE_OPERAND(clause, 0) = save_expr(OMP_CLAUSE_OPERAND(clause, 0));
  for (tree part : work.parts)
    for (tree clause = clauses; clause && !is_whole;
         clause = OMP_CLAUSE_CHAIN(clause))
      if (is_for_every_part(clause) ||
          OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_DEFAULT)
        append_clause(&OMP_CLAUSES(part), copy_node(clause));
  if (is_whole) {
    OMP_CLAUSES(work.parts[0]) = clauses;
    SET_EXPR_LOCATION(work.parts[0], EXPR_LOCATION(node));
  }
  if (!work.parts.empty())
    set_origin(work.parts.back(), DIRECTIVE);
  descend(&code, [&](tree *place) {
    tree part = *place;
    if (!is_compute(part))
      return true;
    trees before;
    for (auto [statement, host] : host_code)
      if (host && mentions(part, statement))
        before.push_back(host);
    before.push_back(part);
    *place = sequence(before);
    return false;
  });
  *construct = is_whole ? code
                        : new_construct(OACC_DATA, EXPR_LOCATION(node), clauses,
                                        scope({}, code));
}

/* Adds to AROUND the code before the nest, which may only compute. */
static bool read_around(tree code, tree *nest, trees *around) {
  for (tree statement : statements_in(code)) {
    tree node = essence(statement);
    tree_code kind = TREE_CODE(node);
    if (kind == LABEL_EXPR)
      continue;
    if (*nest)
      return false;
    bool is_fine = true;
    if (is_loop(node) && origin_of(node) != WRAPPER && !is_sequential(node)) {
      *nest = node;
      around->insert(around->end(), {OMP_FOR_PRE_BODY(node), OMP_FOR_INIT(node),
                                     OMP_FOR_COND(node)});
    } else if (is_loop(node) && origin_of(node) == WRAPPER) {
      if (is_sequential(node))
        is_fine = read_around(OMP_FOR_BODY(node), nest, around);
      else
        *nest = node;
    } else if (kind == BIND_EXPR || kind == STATEMENT_LIST) {
      is_fine = read_around(kind == BIND_EXPR ? BIND_EXPR_BODY(node) : node,
                            nest, around);
    } else if (kind == COND_EXPR && has_loop(node)) {
      around->push_back(TREE_OPERAND(node, 0));
      is_fine = read_around(TREE_OPERAND(node, 1), nest, around) &&
                read_around(TREE_OPERAND(node, 2), nest, around);
    } else {
      around->push_back(kind == DECL_EXPR && VAR_P(DECL_EXPR_DECL(node))
                            ? DECL_INITIAL(DECL_EXPR_DECL(node))
                            : node);
    }
    if (!is_fine)
      return false;
  }
  return true;
}

bool is_one_nest(tree region) {
  tree nest = NULL_TREE;
  trees around;
  if (!read_around(OMP_BODY(region), &nest, &around) || !nest)
    return false;
  auto has_effect = [](tree node) {
    tree_code code = TREE_CODE(node);
    if (code == MODIFY_EXPR || code == INIT_EXPR)
      return !scalar_named(TREE_OPERAND(node, 0));
    if (code == CALL_EXPR)
      return !(call_expr_flags(node) & (ECF_CONST | ECF_NORETURN));
    return is_loop(node) || is_atomic(node) || code == LOOP_EXPR ||
           IN_RANGE(code, PREDECREMENT_EXPR, POSTINCREMENT_EXPR);
  };
  /* A team that starts late would read what the others have written. */
  for (tree code : around)
    if (code && (contains(code, has_effect) ||
                 (origin_of(region) != CONCURRENT &&
                  reads_result_of(code, nest, OMP_BODY(region), false))))
      return false;
  return true;
}

} // namespace openacc
