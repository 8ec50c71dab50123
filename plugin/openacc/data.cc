/* Data clauses and data constructs. The front ends give an item the same
   clauses as for OpenMP, with a few exceptions. */
#include "plugin/openacc/openacc.h"

namespace openacc {

/* No construct has these kinds by the time that plugin/maps/ sees it. GCC's own
   would be taken for a part of the item before. */
static const gomp_map_kind ATTACHES = GOMP_MAP_LINK;
static const gomp_map_kind DETACHES = GOMP_MAP_FORCE_DEVICEPTR;

static bool is_attachment(tree clause) {
  return is_map(clause, GOMP_MAP_ATTACH) || is_map(clause, GOMP_MAP_DETACH) ||
         is_map(clause, GOMP_MAP_FORCE_DETACH);
}

/* Whether it only leads to the item before it. */
static bool is_follower(tree clause) {
  if (!clause || OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP ||
      is_attachment(clause))
    return false;
  if (is_map(clause, GOMP_MAP_TO_PSET) ||
      is_descriptor(TREE_TYPE(OMP_CLAUSE_DECL(clause))))
    return !is_attachment(OMP_CLAUSE_CHAIN(clause));
  return is_pointer_map(clause);
}

static std::vector<trees> items_of(tree clauses) {
  std::vector<trees> items;
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (is_follower(clause) && !items.empty())
      items.back().push_back(clause);
    else
      items.push_back({clause});
  return items;
}

/* The variable of the user's, and not a temporary that stands for a section. */
static tree variable_of(const trees &item) {
  return root_of(OMP_CLAUSE_DECL(item.back()));
}

void note_visible(visible_data *visible, tree clauses) {
  for (const trees &item : items_of(clauses)) {
    if (OMP_CLAUSE_CODE(item[0]) != OMP_CLAUSE_MAP || is_attachment(item[0]))
      continue;
    tree object = bare(OMP_CLAUSE_DECL(item[0]));
    if (is_map(item[0], GOMP_MAP_IF_PRESENT) && is_variable(object))
      visible->uncreated[variable_of(item)] = item;
    else
      visible->uncreated.erase(variable_of(item));
    if (is_map(item[0], GOMP_MAP_FORCE_DEVICEPTR))
      visible->device_pointers.push_back(variable_of(item));
    else if (scalar_named(object) &&
             !(is_c_pointer(object) && is_map(item[0], GOMP_MAP_FORCE_PRESENT)))
      visible->variables.push_back(scalar_named(object));
    else
      visible->arrays.push_back(variable_of(item));
  }
}

static tree pointer_to_attach(const trees &item) {
  tree object = bare(OMP_CLAUSE_DECL(item[0]));
  if (lang_GNU_Fortran() && INDIRECT_REF_P(object) &&
      !POINTER_TYPE_P(TREE_TYPE(object)) && !is_descriptor(TREE_TYPE(object)) &&
      !is_class(TREE_TYPE(object)))
    object = bare(TREE_OPERAND(object, 0));
  if (is_class(TREE_TYPE(object)))
    object = member_named(object, "_data");
  return is_descriptor(TREE_TYPE(object)) ? member_named(object, "data")
                                          : object;
}

bool take_attachment(construct *work, tree clause) {
  if (!is_map(clause, ATTACHES) && !is_map(clause, DETACHES))
    return false;
  tree pointer = OMP_CLAUSE_DECL(clause), holder = holder_of(pointer);
  if (holder && is_class(TREE_TYPE(holder)))
    holder = member_named(holder, "_data");
  if (holder && is_map(clause, ATTACHES))
    work->slots.push_back(
        new_map(GOMP_MAP_TO_PSET,
                object_at(*work, address_of(holder), TREE_TYPE(holder)),
                evaluated(*work, size_of_holder(holder))));
  work->slots.push_back(new_map(
      is_map(clause, ATTACHES) ? GOMP_MAP_ATTACH_ZERO_LENGTH_ARRAY_SECTION
                               : GOMP_MAP_DETACH,
      object_at(*work, address_of(pointer), ptr_type_node), size_zero_node));
  return true;
}

tree detachment_of(tree pointer) {
  return new_map(DETACHES, pointer, size_zero_node);
}

tree empty_section_of(tree pointer) {
  tree map =
      new_map(GOMP_MAP_ALLOC,
              build1(INDIRECT_REF, char_type_node, unshare_expr(pointer)),
              size_zero_node);
  OMP_CLAUSE_MAP_MAYBE_ZERO_LENGTH_ARRAY_SECTION(map) = 1;
  return map;
}

static gomp_map_kind kind_in_openmp(tree clause) {
  switch (gomp_map_kind kind = OMP_CLAUSE_MAP_KIND(clause)) {
  case GOMP_MAP_FORCE_ALLOC:
  case GOMP_MAP_FORCE_TO:
  case GOMP_MAP_FORCE_FROM:
  case GOMP_MAP_FORCE_TOFROM:
    return (gomp_map_kind)(kind & GOMP_MAP_TOFROM);
  case GOMP_MAP_DEVICE_RESIDENT:
  case GOMP_MAP_LINK:
    return GOMP_MAP_ALLOC;
  default:
    return kind;
  }
}

/* Appends what ITEM becomes in a construct of that CODE. */
static void convert_item(tree *clauses, trees item, tree_code code) {
  tree first = item[0], object = bare(OMP_CLAUSE_DECL(first));
  if (is_attachment(first)) {
    append_clause(clauses,
                  new_map(is_map(first, GOMP_MAP_ATTACH) ? ATTACHES : DETACHES,
                          pointer_to_attach(item), size_zero_node));
    return;
  }
  /* A present pointer is one whose target is, which a region finds by itself
     unless the pointer is a member. */
  if (is_map(first, GOMP_MAP_FORCE_PRESENT) && item.size() == 1 &&
      is_c_pointer(object) && !is_this(object)) {
    if (code == OMP_TARGET && !is_variable(object))
      append_clause(clauses, empty_section_of(object));
    return;
  }
  /* A descriptor by itself is for an attachment. A device's address needs no
     clause. */
  if (is_map(first, GOMP_MAP_TO_PSET) || is_descriptor(TREE_TYPE(object)) ||
      is_map(first, GOMP_MAP_FORCE_DEVICEPTR))
    return;
  OMP_CLAUSE_SET_MAP_KIND(first, kind_in_openmp(first));
  if (lang_GNU_CXX() && item.size() == 1 && is_this(object)) {
    OMP_CLAUSE_DECL(first) = build_fold_indirect_ref(object);
    OMP_CLAUSE_SIZE(first) = TYPE_SIZE_UNIT(TREE_TYPE(TREE_TYPE(object)));
    if (DECL_P(object))
      item.push_back(
          new_map(GOMP_MAP_FIRSTPRIVATE_POINTER, object, size_zero_node));
  }
  if (code == OMP_TARGET_UPDATE) {
    tree motion = build_omp_clause(
        OMP_CLAUSE_LOCATION(first),
        is_map(first, GOMP_MAP_TO) ? OMP_CLAUSE_TO : OMP_CLAUSE_FROM);
    OMP_CLAUSE_DECL(motion) = OMP_CLAUSE_DECL(first);
    OMP_CLAUSE_SIZE(motion) = OMP_CLAUSE_SIZE(first);
    append_clause(clauses, motion);
    return;
  }
  /* OpenMP names a polymorphic variable by its container. */
  if (item.size() >= 3 && is_map(item[1], GOMP_MAP_TO_PSET) &&
      is_class(TREE_TYPE(OMP_CLAUSE_DECL(item[1])))) {
    OMP_CLAUSE_DECL(first) = OMP_CLAUSE_DECL(item[1]);
    OMP_CLAUSE_SIZE(first) =
        TYPE_SIZE_UNIT(TREE_TYPE(OMP_CLAUSE_DECL(item[1])));
    item.erase(item.begin() + 1, item.begin() + 3);
  }
  for (tree clause : item)
    append_clause(clauses, clause);
}

tree wait_for(tree queue, tree async, location_t location) {
  tree function = builtin_decl_explicit(BUILT_IN_GOACC_WAIT);
  async = async ? unshare_expr(async)
                : build_int_cst(integer_type_node, HEDDLE_SYNCHRONOUS);
  return queue ? build_call_expr_loc(
                     location, function, 3, async, integer_one_node,
                     fold_convert(integer_type_node, unshare_expr(queue)))
               : build_call_expr_loc(location, function, 2, async,
                                     integer_zero_node);
}

/* The word of directives.h, after the waits that the CLAUSES ask for. */
static tree device_word(tree clauses, location_t location, int flags) {
  tree type = integer_type_node, async = NULL_TREE;
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause)) {
    omp_clause_code code = OMP_CLAUSE_CODE(clause);
    if (code == OMP_CLAUSE_ASYNC)
      async = OMP_CLAUSE_ASYNC_EXPR(clause) =
          save_expr(fold_convert(type, OMP_CLAUSE_ASYNC_EXPR(clause)));
    flags |= code == OMP_CLAUSE_FINALIZE     ? HEDDLE_FINALIZE
             : code == OMP_CLAUSE_IF_PRESENT ? HEDDLE_IF_PRESENT
             : code == OMP_CLAUSE_DEFAULT && OMP_CLAUSE_DEFAULT_KIND(clause) ==
                                                 OMP_CLAUSE_DEFAULT_PRESENT
                 ? HEDDLE_DEFAULT_PRESENT
                 : 0;
  }
  tree word = build_int_cst(type, HEDDLE_OPENACC | flags);
  if (async) {
    tree queue = fold_build2(
        MINUS_EXPR, unsigned_type_node, fold_convert(unsigned_type_node, async),
        build_int_cst(unsigned_type_node, HEDDLE_SYNCHRONOUS));
    word =
        fold_build2(BIT_IOR_EXPR, type, word,
                    fold_build2(BIT_AND_EXPR, type, fold_convert(type, queue),
                                build_int_cst(type, HEDDLE_QUEUE_MASK)));
  }
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_WAIT) {
      tree queue = OMP_CLAUSE_WAIT_EXPR(clause);
      word = build2(COMPOUND_EXPR, type,
                    wait_for(integer_minus_onep(queue) ? NULL_TREE : queue,
                             async, location),
                    word);
    }
  return word;
}

tree convert_clauses(tree clauses, tree_code code, int flags) {
  tree converted = NULL_TREE, condition = NULL_TREE;
  tree word = device_word(clauses, input_location, flags);
  auto require = [&condition](tree test) {
    condition = condition
                    ? build2(TRUTH_AND_EXPR, boolean_type_node, condition, test)
                    : test;
  };
  for (const trees &item : items_of(clauses)) {
    tree clause = item[0];
    switch (OMP_CLAUSE_CODE(clause)) {
    case OMP_CLAUSE_MAP:
      convert_item(&converted, item, code);
      break;
    case OMP_CLAUSE_USE_DEVICE_PTR: {
      tree type = TREE_TYPE(OMP_CLAUSE_DECL(clause));
      if (TREE_CODE(type) == REFERENCE_TYPE)
        type = TREE_TYPE(type);
      if (lang_GNU_Fortran() || TREE_CODE(type) != POINTER_TYPE)
        OMP_CLAUSE_SET_CODE(clause, OMP_CLAUSE_USE_DEVICE_ADDR);
      append_clause(&converted, clause);
      break;
    }
    case OMP_CLAUSE_IF:
      require(is_nonzero(OMP_CLAUSE_IF_EXPR(clause)));
      break;
#ifdef OMP_CLAUSE_SELF_EXPR
    case OMP_CLAUSE_SELF:
      require(invert_truthvalue(is_nonzero(OMP_CLAUSE_SELF_EXPR(clause))));
      break;
#endif
    default:
      break;
    }
  }
  if (condition) {
    tree clause = add_clause(&converted, OMP_CLAUSE_IF);
    OMP_CLAUSE_IF_MODIFIER(clause) = ERROR_MARK;
    OMP_CLAUSE_IF_EXPR(clause) = condition;
  }
  OMP_CLAUSE_DEVICE_ID(add_clause(&converted, OMP_CLAUSE_DEVICE)) = word;
  return converted;
}

void convert_data_construct(tree *construct, int flags) {
  tree node = *construct;
  tree_code old = TREE_CODE(node);
  tree_code code = old == OACC_ENTER_DATA  ? OMP_TARGET_ENTER_DATA
                   : old == OACC_EXIT_DATA ? OMP_TARGET_EXIT_DATA
                   : old == OACC_UPDATE    ? OMP_TARGET_UPDATE
                                           : OMP_TARGET_DATA;
  bool has_body = code == OMP_TARGET_DATA;
  input_location = EXPR_LOCATION(node);
  tree clauses =
      convert_clauses(TREE_OPERAND(node, has_body ? 1 : 0), code, flags);
  *construct = new_construct(code, input_location, clauses,
                             has_body ? scope({}, OMP_BODY(node)) : NULL_TREE);
}

void map_scalar(tree *clauses, gomp_map_kind kind, tree scalar) {
  tree object = value_of(scalar);
  mark_addressable(object);
  append_clause(clauses,
                new_map(kind, object, TYPE_SIZE_UNIT(TREE_TYPE(object))));
  if (object != scalar)
    append_clause(clauses,
                  new_map(lang_GNU_Fortran() ? GOMP_MAP_POINTER
                                             : GOMP_MAP_FIRSTPRIVATE_REFERENCE,
                          scalar, size_zero_node));
}

} // namespace openacc
