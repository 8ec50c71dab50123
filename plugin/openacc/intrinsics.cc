/* gfortran expands some intrinsic reductions with short cuts, which only suit
   one thread. This takes them out. For MAXVAL and MINVAL of reals:

     if (fast) { if (x > limit) limit = x; }
     else { nonempty = 1; if (x >= limit) { limit = x; fast = 1; } }

   becomes three reductions,

     if (x > limit) limit = x;  nonempty |= 1;  fast |= x == x;

   In one dimension it looks for the first number, and a second loop goes on
   from there:

     LOOP { if (x >= limit) goto found; }  limit = NaN;
     found: LOOP { if (x > limit) limit = x; }

   That becomes

     LOOP { if (x >= limit) limit = x;  found |= x == x; }
     if (!found) limit = NaN;

   ANY and ALL have 'test = 1; goto end;', which becomes 'test |= 1;'. */
#include "plugin/openacc/openacc.h"

namespace openacc {

static bool is_named(tree node, const char *prefix) {
  return is_temporary(node) && DECL_NAME(node) &&
         startswith(IDENTIFIER_POINTER(DECL_NAME(node)), prefix);
}

static bool is_flag(tree node, const char *prefix) {
  return is_named(node, prefix) && TREE_CODE(TREE_TYPE(node)) == BOOLEAN_TYPE;
}

static bool sets_flag(tree statement, const char *prefix) {
  return TREE_CODE(statement) == MODIFY_EXPR &&
         is_flag(TREE_OPERAND(statement, 0), prefix) &&
         TREE_CODE(TREE_OPERAND(statement, 1)) == INTEGER_CST;
}

static tree accumulate(tree flag, tree_code operation, tree value) {
  return build2_loc(input_location, MODIFY_EXPR, TREE_TYPE(flag), flag,
                    build2(operation, TREE_TYPE(flag), flag,
                           fold_convert(TREE_TYPE(flag), value)));
}

/* TEST compares it with the limit. */
static tree element_in(tree test) {
  return unshare_expr(
      TREE_OPERAND(test, is_named(TREE_OPERAND(test, 0), "limit.")));
}

/* Sets FLAG unless the element in TEST is a NaN. */
static tree note_number(tree flag, tree test) {
  return accumulate(flag, TRUTH_OR_EXPR,
                    build2(ORDERED_EXPR, boolean_type_node, element_in(test),
                           element_in(test)));
}

/* Null if CHOICE is not that of an extreme. */
static tree without_fast_path(tree choice) {
  tree fast = TREE_OPERAND(choice, 0);
  trees slow = statements_in(TREE_OPERAND(choice, 2));
  if (!is_flag(fast, "fast.") || slow.empty() ||
      TREE_CODE(slow.back()) != COND_EXPR ||
      !COMPARISON_CLASS_P(TREE_OPERAND(slow.back(), 0)))
    return NULL_TREE;
  tree test = TREE_OPERAND(slow.back(), 0);
  slow.pop_back();
  for (tree statement : slow)
    if (!sets_flag(statement, "nonempty."))
      return NULL_TREE;
  slow.push_back(TREE_OPERAND(choice, 1));
  slow.push_back(note_number(fast, test));
  return sequence(slow);
}

/* Returns null if SCOPE is not that of an extreme in one dimension. Otherwise,
   what replaces it, which sets the new variable FOUND. */
static tree without_search(tree scope, tree found) {
  /* ...  LOOP  end:  limit = NaN;  found:  LOOP  end: */
  trees all = statements_in(BIND_EXPR_BODY(scope));
  enum { SEARCH, FAILURE = 2, SUCCESS, SECOND_LOOP, COUNT = 6 };
  auto first = std::find_if(all.begin(), all.end(), [](tree each) {
    return TREE_CODE(each) == LOOP_EXPR;
  });
  trees kept(all.begin(), first);
  all.erase(all.begin(), first);
  if (all.size() != COUNT || TREE_CODE(all[FAILURE]) != MODIFY_EXPR ||
      !is_named(TREE_OPERAND(all[FAILURE], 0), "limit.") ||
      TREE_CODE(all[SUCCESS]) != LABEL_EXPR ||
      TREE_CODE(all[SECOND_LOOP]) != LOOP_EXPR)
    return NULL_TREE;
  tree limit = TREE_OPERAND(all[FAILURE], 0), *exit = NULL;
  descend(&all[SEARCH], [&](tree *node) {
    if (TREE_CODE(*node) == COND_EXPR &&
        COMPARISON_CLASS_P(TREE_OPERAND(*node, 0)) &&
        mentions(TREE_OPERAND(*node, 0), limit) &&
        count_jumps(*node, LABEL_EXPR_LABEL(all[SUCCESS])))
      exit = node;
    return true;
  });
  if (!exit || count_jumps(scope, LABEL_EXPR_LABEL(all[SUCCESS])) != 1)
    return NULL_TREE;
  tree test = TREE_OPERAND(*exit, 0);
  input_location = EXPR_LOC_OR_LOC(*exit, input_location);
  *exit = sequence({conditional(test, assignment(limit, element_in(test))),
                    note_number(found, test)});
  kept.insert(kept.end(), all.begin(), all.begin() + FAILURE);
  BIND_EXPR_BODY(scope) = sequence(kept);
  return sequence(
      {assignment(found, integer_zero_node), scope,
       conditional(found, build_empty_stmt(input_location), all[FAILURE])});
}

/* The flag belongs in the scope that has the limit. */
static void simplify_searches(tree outer) {
  trees all = statements_in(BIND_EXPR_BODY(outer));
  for (tree &statement : all) {
    if (TREE_CODE(statement) != BIND_EXPR)
      continue;
    tree found = new_variable(boolean_type_node, "found");
    if (tree plain = without_search(statement, found)) {
      statement = plain;
      DECL_CHAIN(found) = std::exchange(BIND_EXPR_VARS(outer), found);
      BIND_EXPR_BODY(outer) = sequence(all);
    }
  }
}

void simplify_intrinsics(tree *code) {
  descend(code, [](tree *node) {
    if (TREE_CODE(*node) == BIND_EXPR)
      simplify_searches(*node);
    if (sets_flag(*node, "nonempty.") && integer_onep(TREE_OPERAND(*node, 1)))
      *node =
          accumulate(TREE_OPERAND(*node, 0), TRUTH_OR_EXPR, integer_one_node);
    if (TREE_CODE(*node) != COND_EXPR || !VOID_TYPE_P(TREE_TYPE(*node)))
      return true;
    trees found = statements_in(TREE_OPERAND(*node, 1));
    if (found.size() == 2 && sets_flag(found[0], "test.") &&
        TREE_CODE(found[1]) == GOTO_EXPR) {
      tree value = TREE_OPERAND(found[0], 1);
      TREE_OPERAND(*node, 1) = accumulate(
          TREE_OPERAND(found[0], 0),
          integer_zerop(value) ? TRUTH_AND_EXPR : TRUTH_OR_EXPR, value);
    } else if (tree plain = without_fast_path(*node)) {
      *node = plain;
    }
    return true;
  });
}

} // namespace openacc
