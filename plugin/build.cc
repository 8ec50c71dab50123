#include "plugin/build.h"

#include "markers.h"

static tree marker_functions[MARKER_COUNT];

const ggc_root_tab marker_roots[] = {TREE_ROOTS(marker_functions, MARKER_COUNT),
                                     LAST_GGC_ROOT_TAB};

static tree type_for_letter(char letter) {
  switch (letter) {
  case 'v':
    return void_type_node;
  case 'p':
    return ptr_type_node;
  case 'i':
    return integer_type_node;
  case 'u':
    return unsigned_type_node;
  case 'l':
    return long_long_integer_type_node;
  case 'q':
    return long_long_unsigned_type_node;
  case 'f':
    return float_type_node;
  case 'd':
    return double_type_node;
  default:
    gcc_unreachable();
  }
}

tree declare_function(const char *name, tree type) {
  tree function = build_fn_decl(name, type);
  SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
  /* The C++ front end expects its own part in any function that it meets. */
  if (lang_GNU_CXX() && symtab->state == PARSING) {
    DECL_LANG_SPECIFIC(function) =
        DECL_LANG_SPECIFIC(builtin_decl_explicit(BUILT_IN_TRAP));
    lang_hooks.dup_lang_specific_decl(function);
  }
  return function;
}

tree call_routine(const char *name, tree result, std::vector<tree> arguments) {
  auto_vec<tree> types;
  for (tree argument : arguments)
    types.safe_push(TREE_TYPE(argument));
  tree type =
      build_function_type_array(result, types.length(), types.address());
  return build_call_expr_loc_array(input_location, declare_function(name, type),
                                   arguments.size(), arguments.data());
}

tree marker_function(marker which) {
  static const struct {
    const char *name;
    const char *signature;
  } markers[] = {
#define X(ID, NAME, SIGNATURE) {NAME, SIGNATURE},
      MARKERS(X)
#undef X
  };
  if (marker_functions[which])
    return marker_functions[which];

  auto_vec<tree> types;
  for (const char *letter = markers[which].signature; *letter; letter++)
    types.safe_push(type_for_letter(*letter));
  tree type = build_function_type_array(types[0], types.length() - 1,
                                        types.address() + 1);
  tree function = declare_function(markers[which].name, type);
  /* Then the call never ends a block, even in a caller of setjmp. */
  tag(function, "leaf");
  return marker_functions[which] = function;
}

bool calls_marker(const gimple *statement, marker which) {
  return marker_functions[which] && is_gimple_call(statement) &&
         gimple_call_fndecl(statement) == marker_functions[which];
}

bool calls_builtin(const gimple *statement, built_in_function which) {
  tree callee =
      is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL;
  return callee && fndecl_built_in_p(callee, which);
}

void open_scope() { push_gimplify_context(); }

gbind *close_scope(gimple_seq body) {
  annotate_all_with_location(body, input_location);
  gbind *scope = gimple_build_bind(NULL_TREE, body, NULL_TREE);
  pop_gimplify_context(scope);
  return scope;
}

tree load(gimple_seq *code, tree operand) {
  if (TREE_CODE(operand) == INTEGER_CST)
    return operand;
  tree value = create_tmp_var(TYPE_MAIN_VARIANT(TREE_TYPE(operand)));
  gimple_seq_add_stmt(code, gimple_build_assign(value, unshare_expr(operand)));
  return value;
}

void store(gimple_seq *code, tree destination, tree expression) {
  tree value = evaluate(code, fold_convert(TREE_TYPE(destination), expression));
  gimple_seq_add_stmt(code,
                      gimple_build_assign(unshare_expr(destination), value));
}

tree evaluate(gimple_seq *code, tree expression) {
  expression = unshare_expr(expression);
  gimplify_expr(&expression, code, NULL, is_gimple_val, fb_rvalue);
  return expression;
}

tree call(gimple_seq *code, marker which, std::initializer_list<tree> values) {
  tree function = marker_function(which);
  tree parameter = TYPE_ARG_TYPES(TREE_TYPE(function));
  auto_vec<tree> arguments;
  for (tree value : values) {
    arguments.safe_push(
        evaluate(code, fold_convert(TREE_VALUE(parameter), value)));
    parameter = TREE_CHAIN(parameter);
  }
  gcall *statement = gimple_build_call_vec(function, arguments);
  tree result_type = TREE_TYPE(TREE_TYPE(function));
  if (!VOID_TYPE_P(result_type))
    gimple_call_set_lhs(statement, create_tmp_var(result_type));
  gimple_set_location(statement, input_location);
  gimple_seq_add_stmt(code, statement);
  return gimple_call_lhs(statement);
}

tree new_label() { return create_artificial_label(input_location); }

void place_label(gimple_seq *code, tree label) {
  gimple_seq_add_stmt(code, gimple_build_label(label));
}

void jump(gimple_seq *code, tree label) {
  gimple_seq_add_stmt(code, gimple_build_goto(label));
}

void branch(gimple_seq *code, tree flag, tree if_set, tree if_clear) {
  gimple_seq_add_stmt(code, gimple_build_cond(NE_EXPR, flag,
                                              build_zero_cst(TREE_TYPE(flag)),
                                              if_set, if_clear));
}

void jump_if(gimple_seq *code, tree condition, tree label) {
  tree otherwise = new_label();
  branch(code, condition, label, otherwise);
  place_label(code, otherwise);
}

tree compute(gimple_seq *code, tree left, tree_code operation, tree right) {
  tree type = TREE_TYPE(left);
  bool compares = TREE_CODE_CLASS(operation) == tcc_comparison;
  return evaluate(code,
                  fold_build2(operation, compares ? boolean_type_node : type,
                              left, fold_convert(type, right)));
}

tree choose(gimple_seq *code, tree condition, tree if_true, tree if_false) {
  if (TREE_CODE(condition) == INTEGER_CST)
    return integer_zerop(condition) ? if_false : if_true;
  tree result = create_tmp_var(TREE_TYPE(if_true));
  gimple_seq_add_stmt(code, gimple_build_assign(result, COND_EXPR, condition,
                                                if_true, if_false));
  return result;
}

gbind *on_device(gimple_seq device, gimple_seq host) {
  tree device_arm = new_label();
  tree host_arm = new_label();
  tree join = new_label();
  gimple_seq code = NULL;
  open_scope();
  branch(&code, call(&code, MARKER_ON_DEVICE, {}), device_arm, host_arm);
  place_label(&code, device_arm);
  gimple_seq_add_seq(&code, device);
  jump(&code, join);
  place_label(&code, host_arm);
  gimple_seq_add_seq(&code, host);
  place_label(&code, join);
  return close_scope(code);
}

tree is_nonzero(tree value) {
  return fold_build2(NE_EXPR, boolean_type_node, value,
                     build_zero_cst(TREE_TYPE(value)));
}

bool is_type_table(tree variable) {
  return VAR_P(variable) && DECL_NAME(variable) && lang_GNU_Fortran() &&
         startswith(IDENTIFIER_POINTER(DECL_NAME(variable)),
                    HEDDLE_TYPE_TABLE_INFIX);
}

bool is_target_region(const gimple *statement) {
  return gimple_code(statement) == GIMPLE_OMP_TARGET &&
         gimple_omp_target_kind(statement) == GF_OMP_TARGET_KIND_REGION;
}

bool has_ancestor_clause(tree clauses) {
  tree device = omp_find_clause(clauses, OMP_CLAUSE_DEVICE);
  return device && OMP_CLAUSE_DEVICE_ANCESTOR(device);
}

bool is_ancestor_region(const gimple *statement) {
  return is_target_region(statement) &&
         has_ancestor_clause(gimple_omp_target_clauses(statement));
}

gimple *new_barrier() {
  gimple *barrier = omp_build_barrier(NULL_TREE);
  gimple_set_location(barrier, input_location);
  return barrier;
}

tree object_of(gimple_seq *code, tree variable) {
  return omp_privatize_by_reference(variable)
             ? build_simple_mem_ref(load(code, variable))
             : variable;
}

gbind *lone_call(marker which, std::initializer_list<tree> values) {
  gimple_seq code = NULL;
  open_scope();
  call(&code, which, values);
  return close_scope(code);
}

void refuse(gimple_stmt_iterator *place, const char *construct) {
  tree name = build_string_literal(strlen(construct) + 1, construct);
  gsi_insert_before(place, lone_call(MARKER_UNSUPPORTED, {name}),
                    GSI_SAME_STMT);
}

gimple *detach(gimple_stmt_iterator *place) {
  gimple *statement = gsi_stmt(*place);
  gsi_set_stmt(place, gimple_build_nop());
  statement->next = NULL;
  statement->prev = statement;
  return statement;
}

tree add_clause(tree *clauses, omp_clause_code code) {
  tree clause = build_omp_clause(input_location, code);
  OMP_CLAUSE_CHAIN(clause) = *clauses;
  return *clauses = clause;
}

void tag(tree decl, const char *name, tree value) {
  DECL_ATTRIBUTES(decl) =
      tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(decl));
}

bool has_tag(const_tree decl, const char *name) {
  return decl && DECL_P(decl) && lookup_attribute(name, DECL_ATTRIBUTES(decl));
}

void tag_scope(gbind *scope, const char *name) {
  tree carrier = create_tmp_var_raw(integer_type_node);
  DECL_CONTEXT(carrier) = current_function_decl;
  DECL_SEEN_IN_BIND_EXPR_P(carrier) = 1;
  tag(carrier, name);
  gimple_bind_append_vars(scope, carrier);
}

bool is_tagged_scope(const gimple *statement, const char *name) {
  const gbind *scope = dyn_cast<const gbind *>(statement);
  if (!scope)
    return false;
  for (tree decl = gimple_bind_vars(scope); decl; decl = DECL_CHAIN(decl))
    if (VAR_P(decl) && has_tag(decl, name))
      return true;
  return false;
}
