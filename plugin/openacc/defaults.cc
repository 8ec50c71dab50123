/* The 'default' clause. The run-time library sees to 'default(present)'. */
#include "plugin/openacc/openacc.h"

namespace openacc {

/* gfortran has several variables for one dummy array, so names stand for them.
 */
using names = std::set<std::string>;

static void add_names(names *known, tree clauses) {
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP || is_sharing_clause(clause))
      known->insert(spelling_of(root_of(OMP_CLAUSE_DECL(clause))));
}

/* Not for the compiler's variables, a constant, or one in a 'declare'. */
static bool needs_clause(tree variable) {
  bool is_dummy_array = lang_GNU_Fortran() && DECL_LANG_SPECIFIC(variable) &&
                        POINTER_TYPE_P(TREE_TYPE(variable));
  std::string name = spelling_of(variable);
  return (!DECL_ARTIFICIAL(variable) || is_dummy_array) && !name.empty() &&
         !(lang_GNU_Fortran() && name[0] == '_') && !is_on_device(variable) &&
         !(is_global_var(variable) && TREE_READONLY(variable));
}

/* Adds to KNOWN each name that it reports. */
static void report_unnamed(tree code, tree region, names *known) {
  descend(&code, [&](tree *place) {
    tree node = *place;
    if (is_loop(node)) {
      names inner = *known;
      add_names(&inner, OMP_FOR_CLAUSES(node));
      for (tree index : indices_of(node))
        inner.insert(spelling_of(index));
      names added;
      std::set_difference(inner.begin(), inner.end(), known->begin(),
                          known->end(), std::inserter(added, added.end()));
      known->insert(added.begin(), added.end());
      for (tree part : {OMP_FOR_PRE_BODY(node), OMP_FOR_INIT(node),
                        OMP_FOR_COND(node), OMP_FOR_BODY(node)})
        report_unnamed(part, region, known);
      for (const std::string &name : added)
        known->erase(name);
      return false;
    }
    if (TREE_CODE(node) == BIND_EXPR)
      for (tree own = BIND_EXPR_VARS(node); own; own = DECL_CHAIN(own))
        known->insert(spelling_of(own));
    if ((VAR_P(node) || TREE_CODE(node) == PARM_DECL) && needs_clause(node) &&
        known->insert(spelling_of(node)).second)
      error_at(EXPR_LOCATION(region),
               "%s needs a data clause, since the construct has "
               "%<default(none)%>",
               quoted_name(node).c_str());
    return true;
  });
}

static void check_region(tree region, names known) {
  /* The index of any DO is private. Its step follows the loop's body. */
  descend(&OMP_BODY(region), [&known](tree *node) {
    if (lang_GNU_Fortran() && TREE_CODE(*node) == LOOP_EXPR)
      if (tree index = index_of_do(*node))
        known.insert(spelling_of(index));
    return true;
  });
  report_unnamed(OMP_BODY(region), region, &known);
}

/* INHERITED is the clause of the nearest data construct that has one. */
static void apply_within(tree *code, const names &outer, tree inherited) {
  descend(code, [&](tree *place) {
    tree node = *place;
    if (TREE_CODE(node) != OACC_DATA && !is_compute(node))
      return true;
    names known = outer;
    add_names(&known, OMP_CLAUSES(node));
    tree own = omp_find_clause(OMP_CLAUSES(node), OMP_CLAUSE_DEFAULT);
    if (!own && inherited && is_compute(node))
      append_clause(&OMP_CLAUSES(node), own = copy_node(inherited));
    if (!is_compute(node))
      apply_within(&OMP_BODY(node), known, own ? own : inherited);
    else if (own && OMP_CLAUSE_DEFAULT_KIND(own) == OMP_CLAUSE_DEFAULT_NONE) {
      check_region(node, known);
      /* After an error, GCC would check it again. */
      OMP_CLAUSE_DEFAULT_KIND(own) = OMP_CLAUSE_DEFAULT_SHARED;
    }
    return false;
  });
}

void apply_defaults(tree *code) { apply_within(code, {}, NULL_TREE); }

} // namespace openacc
