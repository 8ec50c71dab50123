/* Fortran lets the iterations of a do concurrent share a variable, provided
   that each defines it before it uses it:

     do concurrent (i = 1:n)
       work(1:3) = x(i, :)
       y(i) = work(1) * work(3)

   Each thread gets a copy of such an array. */
#include "plugin/openacc/openacc.h"

#include "plugin/twin.h"

namespace openacc {

/* Whether CODE, in the BODY of the loop and in those over the INDICES, writes
   VARIABLE alike in each iteration. No element is then one iteration's own. */
static bool writes_alike(tree code, tree variable, tree body, trees indices) {
  bool is_alike = true;
  descend(&code, [&](tree *place) {
    tree node = *place;
    tree_code kind = TREE_CODE(node);
    if (kind == LOOP_EXPR || is_loop(node)) {
      trees inner = is_loop(node) ? indices_of(node) : trees{index_of_do(node)};
      inner.insert(inner.end(), indices.begin(), indices.end());
      is_alike &= writes_alike(TREE_OPERAND(node, 0), variable, body, inner);
      return false;
    }
    bool writes =
        (kind == MODIFY_EXPR && root_of(TREE_OPERAND(node, 0)) == variable) ||
        (kind == CALL_EXPR && mentions(node, variable));
    if ((kind == COND_EXPR || kind == SWITCH_EXPR) && assigns(node, variable))
      is_alike = false;
    for (int i = 0;
         writes && i < (kind == CALL_EXPR ? call_expr_nargs(node) : 1); i++) {
      tree object =
          kind == CALL_EXPR ? CALL_EXPR_ARG(node, i) : TREE_OPERAND(node, 0);
      for (tree used :
           mentions(object, variable) ? outer_variables(object) : trees())
        is_alike &= used == variable || DECL_ARTIFICIAL(used) ||
                    has(indices, used) || !assigns(body, used);
    }
    return true;
  });
  return is_alike;
}

/* Each loop that gfortran makes has one jump of its own. */
static bool has_other_jumps(tree code) {
  int surplus = 0;
  descend(&code, [&surplus](tree *node) {
    surplus +=
        (TREE_CODE(*node) == GOTO_EXPR) - (TREE_CODE(*node) == LOOP_EXPR);
    return true;
  });
  return surplus > 0;
}

/* A pointer that is assigned is scratch. Its target cannot be copied. */
static bool can_be_copied(tree variable, tree body) {
  tree type = TREE_TYPE(value_of(variable));
  if (!COMPLETE_TYPE_P(type) || is_class(type) || POINTER_TYPE_P(type))
    return false;
  return !is_descriptor(type) || lang_hooks.decls.omp_allocatable_p(variable) ||
         contains(body, [variable](tree node) {
           return TREE_CODE(node) == MODIFY_EXPR &&
                  POINTER_TYPE_P(TREE_TYPE(TREE_OPERAND(node, 0))) &&
                  root_of(TREE_OPERAND(node, 0)) == variable;
         });
}

/* Too small to have a part for each iteration of a loop that is worth a GPU. */
static bool is_small_array(tree variable) {
  enum { MOST_BYTES = 4096 };
  tree type = TREE_TYPE(value_of(variable));
  return TREE_CODE(type) == ARRAY_TYPE &&
         IN_RANGE(int_size_in_bytes(type), 0, MOST_BYTES);
}

tree privatise_scratch(const surroundings &around, tree loop) {
  const flow &scalars = *around.scalars;
  tree body = OMP_FOR_BODY(loop), clauses = OMP_FOR_CLAUSES(loop);
  for (tree scalar : share_scalars(around, loop).shared)
    if (scalars.is_exposed(loop, scalar) &&
        scalars.uses_in(loop, scalar) & ASSIGNS)
      return scalar;
  for (auto [variable, is_certain] : scratch_of(loop)) {
    bool is_live =
        scalars.is_visible_elsewhere(loop, variable) ||
        (is_certain ? scalars.is_mentioned_after(loop, variable)
                    : scalars.is_read_after(loop, variable, NULL_TREE));
    if (!is_certain && (is_live || !can_be_copied(variable, body))) {
      if (is_small_array(variable))
        return variable;
      tag(current_function_decl, TAG_SHARES_ARRAY, NULL_TREE);
      remark(input_location, "note",
             quoted_name(variable) +
                 " is shared, so the callee must write a part of it that "
                 "is the iteration's own");
      continue;
    }
    if (!can_be_copied(variable, body) ||
        (is_live &&
         (has_other_jumps(body) || !writes_alike(body, variable, body, {}))))
      return variable;
    add_variable_clause(&clauses, OMP_CLAUSE_FIRSTPRIVATE, variable);
    if (is_live)
      OMP_CLAUSE_LASTPRIVATE_FIRSTPRIVATE(
          add_variable_clause(&clauses, OMP_CLAUSE_LASTPRIVATE, variable)) = 1;
  }
  OMP_FOR_CLAUSES(loop) = clauses;
  return NULL_TREE;
}

} // namespace openacc
