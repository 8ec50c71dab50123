/* The OpenMP half of the plugin. Before GCC lowers a function, each construct
   that may run on the device becomes

     if (heddle_on_device()) TWIN else ORIGINAL

   and the twin is rewritten in terms of include/markers.h. GCC then lowers and
   outlines both, so data sharing stays its job. The export follows the first
   arm, and the host's object keeps the second. */
#ifndef HEDDLE_TWIN_H
#define HEDDLE_TWIN_H

#include "plugin/build.h"

#include "markers.h"
#include "plugin/emit/emit.h"

/* Attributes that carry our findings through GCC's passes. */
#define TAG_TWIN "heddle twin"     /* in a twin's scope; on its functions */
#define TAG_REGION "heddle region" /* on a region's function: its map kinds */
/* On a function: a do concurrent in it shares an array that a callee writes. */
#define TAG_SHARES_ARRAY "heddle shares array"

/* twin.cc. Before omplower. Returns whether the function has device code. */
bool make_twins();

/* finish.cc. After omplower, on a function that has device code. */
void finish_twins();

/* static-objects.cc. The first is for a C++ function before it is genericized.
   The second needs a CFG. */
void mark_static_initializers(tree function);
std::vector<emit_initializer> find_static_initializers();

/* cancellation.cc */
/* Whether a cancel directive in CONSTRUCT can end it. */
bool is_cancellable(gimple *construct);
/* Both are for a twin's constructs. */
void prepare_cancellable_parallel(gimple *parallel);
void start_cancellable_worksharing(gimple_stmt_iterator *place);

/* dead-variables.cc. For a host function, before its constructs are twinned. */
void unmap_dead_variables(gimple_seq body);

/* copy.cc. A deep copy for the current function, with variables and labels of
   its own. */
struct substitution {
  tree from;
  tree to;
};
gimple_seq copy_code(gimple_seq code,
                     std::initializer_list<substitution> substitutions = {});

/* loops.cc */
/* The next part of a composite construct, and the parallel on the way to it. */
struct inner_part {
  gimple_stmt_iterator place;
  gimple *parallel;
};
inner_part find_inner_part(gomp_for *outer);
/* Gives LOOP the one header for (INDEX = 0; INDEX < COUNT; INDEX++). */
void make_counted(gomp_for *loop, tree index, tree count);
bool markers_can_express(gomp_for *outermost);
/* PARALLEL is the innermost one around it, if any. */
void mark_composite_loop(gimple_stmt_iterator *outermost, gimple *parallel);
void keep_to_one_lane(gomp_for *simd);
bool is_loop_shell(const gimple *statement);
void remove_loop_shell(gbind *lowered_loop);

/* schedules.cc. For a worksharing loop that GCC will expand. */
void fit_schedule(gimple_stmt_iterator *loop);

/* reductions.cc */
void mark_reductions(tree clauses, heddle_level level);
void finish_merge(gimple_stmt_iterator *scope);
void unlock_merges(gimple_stmt_iterator *lock);

/* combiners.cc */
extern const ggc_root_tab combiner_roots[];
tree combine_values(tree_code operation, tree left, tree right);
tree builtin_combiner(tree_code operation, tree type);
/* One that does not touch an element if it is to merge IDENTITY into it. */
tree sparse_combiner(tree_code operation, tree identity);
/* Null if the merge of CLAUSE needs more than its two elements. */
tree user_combiner(tree clause, tree type, tree out, tree in);

/* atomics.cc */
void use_native_atomic(gimple_stmt_iterator *load);

/* Those of a launch, which is a call of GOMP_target_ext. */
enum {
  REGION_ARGUMENT = 1,
  KINDS_ARGUMENT = 5,
  FLAGS_ARGUMENT = 6,
  DEPEND_ARGUMENT = 7
};

inline void add_launch_flag(gcall *launch, unsigned flag) {
  tree flags = gimple_call_arg(launch, FLAGS_ARGUMENT);
  gimple_call_set_arg(
      launch, FLAGS_ARGUMENT,
      build_int_cstu(TREE_TYPE(flags), tree_to_uhwi(flags) | flag));
}

/* dependences.cc */
void flag_lost_dependences(gcall *launch);

/* trampolines.cc. For the functions in the unit's host table. */
void bypass_trampolines(const emit_result &unit);

/* map-names.cc */
void name_maps(gcall *launch);

/* run-ahead.cc. For a function that GCC has all but finished optimising. */
void let_host_run_ahead();

/* host-checks.cc, for -fheddle-check. Both come after the export. The second is
   for a function that is not yet in SSA form. */
void mark_checked_functions();
void check_host_code();

/* export.cc */
#define LAUNCHER "heddle_target"
bool has_launches(); /* in the unit; known once it has been exported */
void export_device_code(const char *flags);
void suppress_stock_offloading();

#endif
