/* Reading and building GENERIC. */
#include "plugin/openacc/openacc.h"

namespace openacc {

bool mentions(tree code, tree variable) {
  return contains(code, [variable](tree node) { return node == variable; });
}

bool can_jump_out(tree code) {
  std::set<tree> labels;
  descend(&code, [&labels](tree *node) {
    if (TREE_CODE(*node) == LABEL_EXPR)
      labels.insert(LABEL_EXPR_LABEL(*node));
    return true;
  });
  return contains(code, [&labels](tree node) {
    return TREE_CODE(node) == RETURN_EXPR ||
           (TREE_CODE(node) == GOTO_EXPR &&
            !labels.count(GOTO_DESTINATION(node)));
  });
}

bool calls(tree node, built_in_function which) {
  tree callee =
      TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
  return callee && fndecl_built_in_p(callee, which);
}

bool is_harmless_call(tree call) {
  tree callee = get_callee_fndecl(call);
  if (call_expr_flags(call) & (ECF_CONST | ECF_NORETURN) || !CALL_EXPR_FN(call))
    return true;
  /* Those that may set errno are not const. */
  bool is_maths =
      callee && fndecl_built_in_p(callee) && FLOAT_TYPE_P(TREE_TYPE(call));
  for (int i = 0; i < call_expr_nargs(call); i++)
    is_maths &= !POINTER_TYPE_P(TREE_TYPE(CALL_EXPR_ARG(call, i)));
  return is_maths;
}

tree target_of(tree pointer) {
  pointer = bare(pointer);
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return TREE_OPERAND(pointer, 0);
  bool is_reference = DECL_P(pointer) && omp_privatize_by_reference(pointer);
  return is_reference ? value_of(pointer)
                      : build1(INDIRECT_REF, char_type_node, pointer);
}

trees results_of(tree node) {
  tree_code code = TREE_CODE(node);
  if (code == MODIFY_EXPR || code == INIT_EXPR ||
      IN_RANGE(code, PREDECREMENT_EXPR, POSTINCREMENT_EXPR))
    return {TREE_OPERAND(node, 0)};
  if (code == DECL_EXPR && VAR_P(DECL_EXPR_DECL(node)) &&
      DECL_INITIAL(DECL_EXPR_DECL(node)))
    return {DECL_EXPR_DECL(node)};
  trees results;
  for (int i = 0; code == CALL_EXPR && i < call_expr_nargs(node); i++)
    if (POINTER_TYPE_P(TREE_TYPE(CALL_EXPR_ARG(node, i))) &&
        may_write_through(node, i))
      results.push_back(target_of(CALL_EXPR_ARG(node, i)));
  return results;
}

bool assigns(tree code, tree variable) {
  return contains(code, [variable](tree node) {
    return TREE_CODE(node) == MODIFY_EXPR &&
           root_of(TREE_OPERAND(node, 0)) == variable;
  });
}

int count_jumps(tree code, tree label) {
  int count = 0;
  descend(&code, [&](tree *node) {
    count += TREE_CODE(*node) == GOTO_EXPR && GOTO_DESTINATION(*node) == label;
    return true;
  });
  return count;
}

/* Its step comes after the body, and only gfortran's own counting follows. */
tree index_of_do(tree loop) {
  trees all =
      statements_in(TREE_CODE(loop) == BIND_EXPR ? BIND_EXPR_BODY(loop)
                                                 : LOOP_EXPR_BODY(loop));
  if (all.size() == 1 && TREE_CODE(all[0]) == BIND_EXPR)
    return index_of_do(all[0]);
  /* With a step other than 1, three statements count the iterations. */
  size_t back = all.size() > 3 && TREE_CODE(all.back()) == COND_EXPR ? 4 : 1;
  tree step = all.size() >= back ? all[all.size() - back] : NULL_TREE;
  return step && TREE_CODE(step) == MODIFY_EXPR ? TREE_OPERAND(step, 0)
                                                : NULL_TREE;
}

bool is_among(const trees &objects, tree object) {
  return std::any_of(objects.begin(), objects.end(), [object](tree other) {
    return operand_equal_p(object, other);
  });
}

tree whole_of(tree object) {
  for (tree part = object; handled_component_p(part);)
    if (is_descriptor(TREE_TYPE(part = TREE_OPERAND(part, 0))))
      return part;
  return object;
}

bool is_descriptor_field(tree object, const char *name) {
  return TREE_CODE(object) == COMPONENT_REF && whole_of(object) != object &&
         id_equal(DECL_NAME(TREE_OPERAND(object, 1)), name);
}

tree essence(tree statement) {
  while (TREE_CODE(statement) == CLEANUP_POINT_EXPR ||
         TREE_CODE(statement) == EXPR_STMT ||
         (CONVERT_EXPR_P(statement) && VOID_TYPE_P(TREE_TYPE(statement))))
    statement = TREE_OPERAND(statement, 0);
  return statement;
}

trees statements_in(tree code) {
  if (!code || IS_EMPTY_STMT(code) || TREE_CODE(code) == DEBUG_BEGIN_STMT)
    return {};
  if (TREE_CODE(code) != STATEMENT_LIST)
    return {code};
  trees all;
  for (auto place = tsi_start(code); !tsi_end_p(place); tsi_next(&place))
    for (tree statement : statements_in(tsi_stmt(place)))
      all.push_back(statement);
  return all;
}

tree sequence(const trees &statements) {
  tree list = alloc_stmt_list();
  for (tree statement : statements)
    for (tree part : statements_in(statement))
      append_to_statement_list_force(part, &list);
  TREE_SIDE_EFFECTS(list) = 1;
  return list;
}

tree scope(const trees &variables, tree body) {
  tree chain = NULL_TREE;
  for (tree variable : variables) {
    DECL_CHAIN(variable) = chain;
    chain = variable;
  }
  tree block = make_node(BLOCK);
  BLOCK_VARS(block) = chain;
  tree bind = build3(BIND_EXPR, void_type_node, chain, body, block);
  TREE_SIDE_EFFECTS(bind) = 1;
  return bind;
}

tree new_variable(tree type, const char *name) {
  tree variable = create_tmp_var_raw(TYPE_MAIN_VARIANT(type), name);
  DECL_CONTEXT(variable) = current_function_decl;
  return variable;
}

tree assignment(tree variable, tree value) {
  return build2_loc(input_location, MODIFY_EXPR, TREE_TYPE(variable),
                    unshare_expr(variable),
                    fold_convert(TREE_TYPE(variable), unshare_expr(value)));
}

tree conditional(tree condition, tree if_true, tree if_false) {
  return build3_loc(input_location, COND_EXPR, void_type_node, condition,
                    if_true,
                    if_false ? if_false : build_empty_stmt(input_location));
}

tree is_on_device_now() {
  return is_nonzero(build_call_expr(marker_function(MARKER_ON_DEVICE), 0));
}

tree new_construct(tree_code code, location_t location, tree clauses,
                   tree body) {
  tree node = make_node(code);
  TREE_TYPE(node) = void_type_node;
  SET_EXPR_LOCATION(node, location);
  if (body)
    OMP_BODY(node) = body;
  TREE_OPERAND(node, body ? 1 : 0) = clauses;
  return node;
}

tree add_variable_clause(tree *clauses, omp_clause_code code, tree variable) {
  tree clause = add_clause(clauses, code);
  OMP_CLAUSE_DECL(clause) = variable;
  return clause;
}

tree clause_for(tree clauses, omp_clause_code code, tree variable) {
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == code &&
        root_of(OMP_CLAUSE_DECL(clause)) == variable)
      return clause;
  return NULL_TREE;
}

bool privatises(tree clauses, tree variable) {
  return clause_for(clauses, OMP_CLAUSE_PRIVATE, variable) ||
         clause_for(clauses, OMP_CLAUSE_FIRSTPRIVATE, variable);
}

trees shared_by(tree region) {
  trees variables = outer_variables(OMP_BODY(region));
  auto is_private = [region](tree variable) {
    return contains(region, [variable](tree node) {
      return (is_compute(node) || is_loop(node)) &&
             privatises(OMP_CLAUSES(node), variable);
    });
  };
  variables.erase(
      std::remove_if(variables.begin(), variables.end(), is_private),
      variables.end());
  return variables;
}

trees indices_of(tree loop) {
  trees indices;
  for (int i = 0; OMP_FOR_INIT(loop) && i < TREE_VEC_LENGTH(OMP_FOR_INIT(loop));
       i++)
    if (tree start =
            TREE_VEC_ELT(OMP_FOR_INIT(loop), i)) /* null under 'tile' */
      indices.push_back(TREE_OPERAND(start, 0));
  return indices;
}

static tree copy_with(tree node, std::map<tree, tree> *copies) {
  if (!node)
    return node;
  if (copies->count(node))
    return (*copies)[node];
  if (TREE_CODE(node) == STATEMENT_LIST) {
    trees statements = statements_in(node);
    for (tree &statement : statements)
      statement = copy_with(statement, copies);
    return sequence(statements);
  }
  if (TREE_CODE(node) == BIND_EXPR) {
    trees variables;
    for (tree own = BIND_EXPR_VARS(node); own; own = DECL_CHAIN(own))
      if (VAR_P(own) && !is_global_var(own))
        variables.push_back((*copies)[own] = copy_node(own));
    return scope(variables, copy_with(BIND_EXPR_BODY(node), copies));
  }
  if (TREE_CODE(node) == CONSTRUCTOR) {
    node = copy_node(node);
    CONSTRUCTOR_ELTS(node) = vec_safe_copy(CONSTRUCTOR_ELTS(node));
    for (constructor_elt &element : CONSTRUCTOR_ELTS(node))
      element.value = copy_with(element.value, copies);
    return node;
  }
  if (!EXPR_P(node))
    return node;
  tree copy = copy_node(node);
  if (TREE_CODE(node) == SAVE_EXPR)
    (*copies)[node] = copy;
  for (int i = 0; i < TREE_OPERAND_LENGTH(node); i++)
    TREE_OPERAND(copy, i) = copy_with(TREE_OPERAND(node, i), copies);
  return copy;
}

tree copy_of(tree code) {
  std::map<tree, tree> copies;
  bool is_possible = true;
  descend(&code, [&](tree *node) {
    if (TREE_CODE(*node) == LABEL_EXPR)
      copies[LABEL_EXPR_LABEL(*node)] = new_label();
    if (TREE_CODE(*node) == CASE_LABEL_EXPR)
      copies[CASE_LABEL(*node)] = new_label();
    is_possible &= TREE_CODE(*node) != TARGET_EXPR &&
                   !IN_RANGE(TREE_CODE(*node), OACC_PARALLEL, OMP_CLAUSE);
    for (tree own = TREE_CODE(*node) == BIND_EXPR ? BIND_EXPR_VARS(*node)
                                                  : NULL_TREE;
         own; own = DECL_CHAIN(own))
      is_possible &= !variably_modified_type_p(TREE_TYPE(own), NULL_TREE) &&
                     !(VAR_P(own) && DECL_HAS_VALUE_EXPR_P(own));
    return true;
  });
  return is_possible ? copy_with(code, &copies) : NULL_TREE;
}

void substitute(tree *code, tree variable, tree copy) {
  descend(code, [=](tree *node) {
    /* It may have been a constant. */
    if (TREE_CODE(*node) == ADDR_EXPR && mentions(*node, variable)) {
      *node = unshare_expr(*node);
      substitute(&TREE_OPERAND(*node, 0), variable, copy);
      recompute_tree_invariant_for_addr_expr(*node);
      return false;
    }
    if (*node == variable)
      *node = copy;
    return true;
  });
}

static bool is_variable_decl(tree node) {
  return VAR_P(node) || TREE_CODE(node) == PARM_DECL;
}

static bool is_scalar_type(tree type) {
  return is_gimple_reg_type(type) && TREE_CODE(type) != REFERENCE_TYPE &&
         !VOID_TYPE_P(type) && !FUNC_OR_METHOD_TYPE_P(type);
}

tree scalar_named(tree node) {
  bool is_indirect = INDIRECT_REF_P(node);
  tree variable = is_indirect ? bare(TREE_OPERAND(node, 0)) : node;
  if (!is_variable_decl(variable) || !is_scalar_type(TREE_TYPE(node)) ||
      omp_privatize_by_reference(variable) != is_indirect ||
      lang_hooks.decls.omp_allocatable_p(variable))
    return NULL_TREE;
  return !is_indirect || is_scalar_type(TREE_TYPE(TREE_TYPE(variable)))
             ? variable
             : NULL_TREE;
}

tree value_of(tree scalar) {
  return omp_privatize_by_reference(scalar)
             ? build1(INDIRECT_REF, TREE_TYPE(TREE_TYPE(scalar)), scalar)
             : scalar;
}

std::string quoted_name(tree object) {
  std::string name = spelling_of(object);
  return name.empty() ? "a temporary" : "'" + name + "'";
}

} // namespace openacc
