/* The C++ front end gives a loop over a class iterator a counter, and takes its
   bounds before the nest starts, even if one is an outer loop's iterator:

     for (i = begin; i < end; ++i)      i = begin, j = i;
       for (j = i; j < end; ++j)        for (a = 0; a < end - i; a++)
                                          for (b = 0; b < end - j; b++)

   Here b should start at a. Only the front end's trees show that, and only
   later do we know which code is for a device, so a tag on the counter passes
   it on.
 */
#include "plugin/twin.h"

#include "plugin/nests/nests.h"

/* Their value is the outer loop's depth, or -1 if it has another type. */
#define TAG_FIRST "heddle first moves"
#define TAG_END "heddle end moves"
/* On an iterator that moves, or that another moves with. */
#define TAG_ITERATOR "heddle iterator"

static bool mentions(tree code, tree variable) {
  walk_tree_fn find = [](tree *node, int *, void *wanted) {
    return *node == wanted ? *node : NULL_TREE;
  };
  return walk_tree_without_duplicates(&code, find, variable);
}

static tree counter_of(tree loop, int depth) {
  return TREE_OPERAND(TREE_VEC_ELT(OMP_FOR_INIT(loop), depth), 0);
}

/* The program's own variable. */
static tree variable_of(tree loop, int depth) {
  tree entry = TREE_VEC_ELT(OMP_FOR_ORIG_DECLS(loop), depth);
  return TREE_CODE(entry) == TREE_LIST && TREE_PURPOSE(entry)
             ? TREE_PURPOSE(entry)
             : counter_of(loop, depth);
}

/* STATEMENTS are the function's, up to the start of LOOP. */
static void note_bounds(tree loop, int outer, int inner,
                        const trees &statements) {
  tree leader = variable_of(loop, outer);
  tree iterator = variable_of(loop, inner);
  tree end = TREE_OPERAND(TREE_VEC_ELT(OMP_FOR_COND(loop), inner), 1);
  tree first = NULL_TREE;
  tree distance = end; /* a taskloop has it in a variable */
  for (tree statement : statements)
    if (mentions(statement, iterator))
      (DECL_P(end) && mentions(statement, end) ? distance : first) = statement;
  if (!first || mentions(first, loop))
    first = DECL_INITIAL(iterator);
  bool first_moves = mentions(first, leader);
  bool end_moves = mentions(distance, leader);
  if (!first_moves && !end_moves)
    return;
  bool is_alike = TYPE_MAIN_VARIANT(TREE_TYPE(leader)) ==
                  TYPE_MAIN_VARIANT(TREE_TYPE(iterator));
  tree depth = build_tree_list(
      NULL_TREE, build_int_cst(integer_type_node, is_alike ? outer : -1));
  if (first_moves)
    tag(counter_of(loop, inner), TAG_FIRST, depth);
  if (end_moves)
    tag(counter_of(loop, inner), TAG_END, depth);
  tag(leader, TAG_ITERATOR);
  tag(iterator, TAG_ITERATOR);
}

static tree note_statement(tree *node, int *, void *statements) {
  if (TREE_CODE(*node) == EXPR_STMT)
    static_cast<trees *>(statements)->push_back(*node);
  return NULL_TREE;
}

/* And not one that 'tile' or 'unroll' will generate. */
static bool is_written(tree loop, int depth) {
  return TREE_VEC_ELT(OMP_FOR_INIT(loop), depth);
}

static tree note_loop(tree *node, int *, void *statements) {
  note_statement(node, NULL, statements);
  tree loop = *node;
  tree_code code = TREE_CODE(loop);
  if ((code != OMP_FOR && code != OMP_DISTRIBUTE && code != OMP_TASKLOOP &&
       code != OMP_LOOP) ||
      !OMP_FOR_INIT(loop) || !OMP_FOR_ORIG_DECLS(loop))
    return NULL_TREE;
  walk_tree_without_duplicates(&OMP_FOR_PRE_BODY(loop), note_statement,
                               statements);
  for (int inner = 1; inner < TREE_VEC_LENGTH(OMP_FOR_INIT(loop)); inner++)
    if (is_written(loop, inner) &&
        variable_of(loop, inner) != counter_of(loop, inner))
      for (int outer = 0; outer < inner; outer++)
        if (is_written(loop, outer))
          note_bounds(loop, outer, inner, *static_cast<trees *>(statements));
  return NULL_TREE;
}

void note_iterator_bounds(tree function) {
  trees statements;
  if (lang_GNU_CXX())
    walk_tree_without_duplicates(&DECL_SAVED_TREE(function), note_loop,
                                 &statements);
}

/* The outer depth that the tag NAME gives for the loop at DEPTH, if any. */
static tree noted_depth(gomp_for *innermost, unsigned depth, const char *name) {
  for (tree counter : names_of_variable(innermost, depth))
    if (tree found = lookup_attribute(name, DECL_ATTRIBUTES(counter)))
      return TREE_VALUE(TREE_VALUE(found));
  return NULL_TREE;
}

static void make_moving(gomp_for *part, tree *bound, tree outer) {
  if (TREE_CODE(*bound) == TREE_VEC)
    return;
  tree moving = make_tree_vec(3);
  TREE_VEC_ELT(moving, 0) = gimple_omp_for_index(part, tree_to_shwi(outer));
  TREE_VEC_ELT(moving, 1) = build_one_cst(TREE_TYPE(*bound));
  TREE_VEC_ELT(moving, 2) = *bound;
  *bound = moving;
}

/* Returns what stands in the way, or null. */
static const char *restore_bounds(gomp_for *outermost) {
  std::vector<gomp_for *> parts = parts_of(outermost);
  gomp_for *innermost = parts.back();
  tree clauses = gimple_omp_for_clauses(innermost);
  for (unsigned depth = 1; depth < gimple_omp_for_collapse(innermost);
       depth++) {
    tree first = noted_depth(innermost, depth, TAG_FIRST);
    tree end = noted_depth(innermost, depth, TAG_END);
    if (!first && !end)
      continue;
    if ((first && integer_minus_onep(first)) ||
        (end && integer_minus_onep(end)) ||
        (first && end && !tree_int_cst_equal(first, end)))
      return "an iterator whose bounds are outer variables of another type, or "
             "two different ones,";
    for (gomp_for *part : parts)
      for (omp_clause_code code :
           {OMP_CLAUSE_ORDERED, OMP_CLAUSE_SCHEDULE, OMP_CLAUSE_DIST_SCHEDULE})
        if (omp_find_clause(gimple_omp_for_clauses(part), code))
          return "a non-rectangular nest with a schedule or an 'ordered' "
                 "clause";
    for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LASTPRIVATE &&
          has_tag(OMP_CLAUSE_DECL(clause), TAG_ITERATOR))
        return "a lastprivate class iterator in a non-rectangular nest";
    for (gomp_for *part : parts) {
      if (first)
        make_moving(part, gimple_omp_for_initial_ptr(part, depth), first);
      if (end)
        make_moving(part, gimple_omp_for_final_ptr(part, depth), end);
    }
  }
  return NULL;
}

void restore_iterator_bounds(gomp_for *outermost) {
  if (const char *obstacle = restore_bounds(outermost))
    error_at(gimple_location(outermost), "%s is not supported", obstacle);
}
