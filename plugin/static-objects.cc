/* C++ initialises all of a file's variables in one function. We put each
   variable's statements between two markers while they are still the front
   end's trees, so that the device can run its own variables' parts alone. */
#include "plugin/twin.h"

static bool is_named(tree function, const char *prefix) {
  return DECL_ARTIFICIAL(function) && DECL_NAME(function) &&
         startswith(IDENTIFIER_POINTER(DECL_NAME(function)), prefix);
}

static bool initializes_statics(tree function) {
  return is_named(function, "__static_initialization_and_destruction");
}

static bool is_declare_target(tree variable) {
  return has_tag(variable, "omp declare target") &&
         !has_tag(variable, "omp declare target host");
}

static tree users_static(tree node) {
  return node && VAR_P(node) && TREE_STATIC(node) && !DECL_ARTIFICIAL(node)
             ? node
             : NULL_TREE;
}

static tree find_constructed(tree *node, int *, void *) {
  if (TREE_CODE(*node) == INIT_EXPR)
    return users_static(get_base_address(TREE_OPERAND(*node, 0)));
  tree callee = TREE_CODE(*node) == CALL_EXPR ? get_callee_fndecl(*node) : NULL;
  if (!callee || !DECL_CXX_CONSTRUCTOR_P(callee))
    return NULL_TREE;
  tree self = tree_strip_nop_conversions(CALL_EXPR_ARG(*node, 0));
  return TREE_CODE(self) == ADDR_EXPR
             ? users_static(get_base_address(TREE_OPERAND(self, 0)))
             : NULL_TREE;
}

static tree find_named(tree *node, int *, void *) {
  return users_static(*node);
}

/* A statement that neither sets nor constructs a variable is a loop over an
   array, or registers a destructor. Both start with the object's address, but
   for an array's destructor, which gives null. */
static tree initialized_by(tree statement) {
  tree variable =
      walk_tree_without_duplicates(&statement, find_constructed, NULL);
  return variable ? variable
                  : walk_tree_without_duplicates(&statement, find_named, NULL);
}

static bool continues(tree statement, tree variable) {
  tree named = initialized_by(statement);
  return !named || named == variable;
}

/* GCC 12 has one function for all priorities, which tests its parameters. */
static bool tests_parameter(tree statement) {
  return TREE_CODE(statement) == IF_STMT &&
         walk_tree_without_duplicates(
             &TREE_OPERAND(statement, 0),
             [](tree *node, int *, void *) {
               return TREE_CODE(*node) == PARM_DECL ? *node : NULL_TREE;
             },
             NULL);
}

static tree bracket(marker which, tree variable) {
  TREE_ADDRESSABLE(variable) = 1;
  return build_call_expr(
      marker_function(which), 1,
      fold_convert(ptr_type_node, build_fold_addr_expr(variable)));
}

static void bracket_statements(tree *code) {
  if (TREE_CODE(*code) == BIND_EXPR)
    return bracket_statements(&BIND_EXPR_BODY(*code));
  tree list = NULL_TREE;
  append_to_statement_list_force(*code, &list);
  *code = list;
  for (tree_stmt_iterator at = tsi_start(list); !tsi_end_p(at); tsi_next(&at)) {
    if (tests_parameter(*at)) {
      bracket_statements(&TREE_OPERAND(*at, 1));
      continue;
    }
    /* One whose address is taken may yet become declare target implicitly. */
    tree variable = initialized_by(*at);
    if (!variable ||
        !(is_declare_target(variable) || TREE_ADDRESSABLE(variable)))
      continue;
    /* The same function would hold the destructors, marked alike. */
    if (!flag_use_cxa_atexit) {
      if (is_declare_target(variable))
        warning_at(DECL_SOURCE_LOCATION(variable), 0,
                   "with %<-fno-use-cxa-atexit%>, %qD is initialized and "
                   "destroyed on the host alone",
                   variable);
      continue;
    }
    tsi_link_before(&at, bracket(MARKER_STATIC_BEGIN, variable), TSI_SAME_STMT);
    while (!tsi_one_before_end_p(at) && continues(at.ptr->next->stmt, variable))
      tsi_next(&at);
    tsi_link_after(&at, bracket(MARKER_STATIC_END, variable), TSI_NEW_STMT);
  }
}

void mark_static_initializers(tree function) {
  if (initializes_statics(function) && DECL_SAVED_TREE(function))
    bracket_statements(&DECL_SAVED_TREE(function));
  /* GCC 15's copy for its own offload compilers, which crashes on an array. */
  if (is_named(function, "__omp_target_static_init_and_destruction"))
    DECL_SAVED_TREE(function) = build_empty_stmt(input_location);
}

static tree marked_variable(const gimple *statement) {
  return TREE_OPERAND(gimple_call_arg(statement, 0), 0);
}

static std::vector<gimple *> markers_in(function *body) {
  std::vector<gimple *> markers;
  basic_block block;
  FOR_EACH_BB_FN(block, body)
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at);
       gsi_next(&at))
    if ((calls_marker(gsi_stmt(at), MARKER_STATIC_BEGIN) ||
         calls_marker(gsi_stmt(at), MARKER_STATIC_END)) &&
        is_declare_target(marked_variable(gsi_stmt(at))))
      markers.push_back(gsi_stmt(at));
  return markers;
}

static basic_block split_before(gimple *statement) {
  gimple_stmt_iterator previous = gsi_for_stmt(statement);
  gsi_prev(&previous);
  return split_block(gimple_bb(statement), gsi_stmt(previous))->dest;
}

static void add_initializers(cgraph_node *node,
                             std::vector<emit_initializer> *initializers) {
  push_cfun(node->get_fun());
  for (gimple *marker : markers_in(cfun)) {
    tree variable = marked_variable(marker);
    if (calls_marker(marker, MARKER_STATIC_BEGIN))
      initializers->push_back({variable, node->decl,
                               split_block(gimple_bb(marker), marker)->dest,
                               NULL});
    else if (!initializers->empty() &&
             initializers->back().variable == variable)
      initializers->back().end = split_before(marker);
  }
  pop_cfun();
}

std::vector<emit_initializer> find_static_initializers() {
  std::vector<emit_initializer> initializers;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
    if (initializes_statics(node->decl))
      add_initializers(node, &initializers);
  }
  return initializers;
}
