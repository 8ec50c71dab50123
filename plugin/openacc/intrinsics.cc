/* gfortran expands some intrinsic reductions with short cuts, which only suit
   one thread. This takes them out. For MAXVAL and MINVAL of reals:

     if (fast) { if (x > limit) limit = x; }
     else { nonempty = 1; if (x >= limit) { limit = x; fast = 1; } }

   becomes three reductions,

     if (x > limit) limit = x;  nonempty |= 1;  fast |= x == x;

   ANY and ALL have 'test = 1; goto end;', which becomes 'test |= 1;'. */
#include "plugin/openacc/openacc.h"

namespace openacc {

static bool is_flag(tree node, const char *prefix) {
  return VAR_P(node) && DECL_ARTIFICIAL(node) && DECL_NAME(node) &&
         TREE_CODE(TREE_TYPE(node)) == BOOLEAN_TYPE &&
         startswith(IDENTIFIER_POINTER(DECL_NAME(node)), prefix);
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
  for (tree &statement : slow)
    if (sets_flag(statement, "nonempty."))
      statement = accumulate(TREE_OPERAND(statement, 0), TRUTH_OR_EXPR,
                             integer_one_node);
    else
      return NULL_TREE;

  bool is_swapped =
      VAR_P(TREE_OPERAND(test, 0)) && DECL_NAME(TREE_OPERAND(test, 0)) &&
      startswith(IDENTIFIER_POINTER(DECL_NAME(TREE_OPERAND(test, 0))),
                 "limit.");
  tree element = TREE_OPERAND(test, is_swapped);
  slow.push_back(TREE_OPERAND(choice, 1));
  slow.push_back(accumulate(
      fast, TRUTH_OR_EXPR,
      build2(ORDERED_EXPR, boolean_type_node, element, unshare_expr(element))));
  return sequence(slow);
}

void simplify_intrinsics(tree *code) {
  descend(code, [](tree *node) {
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
