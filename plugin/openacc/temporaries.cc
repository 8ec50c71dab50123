/* A sum that is missing from an OpenMP loop's 'private':

     !$omp target teams loop
     do i = 1, n
       t = 0
       !$omp loop reduction(+: t)
       do k = 1, m
         t = t + a(i, k)
       end do
       b(i) = t

   That is a race, but other compilers make T private, as in OpenACC, and
   programs rely on it. policy/prepare/privatise.c cannot, since a reduction
   writes to the original. If each iteration assigns T first, and nothing reads
   it later, no program without a race can tell. */
#include "plugin/openacc/openacc.h"

namespace openacc {

/* Of a composite construct, only the innermost part has a header. */
static bool is_shared_loop(tree node) {
  return (TREE_CODE(node) == OMP_FOR || TREE_CODE(node) == OMP_DISTRIBUTE ||
          TREE_CODE(node) == OMP_LOOP) &&
         OMP_FOR_INIT(node);
}

/* The scalars that constructs inside LOOP reduce, and that it does not name. */
static trees reduced_in(tree loop) {
  trees found;
  descend(&OMP_FOR_BODY(loop), [&](tree *node) {
    if (TREE_CODE(*node) != OMP_PARALLEL && !is_openmp_loop(*node))
      return true;
    for (tree clause = OMP_CLAUSES(*node); clause;
         clause = OMP_CLAUSE_CHAIN(clause))
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION &&
          VAR_P(OMP_CLAUSE_DECL(clause)) &&
          !has(found, OMP_CLAUSE_DECL(clause)))
        found.push_back(OMP_CLAUSE_DECL(clause));
    return true;
  });
  auto is_named = [loop](tree variable) {
    for (int code = OMP_CLAUSE_PRIVATE; code <= OMP_CLAUSE_REDUCTION; code++)
      if (clause_for(OMP_CLAUSES(loop), (omp_clause_code)code, variable))
        return true;
    return clause_for(OMP_CLAUSES(loop), OMP_CLAUSE_LINEAR, variable) != NULL;
  };
  found.erase(std::remove_if(found.begin(), found.end(), is_named),
              found.end());
  return found;
}

static bool is_temporary(const flow &scalars, tree loop, tree variable) {
  return has(scalars.scalars_in(loop), variable) &&
         !(scalars.uses_in(loop, variable) & IS_ATOMIC) &&
         !scalars.is_private_around(loop, variable) &&
         !scalars.is_visible_elsewhere(loop, variable) &&
         !scalars.is_exposed(loop, variable) &&
         !scalars.is_read_after(loop, variable, NULL_TREE);
}

void privatise_sums(tree function) {
  trees loops;
  descend(&DECL_SAVED_TREE(function), [&loops](tree *region) {
    if (TREE_CODE(*region) != OMP_TARGET)
      return true;
    descend(&OMP_BODY(*region), [&loops](tree *node) {
      if (is_shared_loop(*node) && !reduced_in(*node).empty())
        loops.push_back(*node);
      return !is_shared_loop(*node);
    });
    return false;
  });
  if (loops.empty())
    return;
  flow scalars(function);
  for (tree loop : loops)
    for (tree variable : reduced_in(loop))
      if (is_temporary(scalars, loop, variable)) {
        input_location = EXPR_LOC_OR_LOC(loop, input_location);
        add_variable_clause(&OMP_FOR_CLAUSES(loop), OMP_CLAUSE_PRIVATE,
                            variable);
        remark(input_location, "optimized",
               quoted_name(variable) +
                   " is shared, but is written before it is read, as if it "
                   "were private; each iteration gets its own");
      }
}

} // namespace openacc
