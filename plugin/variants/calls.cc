/* Calls of a function that has variants. */
#include "plugin/variants/variants.h"

/* The place of the user's call within CALL, which dispatch wraps in another. */
static tree *users_call(tree *call) {
  return is_dispatch(*call) ? &CALL_EXPR_ARG(*call, 0) : call;
}

static bool differs_by_side(tree call) {
  if (TREE_CODE(call) != CALL_EXPR)
    return false;
  call = *users_call(&call);
  tree base = TREE_CODE(call) == CALL_EXPR ? get_callee_fndecl(call) : NULL;
  for (tree attribute = base ? DECL_ATTRIBUTES(base) : NULL_TREE;
       (attribute = lookup_attribute("omp declare variant base", attribute));
       attribute = TREE_CHAIN(attribute))
    if (needs_both_sides(TREE_VALUE(TREE_VALUE(attribute))))
      return true;
  return false;
}

static gimple_seq gimplify_arm(side which, tree result, tree call) {
  pose matching(which, which == ON_DEVICE);
  gimple_seq code = NULL;
  tree statement =
      result ? build2(INIT_EXPR, TREE_TYPE(result), result, call) : call;
  gimplify_and_add(unshare_expr(statement), &code);
  return code;
}

/* Such a result can only be made where it is to stay. */
static bool is_made_in_place(tree type) {
  return TREE_ADDRESSABLE(type) ||
         (COMPLETE_TYPE_P(type) && !TREE_CONSTANT(TYPE_SIZE_UNIT(type)));
}

bool split_variant_call(tree *node, gimple_seq *before) {
  static bool is_splitting;
  bool assigns =
      (TREE_CODE(*node) == INIT_EXPR || TREE_CODE(*node) == MODIFY_EXPR) &&
      is_made_in_place(TREE_TYPE(TREE_OPERAND(*node, 1)));
  tree call = assigns ? TREE_OPERAND(*node, 1) : *node;
  if (is_splitting || cfun->curr_properties & PROP_gimple_any ||
      !differs_by_side(call))
    return false;

  /* What both arms share is evaluated first, in GCC's order. */
  tree inner = *users_call(&call), result = NULL_TREE;
  for (int i = call_expr_nargs(inner); i--;)
    gimplify_arg(&CALL_EXPR_ARG(inner, i), before, EXPR_LOCATION(inner));
  if (assigns) {
    result = TREE_OPERAND(*node, 0);
    gimplify_expr(&result, before, NULL, is_gimple_lvalue, fb_lvalue);
  } else if (!VOID_TYPE_P(TREE_TYPE(call))) {
    result = create_tmp_var(TYPE_MAIN_VARIANT(TREE_TYPE(call)));
  }
  is_splitting = true;
  gimple_seq device = gimplify_arm(ON_DEVICE, result, call);
  gimple_seq host = gimplify_arm(ON_HOST, result, call);
  is_splitting = false;
  gimple_seq_add_stmt(before, on_device(device, host));
  *node = result ? result : build_empty_stmt(input_location);
  return true;
}
