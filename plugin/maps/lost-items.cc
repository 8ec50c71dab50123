/* Reads from a directive's text what a front end has dropped.

   In a member function, g++ 12 drops the rest of an item that starts with a
   member's name. It takes grid->n for this->grid, and grid->u[i:n] for
   this->grid[i:n]. In OpenACC, later versions do so too.

   Since 14, gfortran drops the first item of map(s%tile, s%tile%u), as if the
   second said which parts of it to map. */
#include "plugin/maps/maps.h"

#include "plugin/directive-text.h"

/* The member of this that CLAUSE maps, or maps a section of. Else null. */
static tree member_mapped_by(tree clause) {
  if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP
          ? is_pointer_map(clause) ||
                is_map(OMP_CLAUSE_CHAIN(clause),
                       GOMP_MAP_ATTACH_ZERO_LENGTH_ARRAY_SECTION)
          : !is_motion(clause))
    return NULL_TREE;
  tree member = bare(OMP_CLAUSE_DECL(clause));
  if (TREE_CODE(member) != COMPONENT_REF)
    member = step_to(member).pointer;
  if (!member || TREE_CODE(member) != COMPONENT_REF)
    return NULL_TREE;
  step way = step_to(member);
  auto is_base = [](tree field) { return DECL_ARTIFICIAL(field); };
  return way.pointer && is_this(way.pointer) && !way.fields.empty() &&
                 std::all_of(way.fields.begin(), way.fields.end() - 1, is_base)
             ? member
             : NULL_TREE;
}

static std::string without_spaces(std::string text) {
  text.erase(std::remove_if(text.begin(), text.end(),
                            [](char c) { return ISSPACE(c) || c == '&'; }),
             text.end());
  return text;
}

static bool takes(std::string *text, const std::string &start) {
  bool is_there = startswith(text->c_str(), start.c_str());
  text->erase(0, is_there ? start.size() : 0);
  return is_there;
}

static std::string take_name(std::string *text) {
  std::string name(text->begin(),
                   std::find_if(text->begin(), text->end(),
                                [](char c) { return !ISIDNUM(c); }));
  text->erase(0, name.size());
  return name;
}

static tree referent(tree object) {
  return POINTER_TYPE_P(TREE_TYPE(object)) ? build_fold_indirect_ref(object)
                                           : object;
}

/* It may be a base class's, or an anonymous union's. */
static tree find_member(tree object, const std::string &name) {
  tree type = TREE_TYPE(object), found = NULL_TREE;
  for (tree field = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL;
       field; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL)
      continue;
    tree member = build3(COMPONENT_REF, TREE_TYPE(field), object, field, NULL);
    if (!DECL_NAME(field))
      found = found ? found : find_member(member, name);
    else if (id_equal(DECL_NAME(field), name.c_str()))
      return member;
  }
  return found;
}

/* REST is what the text has after the name of MEMBER. */
static bool restore(tree clause, tree member, std::string rest) {
  tree object = member;
  while (object && (takes(&rest, "->") || takes(&rest, ".")))
    object = find_member(referent(object), take_name(&rest));
  bool is_section = bare(OMP_CLAUSE_DECL(clause)) != member;
  auto subscripts = groups_in(rest, '[', ']');
  if (!object || subscripts.size() != is_section ||
      (is_section && rest.back() != ']'))
    return false;
  if (TREE_CODE(TREE_TYPE(object)) == REFERENCE_TYPE)
    object = referent(object);
  if (is_section) {
    tree given = TYPE_SIZE_UNIT(TREE_TYPE(TREE_TYPE(member)));
    tree element = TREE_TYPE(TREE_TYPE(object));
    if (!element)
      return false;
    auto rescaled = [=](tree bytes) {
      return size_binop(MULT_EXPR, TYPE_SIZE_UNIT(element),
                        size_binop(EXACT_DIV_EXPR, bytes, given));
    };
    tree start =
        POINTER_TYPE_P(TREE_TYPE(object)) ? object : address_of(object);
    tree offset = bytes_between(member, address_of(OMP_CLAUSE_DECL(clause)));
    object = build1(INDIRECT_REF, element,
                    build2(POINTER_PLUS_EXPR, build_pointer_type(element),
                           fold_convert(build_pointer_type(element), start),
                           rescaled(offset)));
    OMP_CLAUSE_SIZE(clause) = rescaled(OMP_CLAUSE_SIZE(clause));
  } else {
    OMP_CLAUSE_SIZE(clause) = TYPE_SIZE_UNIT(TREE_TYPE(object));
  }
  OMP_CLAUSE_DECL(clause) = object;
  return true;
}

void restore_members(const construct &work) {
  bool is_openacc = flag_openacc && is_openacc_at(input_location);
  if (GCC_MAJOR >= 14 && !is_openacc)
    return;
  /* The front end lists them backwards, and turns those of a combined
     construct round again. */
  bool is_in_order = (work.is_region() && OMP_TARGET_COMBINED(work.node)) ||
                     is_combined_openacc(input_location);
  std::map<std::string, std::vector<tree>> clauses;
  for (tree clause = *work.clauses(); clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (tree member = member_mapped_by(clause))
      clauses[IDENTIFIER_POINTER(DECL_NAME(TREE_OPERAND(member, 1)))].push_back(
          clause);
  if (clauses.empty())
    return;
  for (std::string item : items_at(input_location)) {
    item = without_spaces(item);
    std::string rest = item;
    bool names_this = takes(&rest, "this->");
    std::vector<tree> &candidates = clauses[take_name(&rest)];
    bool goes_on = split(rest, '.').size() > 1 || split(rest, '>').size() > 1;
    if (candidates.empty() || (goes_on && names_this))
      continue;
    auto next = is_in_order ? candidates.begin() : candidates.end() - 1;
    tree clause = *next;
    candidates.erase(next);
    if (goes_on && !restore(clause, member_mapped_by(clause), rest))
      error_at(input_location,
               "this GCC loses most of the item %qs; write %<this->%> before "
               "it%s",
               item.c_str(), is_openacc ? "" : ", or use GCC 14 or later");
  }
}

/* WORDS are a map clause's modifiers and type. */
static gomp_map_kind kind_named(const std::string &words) {
  std::vector<std::string> list = split(words, ',');
  auto ends_with = [&list](const std::string &word) {
    return list.back().size() >= word.size() &&
           list.back().substr(list.back().size() - word.size()) == word;
  };
  if (ends_with("delete") || ends_with("release") || ends_with("alloc"))
    return ends_with("delete")    ? GOMP_MAP_DELETE
           : ends_with("release") ? GOMP_MAP_RELEASE
                                  : GOMP_MAP_ALLOC;
  unsigned kind = ends_with("to")                             ? GOMP_MAP_TO
                  : ends_with("from") && !ends_with("tofrom") ? GOMP_MAP_FROM
                                                              : GOMP_MAP_TOFROM;
  bool is_always = words.find("always") != std::string::npos;
  return (gomp_map_kind)(kind | (is_always ? MAP_ALWAYS : 0));
}

/* A directive may name inherited components with or without their parents. */
static std::set<std::string> spellings_of(tree object) {
  return {spelling_of(object), spelling_of(object, true)};
}

/* Only a place for the pointer is left of a scalar, and nothing of an array. */
void restore_parents(const construct &work) {
  remove_clauses(work.clauses(), [](tree clause) {
    if (!is_map(clause, GOMP_MAP_ALLOC) && !is_map(clause, GOMP_MAP_RELEASE))
      return false;
    tree object = bare(OMP_CLAUSE_DECL(clause));
    return TREE_CODE(object) == COMPONENT_REF &&
           POINTER_TYPE_P(TREE_TYPE(object)) &&
           TREE_CODE(TREE_TYPE(TREE_TYPE(object))) == RECORD_TYPE;
  });
  std::map<std::string, tree> parents; /* pointers on the way to an item */
  std::multiset<std::string> kept;
  for (tree clause = *work.clauses(); clause;
       clause = OMP_CLAUSE_CHAIN(clause)) {
    if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP)
      continue;
    tree object = bare(OMP_CLAUSE_DECL(clause));
    if (is_pointer_map(clause))
      for (const std::string &path : spellings_of(object))
        kept.insert(path);
    else if (step_to(object).fields.empty())
      continue;
    for (tree pointer = step_to(object).pointer;
         pointer && !is_variable(pointer); pointer = step_to(pointer).pointer)
      for (const std::string &path : spellings_of(pointer))
        parents[path] = pointer;
  }
  if (parents.empty())
    return;
  for (auto &[name, list] : groups_in(
           without_spaces(target_directive_at(input_location)), '(', ')')) {
    std::vector<std::string> parts = split(list, ':');
    if (name.size() < 3 || name.substr(name.size() - 3) != "map")
      continue;
    for (const std::string &item : split(parts.back(), ',')) {
      std::string path;
      for (auto &group : groups_in(item + "()", '(', ')'))
        path += group.first;
      if (kept.count(path)) {
        kept.erase(kept.find(path));
      } else if (parents.count(path) && item.back() != ')') {
        tree object = build1(INDIRECT_REF, TREE_TYPE(TREE_TYPE(parents[path])),
                             unshare_expr(parents[path]));
        append_clause(work.clauses(),
                      new_map(kind_named(parts.size() > 1 ? parts[0] : ""),
                              object, NULL_TREE));
      }
    }
  }
}
