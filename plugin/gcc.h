/* GCC's headers, in the order that they need, and the differences between its
   versions. Every file of the plugin but the loader includes this first. */
#ifndef HEDDLE_GCC_H
#define HEDDLE_GCC_H

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include <gcc-plugin.h>

#include <bversion.h>

#include <backend.h>
#include <target.h>
#include <tree.h>

#include <gimple.h>
#include <memmodel.h>
#include <tree-pass.h>

#include <ssa.h>

#include <attribs.h>
#include <builtins.h>
#include <calls.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <cgraph.h>
#include <context.h>
#include <diagnostic.h>
#include <except.h>
#include <fold-const.h>
#include <gimple-iterator.h>
#include <gimplify.h>
#include <gomp-constants.h>
#include <internal-fn.h>
#include <langhooks-def.h>
#include <langhooks.h>
#include <omp-general.h>
#include <omp-low.h>
#include <omp-offload.h>
#include <opts.h>
#include <output.h>
#include <stor-layout.h>
#include <toplev.h>
#include <tree-cfg.h>
#include <tree-cfgcleanup.h>
#include <tree-dfa.h>
#include <tree-eh.h>
#include <tree-inline.h>
#include <tree-into-ssa.h>
#include <tree-iterator.h>
#include <tree-pretty-print.h>
#include <tree-ssa.h>
#include <varasm.h>

#include <gimple-fold.h>
#include <gimple-pretty-print.h>
#include <gimple-walk.h>
#include <gimplify-me.h>

/* An entry of a ggc_root_tab, for COUNT trees at ADDRESS. */
#define TREE_ROOTS(ADDRESS, COUNT)                                             \
  {ADDRESS, COUNT, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node}

#define GCC_MAJOR (BUILDING_GCC_VERSION / 1000)

/* Of an array type whose size is constant. */
inline unsigned HOST_WIDE_INT array_length(tree type) {
#if GCC_MAJOR >= 15
  return tree_to_uhwi(array_type_nelts_minus_one(type)) + 1;
#else
  return tree_to_uhwi(array_type_nelts(type)) + 1;
#endif
}

/* The bytes that NODE, in a CONSTRUCTOR, gives to a run of elements, if any. */
inline std::string raw_data([[maybe_unused]] tree node) {
#if GCC_MAJOR >= 15
  if (TREE_CODE(node) == RAW_DATA_CST)
    return {RAW_DATA_POINTER(node), (size_t)RAW_DATA_LENGTH(node)};
#endif
  return {};
}

/* What the assume attribute and directive become. */
inline bool is_assumption([[maybe_unused]] internal_fn function) {
#if GCC_MAJOR >= 13
  return function == IFN_ASSUME;
#else
  return false;
#endif
}

inline bool is_signaling_test([[maybe_unused]] combined_fn function) {
#if GCC_MAJOR >= 13
  return function == CFN_BUILT_IN_ISSIGNALING;
#else
  return false;
#endif
}

/* GCC 12 refuses device code with a variable of a class that has static
   members, such as std::span. OpenMP 5.0 and GCC 13 dropped that rule. */
inline void allow_static_members() {
#if GCC_MAJOR == 12
  lang_hooks.types.omp_mappable_type = [](tree type) {
    return type != error_mark_node && COMPLETE_TYPE_P(type);
  };
#endif
}

/* Our layouts serve every GCC, so the one that can map components must not. */
inline void disable_deep_mapping() {
#if GCC_MAJOR >= 15
  lang_hooks.decls.omp_deep_mapping_p = lhd_omp_deep_mapping_p;
  lang_hooks.decls.omp_deep_mapping_cnt = lhd_omp_deep_mapping_cnt;
  lang_hooks.decls.omp_deep_mapping = lhd_omp_deep_mapping;
#endif
}

/* A front end's map KIND, less a 'present' that has no 'always'. The gimplifier
   would keep that alone, and lose the copy back. */
inline gomp_map_kind without_present(gomp_map_kind kind) {
#if GCC_MAJOR >= 14
  if (kind == GOMP_MAP_PRESENT_ALLOC || kind == GOMP_MAP_PRESENT_TO)
    return GOMP_MAP_ALLOC;
  if (kind == GOMP_MAP_PRESENT_FROM || kind == GOMP_MAP_PRESENT_TOFROM)
    return GOMP_MAP_FROM;
#endif
  return kind;
}

/* The variants of NODE, if it is a metadirective. Only in C++ does walk_tree
   find them. */
inline std::vector<tree *> hidden_directives([[maybe_unused]] tree node) {
  std::vector<tree *> places;
#if GCC_MAJOR >= 15
  if (node && TREE_CODE(node) == OMP_METADIRECTIVE && !lang_GNU_CXX())
    for (tree variant = OMP_METADIRECTIVE_VARIANTS(node); variant;
         variant = TREE_CHAIN(variant))
      places.push_back(&OMP_METADIRECTIVE_VARIANT_DIRECTIVE(variant));
#endif
  return places;
}

inline bool has_iterators([[maybe_unused]] tree clause) {
#if GCC_MAJOR >= 16
  return OMP_CLAUSE_HAS_ITERATORS(clause);
#else
  return false;
#endif
}

/* Whether gfortran has added CLAUSE for a descriptor on the way to an item. */
inline bool is_intermediate_map([[maybe_unused]] tree clause) {
#if GCC_MAJOR >= 16
  return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP &&
         OMP_CLAUSE_MAP_GIMPLE_ONLY(clause);
#else
  return false;
#endif
}

/* The builtins that gfortran calls for routines that ask about devices. */
inline std::vector<tree> device_query_builtins() {
  return {
#if GCC_MAJOR >= 15
      builtin_decl_explicit(BUILT_IN_OMP_IS_INITIAL_DEVICE),
#endif
#if GCC_MAJOR >= 16
      builtin_decl_explicit(BUILT_IN_OMP_GET_INITIAL_DEVICE),
      builtin_decl_explicit(BUILT_IN_OMP_GET_NUM_DEVICES),
#endif
  };
}

/* Whether the unit requires unified_shared_memory or self_maps. */
inline bool requires_shared_memory() {
#if GCC_MAJOR >= 15
  if (omp_requires_mask & OMP_REQUIRES_SELF_MAPS)
    return true;
#endif
  return omp_requires_mask & OMP_REQUIRES_UNIFIED_SHARED_MEMORY;
}

/* Whether CALL is the wrapper of the call in a dispatch construct. */
inline bool is_dispatch([[maybe_unused]] tree call) {
#if GCC_MAJOR >= 15
  return !CALL_EXPR_FN(call) && CALL_EXPR_IFN(call) == IFN_GOMP_DISPATCH;
#else
  return false;
#endif
}

inline bool has_device_set(tree selector) {
#if GCC_MAJOR >= 14
  return omp_get_context_selector_list(selector, OMP_TRAIT_SET_DEVICE);
#else
  return omp_get_context_selector(selector, "device", NULL);
#endif
}

/* The list of the kinds that a context SELECTOR asks of the device. */
inline tree device_kinds(tree selector) {
#if GCC_MAJOR >= 14
  tree kind = omp_get_context_selector(selector, OMP_TRAIT_SET_DEVICE,
                                       OMP_TRAIT_DEVICE_KIND);
  return kind ? OMP_TS_PROPERTIES(kind) : NULL_TREE;
#else
  tree kind = omp_get_context_selector(selector, "device", "kind");
  return kind ? TREE_VALUE(kind) : NULL_TREE;
#endif
}

/* Where one of those has its name, if that is an identifier. */
inline tree *kind_name_place(tree kind) {
  return GCC_MAJOR >= 14 ? &TREE_VALUE(kind) : &TREE_PURPOSE(kind);
}

#endif
