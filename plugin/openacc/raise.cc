/* The loops of a 'kernels' need no directive, and the front ends have turned
   those into jumps. This finds them again, in four forms:

     C          goto test; top: BODY; i++; test: if (i < n) goto top;
     DO         for (;;) { t = i > n; if (t) goto end; BODY; i = i + 1; }
     an array   for (;;) { if (i > n) goto end; BODY; i = i + 1; }
     a step     for (;;) { BODY; i = i + 2; t = left; left = left - 1;
                           if (t == 0) goto end; }

   Each starts from whatever value its index has. */
#include "plugin/openacc/openacc.h"

namespace openacc {

tree new_loop(const std::vector<range> &ranges, tree body, location_t location,
              origin kind) {
  tree clauses = NULL_TREE;
  add_clause(&clauses,
             kind == PLAIN_LOOP ? OMP_CLAUSE_AUTO : OMP_CLAUSE_INDEPENDENT);
  tree loop = new_construct(OACC_LOOP, location, clauses, body);
  int depth = (int)ranges.size();
  OMP_FOR_INIT(loop) = make_tree_vec(depth);
  OMP_FOR_COND(loop) = make_tree_vec(depth);
  OMP_FOR_INCR(loop) = make_tree_vec(depth);
  for (int i = 0; i < depth; i++) {
    const range &each = ranges[i];
    tree type = TREE_TYPE(each.index);
    TREE_VEC_ELT(OMP_FOR_INIT(loop), i) = assignment(each.index, each.first);
    TREE_VEC_ELT(OMP_FOR_COND(loop), i) =
        build2(each.comparison, boolean_type_node, each.index,
               fold_convert(type, each.last));
    TREE_VEC_ELT(OMP_FOR_INCR(loop), i) = build2(
        MODIFY_EXPR, type, each.index,
        build2(PLUS_EXPR, type, each.index, fold_convert(type, each.step)));
  }
  set_origin(loop, kind);
  return loop;
}

static bool is_jump(tree statement) {
  return statement && TREE_CODE(statement) == GOTO_EXPR;
}

static bool is_label(tree statement, tree label) {
  return TREE_CODE(statement) == LABEL_EXPR &&
         LABEL_EXPR_LABEL(statement) == label;
}

/* The condition of 'if (CONDITION) goto ...', or null. */
static tree exit_test(tree statement) {
  if (TREE_CODE(statement) != COND_EXPR || !is_jump(TREE_OPERAND(statement, 1)))
    return NULL_TREE;
  tree test = TREE_OPERAND(statement, 0);
  while (TREE_CODE(test) == ANNOTATE_EXPR ||
         TREE_CODE(test) == CLEANUP_POINT_EXPR)
    test = TREE_OPERAND(test, 0);
  return test;
}

/* Fills in the index and the step, if STATEMENT adds a constant to a variable.
 */
static bool read_step(tree statement, range *found) {
  tree node = essence(statement);
  tree_code code = TREE_CODE(node);
  if (code != MODIFY_EXPR &&
      !IN_RANGE(code, PREDECREMENT_EXPR, POSTINCREMENT_EXPR))
    return false;
  tree index = found->index = TREE_OPERAND(node, 0);
  found->step = TREE_OPERAND(node, 1);
  if (code == MODIFY_EXPR) {
    tree sum = found->step;
    code = TREE_CODE(sum);
    if ((code != PLUS_EXPR && code != MINUS_EXPR) ||
        TREE_OPERAND(sum, 0) != index)
      return false;
    found->step = TREE_OPERAND(sum, 1);
  }
  if (!DECL_P(index) || TREE_CODE(TREE_TYPE(index)) != INTEGER_TYPE ||
      TREE_THIS_VOLATILE(index) || TREE_CODE(found->step) != INTEGER_CST ||
      integer_zerop(found->step))
    return false;
  found->step = fold_convert(signed_type_for(TREE_TYPE(index)), found->step);
  if (code == MINUS_EXPR || code == PREDECREMENT_EXPR ||
      code == POSTDECREMENT_EXPR)
    found->step = fold_build1(NEGATE_EXPR, TREE_TYPE(found->step), found->step);
  return true;
}

/* Fills in the rest from TEST, under which the loop goes on unless it EXITS. */
static bool read_bound(tree test, bool exits, range *found) {
  if (!test || !COMPARISON_CLASS_P(test))
    return false;
  bool is_swapped = bare(TREE_OPERAND(test, 0)) != found->index;
  tree_code code = TREE_CODE(test);
  code = is_swapped ? swap_tree_comparison(code) : code;
  code = found->comparison = exits ? invert_tree_comparison(code, false) : code;
  found->last = TREE_OPERAND(test, !is_swapped);
  tree compared = TREE_OPERAND(test, is_swapped);
  return bare(compared) == found->index &&
         INTEGRAL_TYPE_P(TREE_TYPE(compared)) &&
         TYPE_PRECISION(TREE_TYPE(compared)) >=
             TYPE_PRECISION(TREE_TYPE(found->index)) &&
         !TREE_SIDE_EFFECTS(found->last) &&
         (tree_int_cst_sgn(found->step) > 0
              ? code == LT_EXPR || code == LE_EXPR
              : code == GT_EXPR || code == GE_EXPR);
}

/* Why BODY, which is in WHOLE, is not that of a loop over the range. Null if it
   is. */
static const char *irregularity(tree whole, tree body, const range &header) {
  const char *why = NULL;
  descend(&body, [&](tree *node) {
    tree_code code = TREE_CODE(*node);
    if (code == LABEL_EXPR && count_jumps(whole, LABEL_EXPR_LABEL(*node)) >
                                  count_jumps(body, LABEL_EXPR_LABEL(*node)))
      why = "a jump leads into it";
    if (code == MODIFY_EXPR ||
        IN_RANGE(code, PREDECREMENT_EXPR, POSTINCREMENT_EXPR)) {
      tree scalar = scalar_named(TREE_OPERAND(*node, 0));
      if (scalar && (scalar == header.index || mentions(header.last, scalar)))
        why = "it changes its own index or bound";
    }
    if (code == ADDR_EXPR && !lang_GNU_Fortran() &&
        TREE_OPERAND(*node, 0) == header.index &&
        !TYPE_READONLY(TREE_TYPE(TREE_TYPE(*node))))
      why = "it takes the address of its index";
    return true;
  });
  return can_jump_out(body) ? "it can end early" : why;
}

/* Null if BODY is irregular. */
static tree raise_loop(tree whole, range header, tree body,
                       location_t location) {
  if (const char *why = irregularity(whole, body, header)) {
    remark(location, "missed", std::string("the loop runs in order: ") + why);
    return NULL_TREE;
  }
  input_location = location;
  header.first = new_variable(TREE_TYPE(header.index), "first");
  tree loop = new_loop({header}, body, location, PLAIN_LOOP);
  if (!useless_type_conversion_p(TREE_TYPE(header.index),
                                 TREE_TYPE(header.last)))
    loop =
        conditional(build2(header.comparison, boolean_type_node,
                           fold_convert(TREE_TYPE(header.last), header.index),
                           unshare_expr(header.last)),
                    loop);
  return scope({header.first},
               sequence({assignment(header.first, header.index), loop}));
}

static tree raise_fortran_loop(tree whole, tree loop) {
  trees all = statements_in(LOOP_EXPR_BODY(loop));
  tree bind =
      all.size() == 1 && TREE_CODE(all[0]) == BIND_EXPR ? all[0] : NULL_TREE;
  if (bind)
    all = statements_in(BIND_EXPR_BODY(bind));
  size_t count = all.size(), first = 0, end = count - 1;
  range header = {};
  tree left = NULL_TREE; /* the iterations after the first */
  if (count >= 4 && exit_test(all[end]) && read_step(all[count - 2], &header) &&
      DECL_ARTIFICIAL(header.index) && integer_minus_onep(header.step)) {
    left = header.index;
    end = count - 4;
  }
  if (count < 2 || !read_step(all[end], &header))
    return NULL_TREE;
  tree type = TREE_TYPE(header.index);
  if (left) {
    header.comparison = tree_int_cst_sgn(header.step) > 0 ? LE_EXPR : GE_EXPR;
    header.last = new_variable(type, "last");
  } else {
    tree test = exit_test(all[first++]);
    if (!test && count >= 3 && TREE_CODE(all[0]) == MODIFY_EXPR &&
        exit_test(all[first++]) == TREE_OPERAND(all[0], 0))
      test = TREE_OPERAND(all[0], 1);
    if (!read_bound(test, true, &header))
      return NULL_TREE;
  }
  tree body = sequence({all.begin() + first, all.begin() + end});
  if (bind)
    body = build3(BIND_EXPR, void_type_node, BIND_EXPR_VARS(bind), body,
                  BIND_EXPR_BLOCK(bind));
  tree raised =
      raise_loop(whole, header, sequence({body}), EXPR_LOCATION(all[end]));
  if (!raised || !left)
    return raised;
  tree distance = fold_build2(MULT_EXPR, type, fold_convert(type, left),
                              fold_convert(type, header.step));
  return scope(
      {header.last},
      sequence({assignment(header.last, fold_build2(PLUS_EXPR, type,
                                                    header.index, distance)),
                raised}));
}

/* Returns the loop that starts at ALL[START], and sets *END to its last
   statement. Null if there is none. */
static tree raise_c_loop(tree whole, const trees &all, size_t start,
                         size_t *end) {
  if (!is_jump(all[start]) || start + 1 == all.size() ||
      TREE_CODE(all[start + 1]) != LABEL_EXPR)
    return NULL_TREE;
  size_t test = start + 3;
  while (test + 2 < all.size() &&
         !is_label(all[test], GOTO_DESTINATION(all[start])))
    test++;
  range header = {};
  if (test + 2 >= all.size() || !exit_test(all[test + 1]) ||
      !is_label(all[start + 1],
                GOTO_DESTINATION(TREE_OPERAND(all[test + 1], 1))) ||
      !read_step(all[test - 1], &header) ||
      !read_bound(exit_test(all[test + 1]), false, &header))
    return NULL_TREE;
  tree loop =
      raise_loop(whole, header,
                 sequence({all.begin() + start + 2, all.begin() + test - 1}),
                 EXPR_LOCATION(all[test + 1]));
  if (loop)
    *end = test + 1;
  return loop;
}

/* Whether STATEMENT gives a value to the index of LOOP, which is raised. */
static bool starts(tree statement, tree loop) {
  tree node = essence(statement);
  return TREE_CODE(node) == MODIFY_EXPR && DECL_P(TREE_OPERAND(node, 0)) &&
         contains(loop, [node](tree inner) {
           return is_loop(inner) &&
                  has(indices_of(inner), TREE_OPERAND(node, 0));
         });
}

void raise_plain_loops(tree *code) {
  descend(code, [code](tree *node) {
    if (TREE_CODE(*node) != STATEMENT_LIST)
      return true;
    trees all = statements_in(*node), kept;
    bool has_changed = false;
    for (size_t at = 0; at < all.size(); at++) {
      tree loop = TREE_CODE(all[at]) == LOOP_EXPR && lang_GNU_Fortran()
                      ? raise_fortran_loop(*code, all[at])
                      : raise_c_loop(*code, all, at, &at);
      has_changed |= loop != NULL_TREE;
      kept.push_back(loop ? loop : all[at]);
      if (loop && kept.size() > 1 && starts(kept.end()[-2], loop)) {
        kept.pop_back();
        kept.back() = scope({}, sequence({kept.back(), loop}));
        set_origin(kept.back(), PLAIN_LOOP);
      }
    }
    if (has_changed)
      *node = sequence(kept);
    return true;
  });
}

/* Whether a declaration is all that a private copy of it needs. */
static bool is_plain(tree variable) {
  tree type = TREE_TYPE(variable);
  return !omp_privatize_by_reference(variable) &&
         int_size_in_bytes(type) >= 0 && !TREE_ADDRESSABLE(type) &&
         !TYPE_NEEDS_CONSTRUCTING(strip_array_types(type)) &&
         !is_descriptor(type) &&
         !lang_hooks.decls.omp_private_outer_ref(variable);
}

tree lower_to_plain_loop(tree loop, tree *outer_clauses) {
  input_location = EXPR_LOCATION(loop);
  tree code = OMP_FOR_BODY(loop);
  trees privates = origin_of(loop) == DIRECTIVE ? indices_of(loop) : trees();
  for (int i = TREE_VEC_LENGTH(OMP_FOR_INIT(loop)); i--;) {
    tree end = new_label();
    tree test = conditional(TREE_VEC_ELT(OMP_FOR_COND(loop), i),
                            build_empty_stmt(input_location),
                            build1(GOTO_EXPR, void_type_node, end));
    tree body = sequence({test, code, TREE_VEC_ELT(OMP_FOR_INCR(loop), i)});
    code =
        sequence({TREE_VEC_ELT(OMP_FOR_INIT(loop), i),
                  build1_loc(input_location, LOOP_EXPR, void_type_node, body),
                  build1(LABEL_EXPR, void_type_node, end)});
  }
  for (tree clause : remove_clauses(&OMP_FOR_CLAUSES(loop), [](tree clause) {
         return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_PRIVATE;
       })) {
    tree variable = OMP_CLAUSE_DECL(clause);
    if (is_plain(variable) && !has(privates, variable))
      privates.push_back(variable);
    else if (!is_plain(variable) && outer_clauses &&
             !privatises(*outer_clauses, variable))
      append_clause(outer_clauses, clause);
  }
  trees copies;
  for (tree variable : privates) {
    tree copy = build_decl(DECL_SOURCE_LOCATION(variable), VAR_DECL,
                           DECL_NAME(variable), TREE_TYPE(variable));
    DECL_CONTEXT(copy) = current_function_decl;
    DECL_ARTIFICIAL(copy) = DECL_ARTIFICIAL(variable);
    TREE_ADDRESSABLE(copy) = TREE_ADDRESSABLE(variable);
    TREE_USED(copy) = 1;
    copies.push_back(copy);
    substitute(&code, variable, copy);
  }
  return sequence({OMP_FOR_PRE_BODY(loop), scope(copies, code)});
}

} // namespace openacc
