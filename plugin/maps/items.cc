/* Turns the items of map, to and from clauses into slots. A front end gives an
   item a clause for its data, and others for the pointers to that. We keep the
   first, and make the rest afresh from the way to the item, so that every GCC
   and language gives the same. On a region, map(p->q->x[:n]) becomes:

     tofrom     *p->q->x, for n elements
     attach     p->q->x
     to         p->q->x, implicitly, so that the pointer has a place
     container  *p->q
     attach     p->q
     to         p->q, likewise
     container  *p, which GCC binds p to

   A data construct maps no pointer of C's. It attaches those that are present.
 */
#include "plugin/maps/maps.h"

#include "plugin/openacc/openacc.h"

namespace {
struct item {
  std::vector<tree> clauses;
  tree object;
  tree pointer; /* that leads to it, or null if it is in a variable */
  tree root;
};
} // namespace

bool is_pointer_map(tree clause) {
  for (gomp_map_kind kind :
       {GOMP_MAP_POINTER, GOMP_MAP_ALWAYS_POINTER, GOMP_MAP_ATTACH_DETACH,
        GOMP_MAP_ATTACH, GOMP_MAP_DETACH, GOMP_MAP_FIRSTPRIVATE_POINTER,
        GOMP_MAP_FIRSTPRIVATE_REFERENCE,
        GOMP_MAP_ATTACH_ZERO_LENGTH_ARRAY_SECTION,
        GOMP_MAP_POINTER_TO_ZERO_LENGTH_ARRAY_SECTION})
    if (is_map(clause, kind))
      return true;
  return false;
}

static bool is_descriptor_map(tree clause) {
  return clause && OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP &&
         is_descriptor(TREE_TYPE(OMP_CLAUSE_DECL(clause)));
}

/* Since 13, exit data releases a Fortran item's pointers like objects. */
static bool is_pointer_release(tree clause, tree root) {
  return lang_GNU_Fortran() &&
         (is_map(clause, GOMP_MAP_RELEASE) ||
          is_map(clause, GOMP_MAP_DELETE)) &&
         POINTER_TYPE_P(TREE_TYPE(OMP_CLAUSE_DECL(clause))) &&
         is_variable(OMP_CLAUSE_DECL(clause)) &&
         root_of(OMP_CLAUSE_DECL(clause)) == root;
}

/* Before 14, a component's descriptor comes ahead of its data. */
static bool leads_its_data(tree clause) {
  return GCC_MAJOR < 14 && is_descriptor_map(clause) &&
         !is_map(clause, GOMP_MAP_TO_PSET) &&
         !is_variable(OMP_CLAUSE_DECL(clause));
}

static bool is_temporary(tree root) {
  return lang_GNU_Fortran() && VAR_P(root) && DECL_ARTIFICIAL(root) &&
         !DECL_LANG_SPECIFIC(root) &&
         (!DECL_NAME(root) ||
          startswith(IDENTIFIER_POINTER(DECL_NAME(root)), "parm."));
}

static item read_item(tree first) {
  item found = {
      {first}, bare(unsaved(OMP_CLAUSE_DECL(first))), NULL_TREE, NULL_TREE};
  found.pointer = step_to(found.object).pointer;
  found.root = root_of(found.object);
  tree next = is_motion(first) ? NULL_TREE : OMP_CLAUSE_CHAIN(first);
  for (; is_pointer_map(next) || is_pointer_release(next, found.root) ||
         (is_descriptor_map(next) && !leads_its_data(next));
       next = OMP_CLAUSE_CHAIN(next)) {
    found.clauses.push_back(next);
    if (!is_temporary(found.root))
      continue;
    /* A temporary stands for a section, or for an optional argument's data. */
    tree other = bare(OMP_CLAUSE_DECL(next));
    bool is_whole = !is_descriptor(TREE_TYPE(found.root));
    found.root = root_of(other);
    found.pointer =
        is_descriptor(TREE_TYPE(other)) ? member_named(other, "data") : other;
    if (TREE_CODE(TREE_TYPE(found.pointer)) == ARRAY_TYPE)
      found.pointer = step_to(other).pointer;
    else if (is_whole)
      found.object =
          build1(INDIRECT_REF, TREE_TYPE(found.object), found.pointer);
  }
  return found;
}

/* A polymorphic object's container only leads to it. */
static bool enter_class(item *found) {
  if (!is_class(TREE_TYPE(found->object)))
    return false;
  tree data = member_named(found->object, "_data");
  bool is_array = is_descriptor(TREE_TYPE(data));
  found->pointer = is_array ? member_named(data, "data") : data;
  found->object = build1(INDIRECT_REF,
                         is_array ? element_type_of(TREE_TYPE(data))
                                  : TREE_TYPE(TREE_TYPE(data)),
                         found->pointer);
  return true;
}

/* GCC binds no link variable to a section, so that counts as a member too. */
static bool is_member(const item &found) {
  step way = step_to(found.object);
  return !way.fields.empty() ||
         (!way.pointer && !way.elements.empty() &&
          has_tag(found.root, "omp declare target link")) ||
         (found.pointer && !is_variable(found.pointer));
}

/* VALUE, or 0 if the item is an optional argument that is absent. */
static tree if_present(const item &found, tree value) {
  tree is_present = value && !TREE_CONSTANT(value) && DECL_P(found.root)
                        ? omp_check_optional_argument(found.root, true)
                        : NULL_TREE;
  return is_present ? build3(COND_EXPR, TREE_TYPE(value), is_present, value,
                             build_zero_cst(TREE_TYPE(value)))
                    : value;
}

static tree size_with(const construct &work, const item &found, facts known) {
  auto root = work.roots.find(found.root);
  if (root != work.roots.end() && work.is_region())
    known.root = root->second.number;
  known.size = if_present(found, known.size);
  known.descriptor = if_present(found, known.descriptor);
  return size_with(work, known);
}

static tree opaque(const construct &work, const item &found, tree object) {
  return object_at(work, if_present(found, address_of(object)),
                   POINTER_TYPE_P(TREE_TYPE(object)) ? ptr_type_node
                                                     : TREE_TYPE(object));
}

static std::string name_of(const construct &work, const item &found) {
  std::string name = spelling_of(found.object);
  if (name.empty() && found.pointer)
    name = spelling_of(found.pointer);
  name = name.empty() ? "an array section" : "'" + name + "'";
  expanded_location place = expand_location(input_location);
  if (!work.is_region() && place.file)
    name += std::string(" at ") + place.file + ":" + std::to_string(place.line);
  return name;
}

static bool starts_within_array(const step &way) {
  return way.fields.empty() &&
         std::any_of(way.elements.begin(), way.elements.end(),
                     [](tree element) {
                       return TREE_CODE(element) != ARRAY_REF ||
                              !integer_zerop(TREE_OPERAND(element, 1));
                     });
}

static facts facts_about(const construct &work, const item &found) {
  tree clause = found.clauses[0];
  facts known = {};
  known.size = OMP_CLAUSE_SIZE(clause);
  /* gfortran 12 updates a pointer's worth of an element. */
  if (!known.size || (is_motion(clause) && lang_GNU_Fortran() &&
                      TYPE_SIZE_UNIT(TREE_TYPE(found.object))))
    known.size = TYPE_SIZE_UNIT(TREE_TYPE(found.object));
  tree type = describe(work, found.object, found.pointer, &known);
  bool is_implicit =
      !is_motion(clause) && OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(clause);
  known.layout = layout_of(work, type, is_implicit ? found.root : NULL_TREE);
  known.name = name_of(work, found);
  if (is_motion(clause) && !lang_GNU_Fortran())
    describe_section(work, clause, &known);
  if (is_motion(clause) || lang_GNU_Fortran())
    return known;
  /* Before GCC 15, an array's empty section had no effect on a data construct.
   */
  if (OMP_CLAUSE_MAP_MAYBE_ZERO_LENGTH_ARRAY_SECTION(clause) &&
      (found.pointer || work.is_region() ||
       !integer_zerop(OMP_CLAUSE_SIZE(clause))))
    known.flags |= HEDDLE_FACT_SECTION;
  step way = step_to(found.object);
  if (starts_within_array(way))
    known.base = way.pointer ? way.pointer : address_of(way.whole);
  return known;
}

tree bytes_between(tree start, tree end) {
  return fold_build2(MINUS_EXPR, sizetype, fold_convert(sizetype, end),
                     fold_convert(sizetype, start));
}

static tree container_size(const construct &work, const item &found,
                           facts known) {
  known.flags = (known.flags | HEDDLE_FACT_CONTAINER) & ~HEDDLE_FACT_CLASS;
  known.name = "'" + spelling_of(found.root) + "'";
  return size_with(work, found, known);
}

/* Says which objects the thing at the end of WAY is a member of. */
static void add_containers(construct *work, const item &found,
                           const step &way) {
  auto add = [&](tree object, const facts &known) {
    work->slots.push_back(new_map(GOMP_MAP_ALLOC, opaque(*work, found, object),
                                  container_size(*work, found, known)));
  };
  facts known = {};
  for (tree element : way.elements)
    if (TREE_CODE(TREE_TYPE(element)) == RECORD_TYPE) {
      known.size = TYPE_SIZE_UNIT(TREE_TYPE(element));
      add(element, known);
    }
  tree whole = way.whole;
  known.size = TYPE_SIZE_UNIT(TREE_TYPE(whole));
  if (way.pointer && !way.elements.empty()) {
    bool has_no_size = whole == way.elements[0] || !known.size;
    whole = build1(INDIRECT_REF, TREE_TYPE(whole), way.pointer);
    if (has_no_size) /* it reaches at least to the element */
      known.size = fold_convert(
          sizetype,
          fold_build2(
              MAX_EXPR, ssizetype, ssize_int(0),
              fold_convert(
                  ssizetype,
                  size_binop(PLUS_EXPR, size_one_node,
                             bytes_between(way.pointer,
                                           address_of(way.elements[0]))))));
  }
  describe(*work, whole, way.pointer, &known);
  add(whole, known);
}

/* Whether the device may have a copy of POINTER. */
static bool may_be_mapped(tree pointer) {
  if (DECL_P(pointer))
    return is_global_var(pointer) ||
           (TREE_ADDRESSABLE(pointer) && !lang_GNU_Fortran());
  return handled_component_p(pointer) || INDIRECT_REF_P(pointer) ||
         TREE_CODE(pointer) == MEM_REF;
}

/* POINTER leads to TARGET, which is the item itself if IS_OWN. Returns whether
   the construct gives the pointer storage. */
static bool add_pointer(construct *work, const item &found, tree pointer,
                        tree target, bool is_own) {
  bool is_fortran = lang_GNU_Fortran();
  std::vector<tree> fields = step_to(pointer).fields;
  bool is_used = work->is_region() &&
                 (fields.empty() || work->fields.count(key_of(fields.back())));
  /* A member that is a reference goes with its object, like a descriptor. */
  bool goes_with_target =
      is_fortran || (is_own && !work->is_region() && !is_variable(pointer) &&
                     TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE);
  bool is_stored = is_variable(pointer)
                       ? is_own && !work->is_region() && DECL_P(found.root) &&
                             has_tag(found.root, TAG_ASSIGNED_POINTER)
                       : is_used || (is_own && goes_with_target);
  bool is_exit = TREE_CODE(work->node) == OMP_TARGET_EXIT_DATA;
  gomp_map_kind release = is_map(found.clauses[0], GOMP_MAP_DELETE)
                              ? GOMP_MAP_DELETE
                              : GOMP_MAP_RELEASE;
  tree holder = holder_of(pointer);
  tree place = holder ? holder : pointer;
  if (is_class(TREE_TYPE(place))) {
    if (is_stored)
      work->slots.push_back(new_map(is_exit ? release : GOMP_MAP_TO,
                                    opaque(*work, found, place),
                                    TYPE_SIZE_UNIT(TREE_TYPE(place))));
    place = member_named(place, "_data");
  }
  facts known = {};
  known.size = size_of_holder(place);
  known.flags = goes_with_target ? HEDDLE_FACT_DESCRIPTOR : 0;
  if (is_stored && goes_with_target)
    work->slots.push_back(new_map(is_exit ? release : GOMP_MAP_ALLOC,
                                  opaque(*work, found, place),
                                  size_with(*work, found, known)));
  else if (holder && !is_exit)
    work->slots.push_back(
        new_map(GOMP_MAP_TO_PSET, opaque(*work, found, place),
                evaluated(*work, if_present(found, known.size))));
  if (is_exit)
    return false;

  tree size = OMP_CLAUSE_SIZE(found.clauses[0]);
  gomp_map_kind kind = is_own && is_fortran ? GOMP_MAP_POINTER
                       : is_own && !(size && integer_zerop(size))
                           ? GOMP_MAP_ATTACH
                           : GOMP_MAP_ATTACH_ZERO_LENGTH_ARRAY_SECTION;
  tree bias = bytes_between(pointer, address_of(target));
  work->slots.push_back(new_map(kind, opaque(*work, found, pointer),
                                evaluated(*work, if_present(found, bias))));
  if (is_stored && !goes_with_target)
    work->slots.push_back(implicit_map(GOMP_MAP_TO,
                                       opaque(*work, found, pointer),
                                       size_with(*work, found, known)));
  return is_stored;
}

static void add_data(construct *work, const item &found, tree clause) {
  facts known = facts_about(*work, found);
  if (!is_motion(clause)) {
    gomp_map_kind kind = OMP_CLAUSE_MAP_KIND(clause);
    OMP_CLAUSE_SET_MAP_KIND(clause, without_present(kind));
    if (without_present(kind) != kind)
      known.flags |= HEDDLE_FACT_PRESENT;
    OMP_CLAUSE_MAP_MAYBE_ZERO_LENGTH_ARRAY_SECTION(clause) = 0;
  }
  OMP_CLAUSE_DECL(clause) = opaque(*work, found, found.object);
  OMP_CLAUSE_SIZE(clause) = size_with(*work, found, known);
  work->slots.push_back(clause);
}

/* A string's length goes wherever the string does, and may have changed. */
static bool is_length(tree object) {
  return lang_GNU_Fortran() && TREE_CODE(object) == COMPONENT_REF &&
         IDENTIFIER_POINTER(DECL_NAME(TREE_OPERAND(object, 1)))[0] == '_' &&
         INTEGRAL_TYPE_P(TREE_TYPE(object));
}

/* As in map(p, p->x), where a region gets no private copy of p. */
static bool is_mapped_itself(const construct &work, tree pointer) {
  for (tree clause = *work.clauses(); clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (is_plain_map(clause) &&
        operand_equal_p(bare(OMP_CLAUSE_DECL(clause)), pointer))
      return !lang_GNU_Fortran();
  return false;
}

static void take_item(construct *work, item found) {
  tree clause = found.clauses[0];
  /* Since 14, gfortran says that a pointer's target may be present in part. */
  bool is_implicit = lang_GNU_Fortran() && work->is_region() &&
                     OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(clause);
  if (!is_motion(clause)) {
    OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(clause) = 0;
    if (is_length(found.object))
      OMP_CLAUSE_SET_MAP_KIND(clause,
                              TREE_CODE(work->node) == OMP_TARGET_EXIT_DATA
                                  ? GOMP_MAP_RELEASE
                                  : GOMP_MAP_ALWAYS_TO);
  }
  add_data(work, found, clause);
  if (is_motion(clause))
    return;
  OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(clause) = is_implicit;
  tree object = found.object, pointer = found.pointer;
  step way = step_to(object);
  bool is_stored =
      !way.fields.empty() && TREE_CODE(work->node) != OMP_TARGET_EXIT_DATA;
  for (bool is_own = true;; is_own = false) {
    bool is_bound = work->is_region() && is_member(found) && pointer &&
                    is_variable(pointer) && !is_global_var(found.root) &&
                    !is_mapped_itself(*work, pointer);
    bool has_pointer = pointer && may_be_mapped(pointer) && !is_bound;
    bool stores_pointer =
        has_pointer &&
        add_pointer(work, found, pointer, object, is_own && way.fields.empty());
    if (is_stored)
      add_containers(work, found, way);
    if (!has_pointer || is_variable(pointer))
      return;
    is_stored = stores_pointer;
    way = step_to(object = pointer);
    pointer = way.pointer;
  }
}

/* Not if the region may use members of ROOT that no clause names. */
static bool is_only_container(const construct &work, tree root) {
  auto found = work.roots.find(root);
  bool is_only = found != work.roots.end() && found->second.has_own;
  if (is_only)
    each_node(&OMP_TARGET_BODY(work.node), [&](tree *node) {
      for (int i = 0;
           TREE_CODE(*node) == CALL_EXPR && i < call_expr_nargs(*node); i++) {
        tree argument = bare(CALL_EXPR_ARG(*node, i));
        if (TREE_CODE(argument) == ADDR_EXPR)
          argument = TREE_OPERAND(argument, 0);
        is_only &= !is_variable(argument) || root_of(argument) != root;
      }
      if (TREE_CODE(*node) != COMPONENT_REF)
        return;
      step way = step_to(*node);
      if (root_of(*node) != root || (way.pointer && !is_variable(way.pointer)))
        return;
      for (tree field : way.fields) {
        is_only &= found->second.fields.count(key_of(field)) != 0;
        if (found->second.items.count(key_of(field)))
          break;
      }
    });
  return is_only;
}

/* The step that starts at the item's variable. */
static step first_step(const item &found, tree *end) {
  *end = found.pointer && !is_variable(found.pointer) ? found.pointer
                                                      : found.object;
  step way = step_to(*end);
  while (way.pointer && !is_variable(way.pointer))
    way = step_to(*end = way.pointer);
  return way;
}

static void note_member(construct *work, const item &found) {
  tree end;
  step first = first_step(found, &end);
  members &known = work->roots[found.root];
  if (!known.number)
    known.number = work->roots.size();
  known.has_own |= end == found.object || is_c_pointer(first.pointer) ||
                   (end == found.pointer && lang_GNU_Fortran());
  for (tree object : {found.object, found.pointer})
    if (object && !step_to(object).fields.empty())
      known.items.insert(key_of(step_to(object).fields.back()));
  for (tree object : {found.object, found.pointer})
    for (; object; object = step_to(object).pointer)
      for (tree field : step_to(object).fields)
        known.fields.insert(key_of(field));
}

/* A pointer would only be translated if all that it points to were present. */
static void bind_pointer(construct *work, const item &found) {
  tree end;
  step way = first_step(found, &end);
  if (!is_c_pointer(way.pointer) || !work->names(found.root) ||
      is_global_var(found.root) || clause_on(work->node, found.root))
    return;
  facts known = {};
  known.size = TYPE_SIZE_UNIT(TREE_TYPE(way.whole));
  bool is_container = work->roots[found.root].has_own;
  tree object = opaque(*work, found, way.whole);
  tree *clauses = &OMP_TARGET_CLAUSES(work->node);
  append_clause(clauses,
                implicit_map(GOMP_MAP_TOFROM, object,
                             is_container ? container_size(*work, found, known)
                                          : known.size));
  append_clause(clauses, new_map(GOMP_MAP_FIRSTPRIVATE_POINTER, found.root,
                                 bytes_between(unshare_expr(way.pointer),
                                               address_of(object))));
}

void add_facts(construct *work, tree clause) {
  bind_selector(clause);
  item found = read_item(clause);
  if (enter_class(&found)) {
    add_data(work, found, copy_node(clause));
    work->slots.push_back(new_map(
        GOMP_MAP_POINTER, opaque(*work, found, found.pointer), size_zero_node));
    work->later_kinds[clause] = GOMP_MAP_TO_PSET;
    OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(clause) = 0;
    return;
  }
  /* GCC 15 forgets the rows before a section of a pointer to arrays. */
  if (is_c_pointer(found.pointer) && found.clauses.size() == 2 &&
      step_to(found.object).elements.size() > 1)
    OMP_CLAUSE_SIZE(found.clauses[1]) =
        unshare_expr(bytes_between(found.pointer, address_of(found.object)));
  auto mapped = work->roots.find(found.root);
  bool is_container = OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(clause) &&
                      mapped != work->roots.end() && mapped->second.has_own;
  /* A section's slot has no name, which the checks need for their reports. */
  bool needs_name = is_checked && !OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(clause) &&
                    !DECL_P(OMP_CLAUSE_DECL(clause));
  if (!is_container && !needs_name && !lang_GNU_Fortran() &&
      !starts_within_array(step_to(found.object)))
    return;
  facts known = facts_about(*work, found);
  if (is_container) {
    known.layout = NULL_TREE;
    OMP_CLAUSE_SIZE(clause) = container_size(*work, found, known);
  } else if (needs_name || known.base || known.layout ||
             known.flags & HEDDLE_FACT_DESCRIBED) {
    OMP_CLAUSE_MAP_MAYBE_ZERO_LENGTH_ARRAY_SECTION(clause) = 0;
    OMP_CLAUSE_SIZE(clause) = size_with(*work, found, known);
  }
}

/* GCC would drop the clause for a variable that the region does not name. But
   callees may use a pointer, and OpenACC maps all that it is told to. */
static bool is_used_indirectly(const construct &work, const item &found) {
  if (work.names(found.root))
    return false;
  return openacc::is_translated(EXPR_LOCATION(work.node)) ||
         (found.pointer && has_tag(found.root, "omp declare target") &&
          !DECL_HAS_VALUE_EXPR_P(found.root));
}

void take_items(construct *work) {
  std::vector<item> taken;
  std::vector<tree> left;
  for (tree *link = work->clauses(); *link;) {
    tree clause = *link;
    if (leads_its_data(clause) || openacc::take_attachment(work, clause)) {
      *link = OMP_CLAUSE_CHAIN(clause);
      continue;
    }
    /* GCC builds the loops that give an iterator's slots. */
    if ((OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP && !is_motion(clause)) ||
        has_iterators(clause)) {
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_USE_DEVICE_ADDR ||
          OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_HAS_DEVICE_ADDR)
        bind_selector(clause);
      link = &OMP_CLAUSE_CHAIN(clause);
      continue;
    }
    bind_selector(clause);
    item found = read_item(clause);
    if (is_intermediate_map(clause)) {
      *link = OMP_CLAUSE_CHAIN(found.clauses.back());
      continue;
    }
    if (work->is_region() &&
        (OMP_CLAUSE_MAP_IN_REDUCTION(clause) ||
         (!is_member(found) && !is_used_indirectly(*work, found)))) {
      left.push_back(clause);
      link = &OMP_CLAUSE_CHAIN(found.clauses.back());
      continue;
    }
    *link = OMP_CLAUSE_CHAIN(found.clauses.back());
    if (is_motion(clause))
      work->motions.push_back(clause);
    enter_class(&found);
    if (is_member(found))
      note_member(work, found);
    taken.push_back(found);
  }
  for (auto &[root, known] : work->roots)
    known.has_own = work->is_region() && is_only_container(*work, root);
  for (const item &found : taken) {
    take_item(work, found);
    if (work->is_region() && is_member(found))
      bind_pointer(work, found);
  }
  for (tree clause : left)
    add_facts(work, clause);
}
