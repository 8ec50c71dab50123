/* What a C or C++ region reaches through closures, references and pointers.
   This precedes the gimplifier, which sorts the clauses for those wrongly and
   drops some that are needed. */
#include "plugin/maps/maps.h"

/* A region, and the clauses that it is to gain. */
struct repair {
  tree region;
  gimple_seq *before;
  std::vector<tree> maps, attachments;
};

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

static bool gives_storage(tree clause) {
  switch (OMP_CLAUSE_CODE(clause)) {
  case OMP_CLAUSE_MAP:
  case OMP_CLAUSE_PRIVATE:
  case OMP_CLAUSE_FIRSTPRIVATE:
  case OMP_CLAUSE_IS_DEVICE_PTR:
  case OMP_CLAUSE_HAS_DEVICE_ADDR:
    return true;
  default:
    return false;
  }
}

/* What the item of CLAUSE is reached from. */
static tree root_of(tree clause) {
  tree item = OMP_CLAUSE_DECL(clause);
  while (handled_component_p(item) || CONVERT_EXPR_P(item) ||
         INDIRECT_REF_P(item) || TREE_CODE(item) == MEM_REF ||
         TREE_CODE(item) == NON_LVALUE_EXPR ||
         TREE_CODE(item) == POINTER_PLUS_EXPR)
    item = TREE_OPERAND(item, 0);
  return item;
}

static tree clause_on(tree region, tree variable) {
  tree clause = OMP_TARGET_CLAUSES(region);
  while (clause && !(gives_storage(clause) && root_of(clause) == variable))
    clause = OMP_CLAUSE_CHAIN(clause);
  return clause;
}

/* The variables that CODE names but does not declare. */
static std::vector<tree> outer_variables(tree code) {
  std::vector<tree> variables;
  hash_set<tree> seen;
  each_node(&code, [&](tree *node) {
    if (TREE_CODE(*node) == BIND_EXPR)
      for (tree own = BIND_EXPR_VARS(*node); own; own = DECL_CHAIN(own))
        seen.add(own);
    else if (TREE_CODE(*node) == TARGET_EXPR)
      seen.add(TARGET_EXPR_SLOT(*node));
    else if ((VAR_P(*node) || TREE_CODE(*node) == PARM_DECL) &&
             !seen.add(*node))
      variables.push_back(*node);
  });
  return variables;
}

static tree evaluated(repair *work, tree value) {
  return get_initialized_tmp_var(unshare_expr(value), work->before, NULL,
                                 false);
}

/* The same object, named in a way that the gimplifier does not take apart. */
static tree opaque(repair *work, tree object) {
  tree type = is_reference(object) ? ptr_type_node : TREE_TYPE(object);
  mark_addressable(object);
  tree address =
      fold_convert(build_pointer_type(type), build_fold_addr_expr(object));
  return build1(INDIRECT_REF, type, evaluated(work, address));
}

static void map_object(repair *work, tree object) {
  tree type = TREE_TYPE(object);
  bool is_constant = TYPE_READONLY(strip_array_types(type)) || is_closure(type);
  if (int_size_in_bytes(type) > 0 && !FUNC_OR_METHOD_TYPE_P(type))
    work->maps.push_back(new_map(is_constant ? GOMP_MAP_TO : GOMP_MAP_TOFROM,
                                 opaque(work, object), TYPE_SIZE_UNIT(type)));
}

/* The device's copy of POINTER is to lead to its copy of the target, if any. */
static void attach(repair *work, tree pointer, tree bias = size_zero_node) {
  if (POINTER_TYPE_P(TREE_TYPE(pointer)) &&
      !FUNC_OR_METHOD_TYPE_P(TREE_TYPE(TREE_TYPE(pointer))))
    work->attachments.push_back(
        new_map(GOMP_MAP_ATTACH, opaque(work, pointer), unshare_expr(bias)));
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
static void attach_members(repair *work, tree object) {
  for (tree member : members_of(object))
    if (DECL_ARTIFICIAL(TREE_OPERAND(member, 1))) /* a base class */
      attach_members(work, member);
    else
      attach(work, member);
}

/* OBJECT is mapped. Maps and attaches what it leads to. */
static void follow(repair *work, tree object) {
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
static void repair_closure(repair *work, tree variable) {
  tree closure = is_reference(variable) ? referent(variable) : variable;
  if (!is_closure(TREE_TYPE(closure)) || DECL_HAS_VALUE_EXPR_P(variable))
    return;
  bool is_own_map = closure == variable; /* GCC's comes first */
  std::vector<tree> removed =
      remove_clauses(&OMP_TARGET_CLAUSES(work->region), [&](tree clause) {
        if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP || closure != variable ||
            root_of(clause) != variable)
          return false;
        return OMP_CLAUSE_DECL(clause) != variable ||
               std::exchange(is_own_map, false);
      });
  tree users = clause_on(work->region, variable);
  if (users && OMP_CLAUSE_CODE(users) != OMP_CLAUSE_MAP)
    return;
  if (!users && !removed.empty())
    append_clause(&OMP_TARGET_CLAUSES(work->region), removed[0]);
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
static void localize_capture(repair *work, tree capture) {
  tree place = DECL_VALUE_EXPR(capture);
  tree local = evaluated(work, place);
  DECL_NAME(local) = DECL_NAME(capture);
  each_node(&work->region, [&](tree *node) {
    if (*node == capture)
      *node = local;
  });
  tree map = remove_maps_through(work->region, TREE_OPERAND(place, 1));
  tree type = TREE_TYPE(TREE_TYPE(local));
  if (!map || POINTER_TYPE_P(type) || clause_on(work->region, local))
    return;
  OMP_CLAUSE_DECL(map) = referent(local);
  append_clause(&OMP_TARGET_CLAUSES(work->region), map);
  append_clause(
      &OMP_TARGET_CLAUSES(work->region),
      new_map(GOMP_MAP_FIRSTPRIVATE_REFERENCE, local, size_zero_node));
}

/* GCC takes each member of reference type for a reference to a pointer, and
   gives it three clauses, of which the last names the member. */
static void repair_reference_members(repair *work) {
  for (tree *link = &OMP_TARGET_CLAUSES(work->region); *link;) {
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

/* A reduction on a combined construct maps a member again. */
static void drop_repeated_members(tree region) {
  std::vector<tree> members;
  remove_clauses(&OMP_TARGET_CLAUSES(region), [&members](tree clause) {
    if (!is_map(clause, GOMP_MAP_TOFROM) ||
        TREE_CODE(OMP_CLAUSE_DECL(clause)) != COMPONENT_REF)
      return false;
    for (tree member : members)
      if (operand_equal_p(member, OMP_CLAUSE_DECL(clause)))
        return true;
    members.push_back(OMP_CLAUSE_DECL(clause));
    return false;
  });
}

/* GCC attaches a section's pointer only if the region names it, though the
   functions that it calls can read one that is under declare target. */
static void attach_global_pointers(repair *work) {
  for (tree clause = OMP_TARGET_CLAUSES(work->region); clause;
       clause = OMP_CLAUSE_CHAIN(clause))
    if (is_map(clause, GOMP_MAP_ATTACH_DETACH) &&
        has_tag(OMP_CLAUSE_DECL(clause), "omp declare target") &&
        !has_tag(OMP_CLAUSE_DECL(clause), "omp declare target host"))
      attach(work, OMP_CLAUSE_DECL(clause), OMP_CLAUSE_SIZE(clause));
}

/* GCC drops the map of a variable that the region does not name, though a
   pointer that has no clause of its own may lead there. */
static void keep_unnamed_maps(repair *work) {
  std::vector<tree> named = outer_variables(OMP_TARGET_BODY(work->region));
  if (std::none_of(named.begin(), named.end(), [work](tree variable) {
        return TREE_CODE(TREE_TYPE(variable)) == POINTER_TYPE &&
               !DECL_ARTIFICIAL(variable) && !clause_on(work->region, variable);
      }))
    return;
  for (tree clause = OMP_TARGET_CLAUSES(work->region); clause;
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
static void compute_bounds(repair *work) {
  hash_set<tree> shared;
  each_node(&OMP_TARGET_BODY(work->region), [&shared](tree *node) {
    if (TREE_CODE(*node) == SAVE_EXPR)
      shared.add(*node);
  });
  for (tree clause = OMP_TARGET_CLAUSES(work->region); clause;
       clause = OMP_CLAUSE_CHAIN(clause))
    if (is_plain_map(clause))
      each_node(&OMP_CLAUSE_DECL(clause), [&](tree *node) {
        if (shared.contains(*node))
          gimplify_expr(node, work->before, NULL, is_gimple_val, fb_rvalue);
      });
}

static void repair_region(tree region, gimple_seq *before) {
  repair work = {region, before, {}, {}};
  compute_bounds(&work);
  for (tree variable : outer_variables(region))
    if (is_captured_reference(variable))
      localize_capture(&work, variable);
  for (tree variable : outer_variables(region))
    repair_closure(&work, variable);
  repair_reference_members(&work);
  drop_repeated_members(region);
  attach_global_pointers(&work);
  keep_unnamed_maps(&work);
  append_implicit_maps(&OMP_TARGET_CLAUSES(region), work.maps);
  for (tree attachment : work.attachments)
    append_clause(&OMP_TARGET_CLAUSES(region), attachment);
}

static int (*front_ends_gimplifier)(tree *, gimple_seq *, gimple_seq *);

static int gimplify(tree *node, gimple_seq *before, gimple_seq *after) {
  if (TREE_CODE(*node) == OMP_TARGET && !seen_error())
    repair_region(*node, before);
  return front_ends_gimplifier(node, before, after);
}

void watch_regions() {
  if (!lang_GNU_Fortran())
    front_ends_gimplifier = std::exchange(lang_hooks.gimplify_expr, gimplify);
}
