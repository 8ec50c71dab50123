/* A 'kernels' becomes a data region around a sequence of target regions: one
   for each statement that has a loop, and one for each run of the others. */
#include "plugin/openacc/openacc.h"

namespace openacc {

namespace {

class splitter {
public:
  explicit splitter(tree construct) : construct(construct) {
    /* The statements at its top level, before their loops lose their form. */
    descend(&OMP_BODY(construct), [this](tree *place) {
      bool is_scope = TREE_CODE(*place) == BIND_EXPR;
      if (is_scope && BIND_EXPR_VARS(*place))
        if (tree host = hoist_reallocation(*place))
          reallocations.emplace_back(*place, host);
      return is_scope ? !BIND_EXPR_VARS(*place)
                      : TREE_CODE(*place) == STATEMENT_LIST;
    });
  }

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
      bool is_users = only && may_stay_on_host(only);
      for (auto &[statement, host] : reallocations)
        if (host && !is_users && mentions(sequence(group), statement))
          result.push_back(std::exchange(host, NULL_TREE));
      if (is_users ||
          (only && is_worth_taking_apart(only) && take_apart(only))) {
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
  std::vector<std::pair<tree, tree>> reallocations; /* and the host's code */

  /* In a queue, the host would have to wait between the parts. */
  bool is_worth_taking_apart(tree statement) const {
    return TREE_CODE(statement) == BIND_EXPR &&
           !omp_find_clause(OMP_CLAUSES(construct), OMP_CLAUSE_ASYNC);
  }

  /* No jump leaves a group. Nor does a pointer of C's, since its target may be
     on the device only for the part that names it. */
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
        for (tree result : results_of(*node))
          for (size_t later = end;
               DECL_P(result) && is_c_pointer(result) && later < all.size();
               later++)
            if (mentions(all[later], result) && !is_private_in(all[at], result))
              end = later + 1;
        return true;
      });
    return end;
  }

  /* Whether a loop assigns it, and so most likely has it for its own use. */
  static bool is_private_in(tree statement, tree pointer) {
    return contains(statement, [pointer](tree node) {
      return is_loop(node) && assigns(OMP_FOR_BODY(node), pointer);
    });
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
    set_origin(parts.back(), EARLY_PART);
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
  splitter work(node);
  if (lang_GNU_Fortran())
    simplify_intrinsics(&OMP_BODY(node));
  raise_plain_loops(&OMP_BODY(node));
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
    set_origin(work.parts.back(), is_whole ? DIRECTIVE : LAST_PART);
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
