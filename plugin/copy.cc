/* Copies code that omplower has not seen. GCC's own routine for this leaves
   the types of expressions, the operands of atomics and the clauses of several
   constructs pointing into the original. */
#include "plugin/twin.h"

struct copier {
  copy_body_data inliner; /* for remap_type */
  hash_map<tree, tree> copies;
  auto_vec<tree> variables; /* the new ones */
  auto_vec<gimple *> statements;
};

static void claim_code(copier *state, gimple_seq *code);

/* The clauses that walk_gimple_op overlooks. */
static tree *overlooked_clauses(gimple *statement) {
  switch (gimple_code(statement)) {
  case GIMPLE_OMP_SCOPE:
    return gimple_omp_scope_clauses_ptr(statement);
  case GIMPLE_OMP_MASKED:
    return gimple_omp_masked_clauses_ptr(statement);
  case GIMPLE_OMP_TASKGROUP:
    return gimple_omp_taskgroup_clauses_ptr(statement);
  default:
    return NULL;
  }
}

static void walk_operands(gimple *statement, walk_tree_fn action,
                          copier *state) {
  walk_stmt_info walk = {};
  walk.info = state;
  walk_gimple_op(statement, action, &walk);
  if (tree *clauses = overlooked_clauses(statement))
    walk_tree(clauses, action, &walk, NULL);
}

static copier *state_of(void *walk) {
  return static_cast<copier *>(static_cast<walk_stmt_info *>(walk)->info);
}

static void copy_clause_code(copier *state, gimple_seq *code) {
  *code = gimple_seq_copy(*code);
  claim_code(state, code);
}

static tree claim_clause(tree *node, int *, void *walk) {
  tree clause = *node;
  if (TREE_CODE(clause) != OMP_CLAUSE)
    return NULL_TREE;
  copier *state = state_of(walk);
  switch (OMP_CLAUSE_CODE(clause)) {
  case OMP_CLAUSE_LASTPRIVATE:
    copy_clause_code(state, &OMP_CLAUSE_LASTPRIVATE_GIMPLE_SEQ(clause));
    break;
  case OMP_CLAUSE_LINEAR:
    copy_clause_code(state, &OMP_CLAUSE_LINEAR_GIMPLE_SEQ(clause));
    break;
  case OMP_CLAUSE_REDUCTION:
  case OMP_CLAUSE_IN_REDUCTION:
  case OMP_CLAUSE_TASK_REDUCTION:
    copy_clause_code(state, &OMP_CLAUSE_REDUCTION_GIMPLE_INIT(clause));
    copy_clause_code(state, &OMP_CLAUSE_REDUCTION_GIMPLE_MERGE(clause));
    break;
  default:
    break;
  }
  return NULL_TREE;
}

/* Static variables and types stay declared by the original alone. */
static void claim_scope(copier *state, gbind *scope) {
  tree variables = NULL_TREE;
  for (tree decl = gimple_bind_vars(scope); decl; decl = DECL_CHAIN(decl)) {
    if (!VAR_P(decl) || is_global_var(decl))
      continue;
    tree copy = copy_node(decl);
    DECL_IGNORED_P(copy) = 1;
    DECL_CONTEXT(copy) = current_function_decl;
    DECL_CHAIN(copy) = variables;
    variables = copy;
    insert_decl_map(&state->inliner, decl, copy);
    state->variables.safe_push(copy);
  }
  gimple_bind_set_vars(scope, nreverse(variables));
  if (gimple_bind_block(scope)) {
    tree block = make_node(BLOCK);
    BLOCK_VARS(block) = gimple_bind_vars(scope);
    gimple_bind_set_block(scope, block);
  }
}

/* The parts that gimple_copy shares with the original. */
static void unshare_parts(gimple *statement) {
  if (auto *scan = dyn_cast<gomp_scan *>(statement)) {
    gimple_omp_set_body(scan, gimple_seq_copy(gimple_omp_body(scan)));
    gimple_omp_scan_set_clauses(scan,
                                unshare_expr(gimple_omp_scan_clauses(scan)));
  }
  if (auto *read = dyn_cast<gomp_atomic_load *>(statement))
    gimple_omp_atomic_load_set_rhs(
        read, unshare_expr(gimple_omp_atomic_load_rhs(read)));
  if (auto *write = dyn_cast<gomp_atomic_store *>(statement))
    gimple_omp_atomic_store_set_val(
        write, unshare_expr(gimple_omp_atomic_store_val(write)));
}

/* Makes a copy of all that STATEMENT defines. */
static void claim_statement(copier *state, gimple *statement) {
  state->statements.safe_push(statement);
  unshare_parts(statement);
  if (gbind *scope = dyn_cast<gbind *>(statement))
    claim_scope(state, scope);
  if (glabel *label = dyn_cast<glabel *>(statement)) {
    tree copy = new_label();
    FORCED_LABEL(copy) = FORCED_LABEL(gimple_label_label(label));
    state->copies.put(gimple_label_label(label), copy);
  }
  tree result = gimple_get_lhs(statement);
  if (result && TREE_CODE(result) == SSA_NAME)
    state->copies.put(result, make_ssa_name(TREE_TYPE(result), statement));
  walk_operands(statement, claim_clause, state);
}

static void claim_code(copier *state, gimple_seq *code) {
  visit(code, [state](gimple_stmt_iterator *place) {
    claim_statement(state, gsi_stmt(*place));
    return true;
  });
}

static tree redirected(copier *state, tree expression);
static void redirect_variable(copier *state, tree variable);

static tree redirect_name(copier *state, tree name) {
  if (tree *copy = state->copies.get(name))
    return *copy;
  /* The array of a depend clause's iterators is declared in no scope. */
  if (VAR_P(name) && DECL_HAS_VALUE_EXPR_P(name) && !DECL_CONTEXT(name)) {
    name = copy_node(name);
    redirect_variable(state, name);
  }
  return name;
}

static tree redirect_operand(tree *node, int *, void *walk) {
  copier *state = state_of(walk);
  if (DECL_P(*node) || TREE_CODE(*node) == SSA_NAME) {
    *node = redirect_name(state, *node);
  } else if (TREE_CODE(*node) == TREE_LIST) {
    TREE_PURPOSE(*node) = redirected(state, TREE_PURPOSE(*node));
  } else if (TREE_CODE(*node) == INTEGER_CST) {
    *node = wide_int_to_tree(remap_type(TREE_TYPE(*node), &state->inliner),
                             wi::to_wide(*node));
  } else if (EXPR_P(*node) || TREE_CODE(*node) == CONSTRUCTOR) {
    TREE_TYPE(*node) = remap_type(TREE_TYPE(*node), &state->inliner);
  }
  return NULL_TREE;
}

static tree redirected(copier *state, tree expression) {
  walk_stmt_info walk = {};
  walk.info = state;
  expression = unshare_expr(expression);
  walk_tree(&expression, redirect_operand, &walk, NULL);
  return expression;
}

/* A variable-length array depends on other variables. */
static void redirect_variable(copier *state, tree variable) {
  TREE_TYPE(variable) = remap_type(TREE_TYPE(variable), &state->inliner);
  DECL_SIZE(variable) = redirected(state, DECL_SIZE(variable));
  DECL_SIZE_UNIT(variable) = redirected(state, DECL_SIZE_UNIT(variable));
  if (DECL_HAS_VALUE_EXPR_P(variable))
    SET_DECL_VALUE_EXPR(variable, redirected(state, DECL_VALUE_EXPR(variable)));
}

gimple_seq copy_code(gimple_seq code,
                     std::initializer_list<substitution> substitutions) {
  copier state;
  state.inliner = {};
  state.inliner.src_fn = state.inliner.dst_fn = current_function_decl;
  state.inliner.src_cfun = cfun;
  state.inliner.decl_map = &state.copies;
  state.inliner.copy_decl = copy_decl_no_change;
  /* Together these two leave outer variables in types as they are. */
  state.inliner.prevent_decl_creation_for_types = true;
  state.inliner.remapping_type_depth = 1;
  state.inliner.dont_remap_vla_if_no_change = true;
  for (const substitution &pair : substitutions)
    state.copies.put(pair.from, pair.to);

  gimple_seq copy = gimple_seq_copy(code);
  claim_code(&state, &copy);
  for (tree variable : state.variables)
    redirect_variable(&state, variable);
  for (gimple *statement : state.statements)
    walk_operands(statement, redirect_operand, &state);
  return copy;
}
