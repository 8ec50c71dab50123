/* Repairs to the clauses of target constructs, where GCC's own would crash it,
   lose a result or leave the device with an address of the host's. */
#ifndef HEDDLE_MAPS_H
#define HEDDLE_MAPS_H

#include "plugin/build.h"

#include <gomp-constants.h>

inline bool is_map(tree clause, gomp_map_kind kind) {
  return clause && OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP &&
         OMP_CLAUSE_MAP_KIND(clause) == kind;
}

/* alloc, to, from or tofrom, with or without always. */
inline bool is_plain_map(tree clause) {
  return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP &&
         (OMP_CLAUSE_MAP_KIND(clause) & ~GOMP_MAP_ALWAYS_TOFROM) == 0;
}

inline tree new_map(gomp_map_kind kind, tree object, tree size) {
  tree map = build_omp_clause(input_location, OMP_CLAUSE_MAP);
  OMP_CLAUSE_SET_MAP_KIND(map, kind);
  OMP_CLAUSE_DECL(map) = object;
  OMP_CLAUSE_SIZE(map) = size;
  return map;
}

inline void append_clause(tree *clauses, tree clause) {
  while (*clauses)
    clauses = &OMP_CLAUSE_CHAIN(*clauses);
  OMP_CLAUSE_CHAIN(clause) = NULL_TREE;
  *clauses = clause;
}

/* Takes out the clauses that TEST accepts, and returns them. */
template <typename Test>
std::vector<tree> remove_clauses(tree *clauses, Test test) {
  std::vector<tree> removed;
  while (*clauses)
    if (test(*clauses)) {
      removed.push_back(*clauses);
      *clauses = OMP_CLAUSE_CHAIN(*clauses);
    } else {
      clauses = &OMP_CLAUSE_CHAIN(*clauses);
    }
  return removed;
}

/* Shows VISITOR the place of each node under ROOT. */
template <typename Visitor> void each_node(tree *root, Visitor visitor) {
  walk_tree(
      root,
      [](tree *node, int *, void *data) {
        (*static_cast<Visitor *>(data))(node);
        return NULL_TREE;
      },
      &visitor, NULL);
}

inline void start_region_with(gimple *region, gimple_seq code) {
  gbind *body = gimple_seq_first_stmt_as_a_bind(gimple_omp_body(region));
  annotate_all_with_location(code, input_location);
  gimple_seq_add_seq(&code, gimple_bind_body(body));
  gimple_bind_set_body(body, code);
}

/* clauses.cc */
/* MAPS have constant sizes, and their objects may lie within others. */
void append_implicit_maps(tree *clauses, std::vector<tree> maps);
/* For a target construct of any kind, which may move into a scope at PLACE. */
void repair_maps(gimple_stmt_iterator *place);

/* attachments.cc. Repairs C and C++ regions as GCC gimplifies them. */
void watch_regions();

/* parts.cc. The first acts as GCC gimplifies regions, in any language. */
void watch_parts();
void put_parts_last(tree *clauses);

/* constants.cc */
void spare_constants(gimple *construct);

/* allocatables.cc. BEFORE runs on the host, in a scope that is open. */
void privatize_allocatables(gimple_seq *before, gimple *region);

/* references.cc. The last two go round omplower. */
void note_references(gimple_seq *before, gimple *region);
void relabel_references();
void finish_references();

/* selectors.cc. BEFORE is as above. */
void watch_disguised_names();
void map_selectors(gimple_seq *before, tree *clauses);

/* thread-limit.cc. BEFORE is as above. */
void impose_thread_limit(gimple_seq *before, gimple *region);

#endif
