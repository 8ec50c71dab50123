/* Fortran's firstprivate dummy arguments and automatic arrays, on a region that
   is within a host construct, which has its own copies of variables. */
#include "plugin/maps/maps.h"

static std::vector<tree> relabelled;
static std::vector<std::pair<gimple *, tree>> size_loads;

/* GCC 12 takes the size from the original variable, which the host construct
   lacks. Once omplower has found the copy, this load will set the original. */
static void load_size(gimple_seq *before, tree variable) {
  tree size = TYPE_SIZE_UNIT(TREE_TYPE(TREE_TYPE(variable)));
  if (size && VAR_P(size)) {
    load(before, size);
    size_loads.emplace_back(gimple_seq_last_stmt(*before), size);
  }
}

void note_references(gimple_seq *before, gimple *region) {
  for (tree clause = gimple_omp_target_clauses(region); clause;
       clause = OMP_CLAUSE_CHAIN(clause)) {
    if (!lang_GNU_Fortran() ||
        OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_FIRSTPRIVATE)
      continue;
    tree variable = OMP_CLAUSE_DECL(clause);
    bool is_reference = omp_privatize_by_reference(variable);
    if (is_reference)
      load_size(before, variable);
    if (TREE_CODE(TREE_TYPE(variable)) == POINTER_TYPE &&
        is_reference == DECL_ARTIFICIAL(variable) &&
        std::count(relabelled.begin(), relabelled.end(), variable) == 0)
      relabelled.push_back(variable);
  }
}

/* GCC 12 asks gfortran whether the copy is a reference. Of a copy, gfortran
   knows only whether it is artificial, so that has to tell. */
void relabel_references() {
  for (tree variable : relabelled)
    DECL_ARTIFICIAL(variable) ^= 1;
}

void finish_references() {
  relabel_references();
  for (auto [statement, size] : size_loads)
    gimple_set_lhs(statement, size);
  relabelled.clear();
  size_loads.clear();
}
