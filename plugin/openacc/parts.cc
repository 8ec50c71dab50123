/* gfortran makes one scope of a statement such as x = x / sum(y):

     { p = x.data;  total = 0;  q = y.data;  LOOP { total += q[i]; }
       LOOP { p[i] /= total; } }

   As one region, that needs barriers across the device. So it is taken apart,
   and each part gets its own copies of the temporaries that only name things:

     total = 0;
     { q = y.data;  LOOP { total += q[i]; } }
     { p = x.data;  LOOP { p[i] /= total; } }

   A part that touches no array runs on the host, if its scalars are there. */
#include "plugin/openacc/openacc.h"

namespace openacc {

static bool is_label(tree node) { return TREE_CODE(node) == LABEL_EXPR; }

static bool has_users_effect(tree code) {
  return contains(code, [](tree node) {
    if (TREE_CODE(node) == CALL_EXPR)
      return !is_harmless_call(node);
    return is_atomic(node) || (TREE_CODE(node) == MODIFY_EXPR &&
                               !is_temporary(TREE_OPERAND(node, 0)));
  });
}

/* Whether anything follows the first nest in CODE. */
static bool goes_on_after_nest(tree code) {
  trees all = statements_in(code);
  auto nest = std::find_if(all.begin(), all.end(), has_loop);
  return nest != all.end() && (!std::all_of(nest + 1, all.end(), is_label) ||
                               (TREE_CODE(*nest) == BIND_EXPR &&
                                goes_on_after_nest(BIND_EXPR_BODY(*nest))));
}

/* Whether STATEMENT gives a variable of the SCOPE its only value, from nothing
   that the scope computes but the EARLIER ones. */
static bool is_definition(tree statement, tree scope, const trees &earlier) {
  tree variable =
      TREE_CODE(statement) == MODIFY_EXPR ? TREE_OPERAND(statement, 0) : NULL;
  if (!variable || !VAR_P(variable) || TREE_ADDRESSABLE(variable) ||
      !chain_member(variable, BIND_EXPR_VARS(scope)) ||
      TREE_SIDE_EFFECTS(TREE_OPERAND(statement, 1)))
    return false;
  return !contains(scope, [&](tree other) {
    return TREE_CODE(other) == MODIFY_EXPR && other != statement &&
           !has(earlier, other) && is_temporary(TREE_OPERAND(other, 0)) &&
           mentions(statement, TREE_OPERAND(other, 0));
  });
}

/* STATEMENT, in a scope with its own copies of the DEFINITIONS that it needs.
 */
static tree with_definitions(tree statement, const trees &definitions) {
  trees code = {statement}, copies;
  auto is_needed = [&code](tree variable) {
    return std::any_of(code.begin(), code.end(), [variable](tree each) {
      return mentions(each, variable);
    });
  };
  for (size_t i = definitions.size(); i--;)
    if (is_needed(TREE_OPERAND(definitions[i], 0)))
      code.insert(code.begin(), unshare_expr(definitions[i]));
  if (code.size() == 1)
    return statement;
  trees variables;
  for (size_t i = 0; i + 1 < code.size(); i++)
    variables.push_back(TREE_OPERAND(code[i], 0));
  tree body = sequence(code);
  for (tree variable : variables) {
    copies.push_back(copy_node(variable));
    substitute(&body, variable, copies.back());
  }
  return scope(copies, body);
}

bool take_apart(tree statement) {
  trees all = statements_in(BIND_EXPR_BODY(statement)), definitions, others;
  /* A string's type may name a temporary. */
  auto is_string = [](tree node) {
    return REFERENCE_CLASS_P(node) &&
           TREE_CODE(TREE_TYPE(node)) == ARRAY_TYPE &&
           TYPE_STRING_FLAG(TREE_TYPE(node));
  };
  if (!lang_GNU_Fortran() || !goes_on_after_nest(BIND_EXPR_BODY(statement)) ||
      contains(statement, is_string))
    return false;
  bool has_acted = false;
  for (tree each : all) {
    if (is_label(each) && !count_jumps(statement, LABEL_EXPR_LABEL(each)))
      continue;
    if (has_acted || is_label(each))
      return false;
    has_acted = has_users_effect(each);
    (is_definition(each, statement, definitions) ? definitions : others)
        .push_back(each);
  }
  for (tree own = BIND_EXPR_VARS(statement); own; own = DECL_CHAIN(own)) {
    if (std::any_of(definitions.begin(), definitions.end(),
                    [own](tree each) { return TREE_OPERAND(each, 0) == own; }))
      continue;
    if (!is_temporary(own) || !scalar_named(own) ||
        POINTER_TYPE_P(TREE_TYPE(own)))
      return false;
  }
  for (tree &each : others)
    each = with_definitions(each, definitions);
  BIND_EXPR_BODY(statement) = sequence(others);
  return true;
}

/* Adds to OBJECTS those that CODE uses and that may be on the device. Returns
   false if it does more than compute scalars and assign Fortran's pointers. */
static bool read_scalar_code(const flow &scalars, tree region, tree code,
                             trees *objects) {
  bool is_simple = true;
  trees outer = outer_variables(OMP_BODY(region));
  auto add = [&](tree object) {
    tree root = root_of(object);
    is_simple &= !scalars.is_queued(root);
    if (has(outer, root) && !is_temporary(root) && !TREE_READONLY(object) &&
        (!scalar_named(object) || scalars.may_be_present(region, root)))
      objects->push_back(object);
  };
  descend(&code, [&](tree *place) {
    tree node = *place, whole = whole_of(node);
    if (scalar_named(node)) {
      add(node);
    } else if (is_descriptor(TREE_TYPE(whole)) && is_variable(whole)) {
      is_simple &= !is_allocatable(whole) || !assigns(code, root_of(whole));
      if (!is_allocatable(whole))
        add(whole);
    } else if (TREE_CODE(node) == ADDR_EXPR && lang_GNU_Fortran() &&
               step_to(TREE_OPERAND(node, 0)).fields.empty()) {
      for (tree part = TREE_OPERAND(node, 0); !DECL_P(part) && EXPR_P(part);
           part = TREE_OPERAND(part, 0))
        if (TREE_CODE(part) == ARRAY_REF || INDIRECT_REF_P(part)) {
          is_simple &= read_scalar_code(
              scalars, region, TREE_OPERAND(part, !INDIRECT_REF_P(part)),
              objects);
          if (INDIRECT_REF_P(part))
            break;
        }
    } else if (TREE_CODE(node) == CALL_EXPR) {
      is_simple &= is_harmless_call(node) && FLOAT_TYPE_P(TREE_TYPE(node));
      for (int i = 0; i < call_expr_nargs(node); i++)
        is_simple &=
            read_scalar_code(scalars, region, CALL_EXPR_ARG(node, i), objects);
    } else {
      is_simple &= !REFERENCE_CLASS_P(node) && TREE_CODE(node) != ADDR_EXPR &&
                   TREE_CODE(node) != LOOP_EXPR &&
                   TREE_CODE(node) != ASM_EXPR && !is_atomic(node) &&
                   !(DECL_P(node) && AGGREGATE_TYPE_P(TREE_TYPE(node)));
      return true;
    }
    return false;
  });
  return is_simple;
}

tree needs_device(const flow &scalars, tree part) {
  trees objects;
  tree body = OMP_BODY(part), condition = boolean_false_node;
  if (omp_find_clause(OMP_CLAUSES(part), OMP_CLAUSE_ASYNC) || has_loop(body) ||
      !read_scalar_code(scalars, part, body, &objects))
    return boolean_true_node;
  for (size_t i = 0; i < objects.size(); i++)
    if (!is_among({objects.begin(), objects.begin() + (long)i}, objects[i]))
      condition = fold_build2(TRUTH_ORIF_EXPR, boolean_type_node, condition,
                              is_present(objects[i]));
  return condition;
}

} // namespace openacc
