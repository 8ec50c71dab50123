/* What a C or C++ region reaches with no clause for it: through closures,
   references, constant tables and the pointers in its function's object. */
#include "plugin/maps/maps.h"

static bool is_closure(tree type) {
  tree name = TREE_CODE(type) == RECORD_TYPE
                  ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type))
                  : NULL_TREE;
  /* The C++ front end's IDENTIFIER_LAMBDA_P. */
  return name && IDENTIFIER_ANON_P(name) && TREE_PROTECTED(name);
}

static bool is_reference(tree node) {
  return TREE_CODE(TREE_TYPE(node)) == REFERENCE_TYPE;
}

/* A reference itself, rather than its object. */
static tree opaque(construct *work, tree object) {
  return object_at(*work, address_of(object),
                   is_reference(object) ? ptr_type_node : TREE_TYPE(object));
}

static void map_object(construct *work, tree object) {
  tree type = TREE_TYPE(object);
  bool is_constant = TYPE_READONLY(strip_array_types(type)) ||
                     is_closure(type) || TREE_CODE(object) == STRING_CST;
  if (int_size_in_bytes(type) > 0 && !FUNC_OR_METHOD_TYPE_P(type))
    work->slots.push_back(
        implicit_map(is_constant ? GOMP_MAP_TO : GOMP_MAP_TOFROM,
                     opaque(work, object), TYPE_SIZE_UNIT(type)));
}

/* The device's copy of POINTER is to lead to its copy of the target, if any. */
static void attach(construct *work, tree pointer) {
  if (POINTER_TYPE_P(TREE_TYPE(pointer)) &&
      !FUNC_OR_METHOD_TYPE_P(TREE_TYPE(TREE_TYPE(pointer))))
    work->slots.push_back(new_map(GOMP_MAP_ATTACH_ZERO_LENGTH_ARRAY_SECTION,
                                  opaque(work, pointer), size_zero_node));
}

static std::vector<tree> members_of(tree object) {
  std::vector<tree> members;
  if (TREE_CODE(TREE_TYPE(object)) == RECORD_TYPE)
    for (tree field = TYPE_FIELDS(TREE_TYPE(object)); field;
         field = DECL_CHAIN(field))
      if (TREE_CODE(field) == FIELD_DECL && !DECL_VIRTUAL_P(field))
        members.push_back(
            build3(COMPONENT_REF, TREE_TYPE(field), object, field, NULL_TREE));
  return members;
}

static tree referent(tree pointer) {
  return build1(INDIRECT_REF, TREE_TYPE(TREE_TYPE(pointer)), pointer);
}

/* As a region in a member function does for the members that it names. */
static void attach_members(construct *work, tree object) {
  for (tree member : members_of(object))
    if (DECL_ARTIFICIAL(TREE_OPERAND(member, 1))) /* a base class */
      attach_members(work, member);
    else
      attach(work, member);
}

/* OBJECT is mapped. Maps and attaches what it leads to. */
static void follow(construct *work, tree object) {
  attach(work, object);
  if (is_reference(object)) {
    map_object(work, referent(object));
    follow(work, referent(object));
  }
  if (!is_closure(TREE_TYPE(object)))
    return;
  for (tree member : members_of(object)) {
    follow(work, member);
    tree name = DECL_NAME(TREE_OPERAND(member, 1));
    if (name && id_equal(name, "__this") && POINTER_TYPE_P(TREE_TYPE(member))) {
      map_object(work, referent(member));
      attach_members(work, referent(member));
    }
  }
}

/* GCC overlooks a reference to a closure, repeats the user's clause for any
   other, and stops at a pointer that is captured by reference. */
static void repair_closure(construct *work, tree variable) {
  tree closure = is_reference(variable) ? referent(variable) : variable;
  if (!is_closure(TREE_TYPE(closure)) || DECL_HAS_VALUE_EXPR_P(variable))
    return;
  bool is_own_map = closure == variable; /* GCC's comes first */
  std::vector<tree> removed =
      remove_clauses(&OMP_TARGET_CLAUSES(work->node), [&](tree clause) {
        if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP || closure != variable ||
            root_of(OMP_CLAUSE_DECL(clause)) != variable)
          return false;
        return OMP_CLAUSE_DECL(clause) != variable ||
               std::exchange(is_own_map, false);
      });
  tree users = clause_on(work->node, variable);
  if (users && OMP_CLAUSE_CODE(users) != OMP_CLAUSE_MAP)
    return;
  if (!users && !removed.empty())
    append_clause(&OMP_TARGET_CLAUSES(work->node), removed[0]);
  else if (!users)
    map_object(work, closure);
  follow(work, closure);
}

static bool is_captured_reference(tree variable) {
  if (!is_reference(variable) || !DECL_HAS_VALUE_EXPR_P(variable))
    return false;
  tree place = DECL_VALUE_EXPR(variable);
  return TREE_CODE(place) == COMPONENT_REF &&
         is_closure(DECL_CONTEXT(TREE_OPERAND(place, 1)));
}

/* GCC gives each reference two clauses: for the object, and for FIELD. Returns
   the first. */
static tree remove_maps_through(tree region, tree field) {
  auto names_field = [field](tree clause, gomp_map_kind kind) {
    return is_map(clause, kind) &&
           TREE_CODE(OMP_CLAUSE_DECL(clause)) == COMPONENT_REF &&
           TREE_OPERAND(OMP_CLAUSE_DECL(clause), 1) == field;
  };
  std::vector<tree> removed =
      remove_clauses(&OMP_TARGET_CLAUSES(region), [&](tree clause) {
        return names_field(clause, GOMP_MAP_ALWAYS_POINTER) ||
               names_field(OMP_CLAUSE_CHAIN(clause), GOMP_MAP_ALWAYS_POINTER);
      });
  return removed.empty() ? NULL_TREE : removed[0];
}

/* The region gets a local reference in place of one that the lambda around it
   has captured. A pointer then follows the usual rule. Any other object keeps
   its map, which may stand for a clause of the user's. */
static void localize_capture(construct *work, tree capture) {
  tree place = DECL_VALUE_EXPR(capture);
  tree local = evaluated(*work, place);
  DECL_NAME(local) = DECL_NAME(capture);
  each_node(&work->node, [&](tree *node) {
    if (*node == capture)
      *node = local;
  });
  tree map = remove_maps_through(work->node, TREE_OPERAND(place, 1));
  tree type = TREE_TYPE(TREE_TYPE(local));
  if (!map || POINTER_TYPE_P(type) || FUNC_OR_METHOD_TYPE_P(type) ||
      (is_map(map, GOMP_MAP_TOFROM) && clause_on(work->node, local)))
    return;
  OMP_CLAUSE_DECL(map) = referent(local);
  append_clause(&OMP_TARGET_CLAUSES(work->node), map);
  append_clause(
      &OMP_TARGET_CLAUSES(work->node),
      new_map(GOMP_MAP_FIRSTPRIVATE_REFERENCE, local, size_zero_node));
}

/* GCC takes each member of reference type for a reference to a pointer, and
   gives it three clauses, of which the last names the member. */
static void repair_reference_members(construct *work) {
  for (tree *link = &OMP_TARGET_CLAUSES(work->node); *link;) {
    tree second = OMP_CLAUSE_CHAIN(*link);
    if (is_map(second, GOMP_MAP_POINTER_TO_ZERO_LENGTH_ARRAY_SECTION) &&
        !POINTER_TYPE_P(TREE_TYPE(OMP_CLAUSE_DECL(second)))) {
      tree third = OMP_CLAUSE_CHAIN(second);
      follow(work, OMP_CLAUSE_DECL(third));
      *link = OMP_CLAUSE_CHAIN(third);
    } else {
      link = &OMP_CLAUSE_CHAIN(*link);
    }
  }
}

bool is_this(tree pointer) {
  if (TREE_CODE(pointer) == COMPONENT_REF)
    pointer = TREE_OPERAND(pointer, 1);
  return DECL_P(pointer) && DECL_NAME(pointer) &&
         (id_equal(DECL_NAME(pointer), "this") ||
          id_equal(DECL_NAME(pointer), "__this"));
}

static bool has_map_through(tree region, tree pointer) {
  for (tree clause = OMP_TARGET_CLAUSES(region); clause;
       clause = OMP_CLAUSE_CHAIN(clause))
    if (is_plain_map(clause))
      if (tree own = step_to(OMP_CLAUSE_DECL(clause)).pointer)
        if (operand_equal_p(own, pointer))
          return true;
  return false;
}

/* GCC maps the object of a member function as if the user had. */
static void make_this_implicit(tree region) {
  for (tree clause = OMP_TARGET_CLAUSES(region); clause;
       clause = OMP_CLAUSE_CHAIN(clause))
    if (is_map(clause, GOMP_MAP_TOFROM) &&
        INDIRECT_REF_P(OMP_CLAUSE_DECL(clause)) &&
        is_this(bare(TREE_OPERAND(OMP_CLAUSE_DECL(clause), 0))))
      OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(clause) = 1;
}

/* GCC attaches only the pointers that the class itself declares, and none of a
   base class or of a member. */
static void follow_inner_members(construct *work) {
  std::vector<tree> members;
  each_node(&OMP_TARGET_BODY(work->node), [&members](tree *node) {
    if (TREE_CODE(*node) != COMPONENT_REF || !POINTER_TYPE_P(TREE_TYPE(*node)))
      return;
    step way = step_to(*node);
    auto is_same = [node](tree other) { return operand_equal_p(other, *node); };
    if (way.fields.size() > 1 && way.elements.empty() && way.pointer &&
        is_this(way.pointer) &&
        std::none_of(members.begin(), members.end(), is_same))
      members.push_back(*node);
  });
  for (tree member : members)
    if (!is_reference(member))
      attach(work, member);
    else if (!has_map_through(work->node, member))
      follow(work, member);
}

static void follow_table(construct *work, tree variable, hash_set<tree> *seen);

/* OBJECT is a constant with this VALUE. */
static void follow_addresses(construct *work, tree object, tree value,
                             hash_set<tree> *seen) {
  value = bare(value);
  if (TREE_CODE(value) == CONSTRUCTOR) {
    tree next = size_zero_node;
    for (const constructor_elt &element : CONSTRUCTOR_ELTS(value)) {
      tree index = element.index ? element.index : next;
      if (TREE_CODE(index) == FIELD_DECL) {
        follow_addresses(
            work, build3(COMPONENT_REF, TREE_TYPE(index), object, index, NULL),
            element.value, seen);
        continue;
      }
      bool is_range = TREE_CODE(index) == RANGE_EXPR;
      tree last = is_range ? TREE_OPERAND(index, 1) : index;
      for (next = fold_convert(sizetype,
                               is_range ? TREE_OPERAND(index, 0) : index);
           tree_int_cst_le(next, last);
           next = size_binop(PLUS_EXPR, next, size_one_node))
        follow_addresses(work,
                         build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(object)), object,
                                next, NULL, NULL),
                         element.value, seen);
    }
  } else if (POINTER_TYPE_P(TREE_TYPE(object))) {
    tree target = root_of(referent(fold_convert(TREE_TYPE(object), value)));
    if (!VAR_P(target) && TREE_CODE(target) != STRING_CST)
      return;
    if (!seen->contains(target) && !clause_on(work->node, target))
      map_object(work, target);
    follow_table(work, target, seen);
    attach(work, object);
  }
}

static void follow_table(construct *work, tree variable, hash_set<tree> *seen) {
  if (seen->add(variable) || !VAR_P(variable) || !is_global_var(variable) ||
      DECL_ARTIFICIAL(variable) || has_tag(variable, "omp declare target"))
    return;
  tree value = ctor_for_folding(variable);
  if (value && value != error_mark_node && compute_reloc_for_constant(value))
    follow_addresses(work, variable, value, seen);
}

/* GCC drops the map of a variable that the region does not name, though a
   pointer that has no clause of its own may lead there. */
static void keep_unnamed_maps(construct *work) {
  std::vector<tree> named = outer_variables(OMP_TARGET_BODY(work->node));
  if (std::none_of(named.begin(), named.end(), [work](tree variable) {
        return TREE_CODE(TREE_TYPE(variable)) == POINTER_TYPE &&
               !DECL_ARTIFICIAL(variable) && !clause_on(work->node, variable);
      }))
    return;
  for (tree clause = OMP_TARGET_CLAUSES(work->node); clause;
       clause = OMP_CLAUSE_CHAIN(clause)) {
    if (!is_plain_map(clause))
      continue;
    tree item = OMP_CLAUSE_DECL(clause);
    if (VAR_P(item) && AGGREGATE_TYPE_P(TREE_TYPE(item)) &&
        int_size_in_bytes(TREE_TYPE(item)) > 0 &&
        std::count(named.begin(), named.end(), item) == 0)
      OMP_CLAUSE_DECL(clause) = opaque(work, item);
  }
}

/* A reduction's section shares its bounds with its map. GCC 14 and 15 would
   compute them inside the region, and then use them outside. */
static void compute_bounds(construct *work) {
  hash_set<tree> shared;
  each_node(&OMP_TARGET_BODY(work->node), [&shared](tree *node) {
    if (TREE_CODE(*node) == SAVE_EXPR)
      shared.add(*node);
  });
  for (tree clause = OMP_TARGET_CLAUSES(work->node); clause;
       clause = OMP_CLAUSE_CHAIN(clause))
    if (is_plain_map(clause))
      each_node(&OMP_CLAUSE_DECL(clause), [&](tree *node) {
        if (shared.contains(*node))
          gimplify_expr(node, work->before, NULL, is_gimple_val, fb_rvalue);
      });
}

void follow_pointers(construct *work) {
  compute_bounds(work);
  for (tree variable : outer_variables(work->node))
    if (is_captured_reference(variable))
      localize_capture(work, variable);
  for (tree variable : outer_variables(work->node))
    repair_closure(work, variable);
  repair_reference_members(work);
  follow_inner_members(work);
  make_this_implicit(work->node);
  hash_set<tree> seen;
  for (tree variable : outer_variables(OMP_TARGET_BODY(work->node)))
    follow_table(work, variable, &seen);
  keep_unnamed_maps(work);
}
