/* Repairs a construct's clauses once they are GIMPLE. */
#include "plugin/maps/maps.h"

/* An implicit map makes do with what is already there of its object. So these
   come after the others, and the larger before the smaller. */
void append_implicit_maps(tree *clauses, std::vector<tree> maps) {
  std::sort(maps.begin(), maps.end(), [](tree left, tree right) {
    return tree_int_cst_lt(OMP_CLAUSE_SIZE(right), OMP_CLAUSE_SIZE(left));
  });
  for (tree map : maps) {
    OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(map) = 1;
    append_clause(clauses, map);
  }
}

static unsigned count_pointer_maps(tree clauses, tree pointer) {
  unsigned count = 0;
  for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
    count += is_map(clause, GOMP_MAP_FIRSTPRIVATE_POINTER) &&
             OMP_CLAUSE_DECL(clause) == pointer;
  return count;
}

/* A pointer may lead into an object that the region itself maps. The libgomp
   plugin can follow it there only if its clause comes later. */
static void put_empty_sections_last(tree *clauses) {
  bool is_its_pointer = false;
  tree all = *clauses;
  std::vector<tree> sections = remove_clauses(clauses, [&](tree clause) {
    tree next = OMP_CLAUSE_CHAIN(clause);
    return std::exchange(is_its_pointer, false) ||
           (is_its_pointer =
                is_map(clause, GOMP_MAP_ALLOC) &&
                integer_zerop(OMP_CLAUSE_SIZE(clause)) &&
                is_map(next, GOMP_MAP_FIRSTPRIVATE_POINTER) &&
                count_pointer_maps(all, OMP_CLAUSE_DECL(next)) == 1);
  });
  for (tree clause : sections)
    append_clause(clauses, clause);
}

/* A variable stands for a member that an inner construct privatises. GCC makes
   it firstprivate to the region, so that a reduction's result is lost. */
static void map_members(tree *clauses) {
  std::vector<tree> maps = remove_clauses(clauses, [](tree clause) {
    return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE &&
           OMP_CLAUSE_FIRSTPRIVATE_IMPLICIT(clause) &&
           omp_member_access_dummy_var(OMP_CLAUSE_DECL(clause)) &&
           !POINTER_TYPE_P(TREE_TYPE(OMP_CLAUSE_DECL(clause)));
  });
  for (tree &clause : maps)
    clause = new_map(GOMP_MAP_TOFROM, OMP_CLAUSE_DECL(clause),
                     DECL_SIZE_UNIT(OMP_CLAUSE_DECL(clause)));
  append_implicit_maps(clauses, maps);
}

static void repair_region(gimple_seq *before, gimple *region) {
  tree *clauses = gimple_omp_target_clauses_ptr(region);
  privatize_allocatables(before, region);
  note_references(before, region);
  impose_thread_limit(before, region);
  map_members(clauses);
  map_selectors(before, clauses);
  put_parts_last(clauses);
  put_empty_sections_last(clauses);
}

void repair_maps(gimple_stmt_iterator *place) {
  gimple *construct = gsi_stmt(*place);
  input_location = gimple_location(construct);
  spare_constants(construct);
  /* If a clause names a member, GCC 12 leaves one for "this", and crashes. */
  if (gimple_omp_target_kind(construct) == GF_OMP_TARGET_KIND_DATA)
    remove_clauses(gimple_omp_target_clauses_ptr(construct), [](tree clause) {
      return is_map(clause, GOMP_MAP_FIRSTPRIVATE_POINTER);
    });
  if (gimple_omp_target_kind(construct) != GF_OMP_TARGET_KIND_REGION)
    return;
  gimple_seq before = NULL;
  open_scope();
  repair_region(&before, construct);
  gimple_seq_add_stmt(&before, detach(place));
  gsi_set_stmt(place, close_scope(before));
}
