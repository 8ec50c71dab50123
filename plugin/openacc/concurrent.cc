/* gfortran has turned do concurrent (j = 1:m, i = 1:n, MASK) into

     { mask = malloc (...);
       { LOOPS { mask[at] = MASK; at = at + 1; } }
       { at = 0; LOOPS { if (mask[at]) BODY } }
       free (mask); }

   where each of the LOOPS is as follows, and only the second nest's are marked.

     i = 1; count = n;
     for (;;) { if (count <= 0) goto end; ...; i = i + 1; count = count - 1; }

   They become one collapsed loop, which tests its own mask. */
#include "plugin/openacc/openacc.h"

#include "plugin/directive-text.h"

#include <tree-ssa-loop-niter.h>

namespace openacc {
namespace {

struct dimension {
  tree index, first, count, step;
};

struct nest {
  std::vector<dimension> dimensions;
  trees body;
  tree position; /* in the mask, or null */
  bool is_marked;
};

bool is_assignment(tree statement) {
  return TREE_CODE(statement) == MODIFY_EXPR &&
         VAR_P(TREE_OPERAND(statement, 0)) &&
         DECL_ARTIFICIAL(TREE_OPERAND(statement, 0));
}

/* Adds the loop that is all of CODE, if there is one, and those in it. */
void read_loops(const trees &code, tree counters, nest *found) {
  found->body = code;
  if (code.size() != 4 || !is_assignment(code[0]) || !is_assignment(code[1]) ||
      TREE_CODE(code[2]) != LOOP_EXPR ||
      !chain_member(TREE_OPERAND(code[1], 0), counters))
    return;
  tree index = TREE_OPERAND(code[0], 0), count = TREE_OPERAND(code[1], 0);
  trees inner = statements_in(LOOP_EXPR_BODY(code[2]));
  if (inner.size() < 3 || TREE_CODE(inner[0]) != COND_EXPR ||
      !mentions(TREE_OPERAND(inner[0], 0), count) ||
      !is_assignment(inner.back()) || TREE_OPERAND(inner.back(), 0) != count)
    return;
  inner.pop_back();
  if (found->position && is_assignment(inner.back()) &&
      TREE_OPERAND(inner.back(), 0) == found->position)
    inner.pop_back();
  if (!is_assignment(inner.back()) || TREE_OPERAND(inner.back(), 0) != index)
    return;
  tree step = unshare_expr(TREE_OPERAND(inner.back(), 1));
  step = simplify_replace_tree(step, index, build_zero_cst(TREE_TYPE(index)));
  found->is_marked = contains(TREE_OPERAND(inner[0], 0), [](tree node) {
    return TREE_CODE(node) == ANNOTATE_EXPR &&
           tree_to_shwi(TREE_OPERAND(node, 1)) == annot_expr_ivdep_kind;
  });
  found->dimensions.push_back(
      {index, TREE_OPERAND(code[0], 1), TREE_OPERAND(code[1], 1), step});
  read_loops({inner.begin() + 1, inner.end() - 1}, counters, found);
}

nest read_nest(tree statement) {
  nest found = {};
  if (TREE_CODE(statement) != BIND_EXPR)
    return found;
  trees code = statements_in(BIND_EXPR_BODY(statement));
  if (code.size() == 5 && is_assignment(code[0])) {
    found.position = TREE_OPERAND(code[0], 0);
    code.erase(code.begin());
  }
  read_loops(code, BIND_EXPR_VARS(statement), &found);
  return found;
}

/* The place of the marked nest among the statements, or their count. */
size_t find_nest(const trees &statements) {
  return std::find_if(statements.begin(), statements.end(),
                      [](tree each) { return read_nest(each).is_marked; }) -
         statements.begin();
}

/* Leaves the statements that compute the bounds in SETUP. */
tree build_loop(const nest &found, tree body, location_t location,
                trees *variables, trees *setup) {
  auto evaluated = [=](tree value) {
    if (TREE_CODE(value) == INTEGER_CST)
      return value;
    variables->push_back(new_variable(TREE_TYPE(value)));
    setup->push_back(assignment(variables->back(), value));
    return variables->back();
  };
  trees indices, starts;
  for (const dimension &each : found.dimensions)
    indices.push_back(each.index);
  std::vector<range> ranges;
  trees privates;
  for (tree index : outermost_first(indices, body)) {
    const dimension &each =
        found.dimensions[std::find(indices.begin(), indices.end(), index) -
                         indices.begin()];
    tree type = TREE_TYPE(index), one = build_one_cst(type);
    tree first = evaluated(fold_convert(type, each.first));
    tree step = evaluated(fold_convert(type, each.step));
    tree steps =
        fold_build2(MINUS_EXPR, type, fold_convert(type, each.count), one);
    auto after = [=](tree count) {
      return fold_build2(PLUS_EXPR, type, first,
                         fold_build2(MULT_EXPR, type, count, step));
    };
    if (TREE_CODE(step) == INTEGER_CST) {
      ranges.push_back({index, first,
                        tree_int_cst_sgn(step) > 0 ? LE_EXPR : GE_EXPR,
                        evaluated(after(steps)), step});
      continue;
    }
    tree number = new_variable(type, "number");
    variables->push_back(number);
    ranges.push_back(
        {number, build_zero_cst(type), LE_EXPR, evaluated(steps), one});
    starts.push_back(assignment(index, after(number)));
    privates.push_back(index);
  }
  starts.push_back(body);
  tree loop = new_loop(ranges, sequence(starts), location, CONCURRENT);
  for (tree index : privates)
    add_variable_clause(&OMP_FOR_CLAUSES(loop), OMP_CLAUSE_PRIVATE, index);
  return loop;
}

/* All masks are evaluated before any iteration runs, so this needs them not to
   read what other iterations write. Returns whether that is so. */
bool fuse_mask(const nest &masks, const nest &found, tree loop) {
  tree test = sequence(masks.body);
  bool reads_scalar = contains(OMP_FOR_BODY(loop), [test](tree node) {
    tree scalar = TREE_CODE(node) == MODIFY_EXPR
                      ? scalar_named(TREE_OPERAND(node, 0))
                      : NULL_TREE;
    return scalar && !DECL_ARTIFICIAL(scalar) && mentions(test, scalar);
  });
  /* Such an index is then the one that the subscripts have. */
  std::vector<range> ranges;
  ranges.reserve(found.dimensions.size());
  for (const dimension &each : found.dimensions)
    ranges.push_back(
        {each.index, each.first, LE_EXPR, each.first, integer_one_node});
  tree guarded = TREE_OPERAND(found.body[0], 1);
  tree probe = new_loop(ranges, guarded, input_location, CONCURRENT);
  if (reads_scalar || reads_result_of(test, probe, probe, true))
    return false;
  descend(&test, [&](tree *node) {
    if (TREE_CODE(*node) != MODIFY_EXPR ||
        !mentions(TREE_OPERAND(*node, 0), found.position))
      return true;
    *node = TREE_OPERAND(*node, 0) == found.position
                ? build_empty_stmt(input_location)
                : conditional(is_nonzero(TREE_OPERAND(*node, 1)), guarded);
    return false;
  });
  descend(&OMP_FOR_BODY(loop), [&](tree *node) {
    bool is_it = *node == found.body[0];
    if (is_it)
      *node = test;
    return !is_it;
  });
  return true;
}

void drop_mask(trees *statements, tree element) {
  tree mask = root_of(element), memory = mask;
  for (tree statement : *statements)
    if (is_assignment(statement) && TREE_OPERAND(statement, 0) == mask)
      memory = bare(TREE_OPERAND(statement, 1));
  for (tree &statement : *statements)
    if (mentions(statement, mask) || mentions(statement, memory))
      statement = NULL_TREE;
}

/* gfortran drops the clause, and a reduction of an array then looks like any
   other update. Returns an array that cannot be reduced, or null. */
tree reduce_arrays(tree loop) {
  std::string header = fortran_statement_at(EXPR_LOCATION(loop));
  header.erase(std::remove_if(header.begin(), header.end(),
                              [](char c) { return ISSPACE(c) || c == '&'; }),
               header.end());
  std::set<std::string> names;
  for (auto &[clause, list] : groups_in(header, '(', ')'))
    if (clause == "reduce")
      for (const std::string &name : split(split(list, ':').back(), ','))
        names.insert(name);
  /* Where the source cannot be read, any array that is only updated may be. */
  bool is_unknown =
      GCC_MAJOR >= 15 && header.find("concurrent") == std::string::npos;
  for (tree variable : outer_variables(OMP_FOR_BODY(loop)))
    if ((is_unknown || names.count(spelling_of(variable))) &&
        AGGREGATE_TYPE_P(TREE_TYPE(value_of(variable))) &&
        !make_updates_atomic(&OMP_FOR_BODY(loop), variable) && !is_unknown)
      return variable;
  return NULL_TREE;
}

tree as_region(tree code, location_t location) {
  tree region =
      new_construct(OACC_KERNELS, location, NULL_TREE, scope({}, code));
  set_origin(region, CONCURRENT);
  return region;
}

} // namespace

bool is_do_concurrent(tree scope) {
  trees statements = statements_in(BIND_EXPR_BODY(scope));
  return find_nest(statements) < statements.size();
}

/* Its statements have the place of the body's last. */
location_t location_of_concurrent(tree scope) {
  trees statements = statements_in(BIND_EXPR_BODY(scope));
  return DECL_SOURCE_LOCATION(
      read_nest(statements[find_nest(statements)]).dimensions[0].index);
}

void raise_concurrent(tree *whole, bool offloads) {
  location_t location = input_location = location_of_concurrent(*whole);
  trees statements = statements_in(BIND_EXPR_BODY(*whole)), variables, setup;
  size_t place = find_nest(statements);
  nest found = read_nest(statements[place]);
  tree loop =
      build_loop(found, sequence(found.body), location, &variables, &setup);
  if (found.position) {
    nest masks = place ? read_nest(statements[place - 1]) : nest();
    if (masks.dimensions.empty() || found.body.size() != 1 ||
        !fuse_mask(masks, found, loop)) {
      warning_at(location, 0,
                 "this %<do concurrent%> runs in order, since its "
                 "mask may read what another iteration writes");
      set_origin(*whole, CONCURRENT);
      if (offloads)
        *whole = as_region(*whole, location);
      return;
    }
    drop_mask(&statements, TREE_OPERAND(found.body[0], 0));
  }
  if (tree array = reduce_arrays(loop)) {
    warning_at(location, 0,
               "this %<do concurrent%> runs in order, since it does "
               "more than update elements of %s, which it reduces",
               quoted_name(array).c_str());
    add_clause(&OMP_FOR_CLAUSES(loop), OMP_CLAUSE_SEQ);
  }
  setup.push_back(offloads ? as_region(loop, location) : loop);
  statements[place] = scope(variables, sequence(setup));
  BIND_EXPR_BODY(*whole) = sequence(statements);
}

/* gfortran keeps no trace of the prefix on a subroutine. */
bool is_pure_procedure(tree function) {
  std::string header = fortran_statement_at(DECL_SOURCE_LOCATION(function));
  header =
      header.substr(0, MIN(header.find("subroutine"), header.find("function")));
  auto has_word = [&header](const char *word) {
    return header.find(word) != std::string::npos;
  };
  return DECL_PURE_P(function) || has_word("procedure") ||
         (!has_word("impure") && !has_word("program") &&
          (has_word("pure") || has_word("elemental")));
}

} // namespace openacc
