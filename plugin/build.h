/* Building and searching GIMPLE that has no CFG yet. */
#ifndef HEDDLE_BUILD_H
#define HEDDLE_BUILD_H

#include "plugin/gcc.h"

/* The functions that we call, with their result and parameter types: v void,
   p pointer, i and u 32-bit, l and q 64-bit integers, f float, d double. */
#define MARKERS(X)                                                             \
  X(ON_DEVICE, "heddle_on_device", "i")                                        \
  X(TEAMS_BEGIN, "heddle_teams_begin", "vuuu")                                 \
  X(TEAMS_NEXT, "heddle_teams_next", "i")                                      \
  X(LOOP_DECLARE, "heddle_loop_declare", "puuuququ")                           \
  X(LOOP_COUNT, "heddle_loop_count", "vpuq")                                   \
  X(LOOP_CONCURRENT, "heddle_loop_concurrent", "vp")                           \
  X(LOOP_BEGIN, "heddle_loop_begin", "vp")                                     \
  X(LOOP_NEXT, "heddle_loop_next", "ip")                                       \
  X(LOOP_INDEX, "heddle_loop_index", "qpu")                                    \
  X(LOOP_END, "heddle_loop_end", "ip")                                         \
  X(RAN_LAST, "heddle_ran_last", "iu")                                         \
  X(REDUCE, "heddle_reduce", "vuppqqpuu")                                      \
  X(MERGE_BEGIN, "heddle_merge_begin", "vu")                                   \
  X(MERGE_END, "heddle_merge_end", "vu")                                       \
  X(UNSUPPORTED, "heddle_unsupported", "vp")                                   \
  X(CANCELLABLE, "heddle_cancellable", "vu")                                   \
  X(STATIC_BEGIN, "heddle_static_begin", "vp")                                 \
  X(STATIC_END, "heddle_static_end", "vp")                                     \
  X(ADD_F32, "heddle_atomic_add_f32", "fpfi")                                  \
  X(ADD_F64, "heddle_atomic_add_f64", "dpdi")                                  \
  X(MIN_I32, "heddle_atomic_min_i32", "ipii")                                  \
  X(MIN_U32, "heddle_atomic_min_u32", "upui")                                  \
  X(MIN_I64, "heddle_atomic_min_i64", "lpli")                                  \
  X(MIN_U64, "heddle_atomic_min_u64", "qpqi")                                  \
  X(MAX_I32, "heddle_atomic_max_i32", "ipii")                                  \
  X(MAX_U32, "heddle_atomic_max_u32", "upui")                                  \
  X(MAX_I64, "heddle_atomic_max_i64", "lpli")                                  \
  X(MAX_U64, "heddle_atomic_max_u64", "qpqi")

enum marker {
#define X(ID, NAME, SIGNATURE) MARKER_##ID,
  MARKERS(X)
#undef X
      MARKER_COUNT
};

extern const ggc_root_tab marker_roots[];
extern bool is_checked; /* -fheddle-check was given */

tree declare_function(const char *name, tree type);
/* A call of a library's function, whose parameters have the ARGUMENTS' types.
 */
tree call_routine(const char *name, tree result, std::vector<tree> arguments);
tree marker_function(marker which);
bool calls_marker(const gimple *statement, marker which);
/* Unlike gimple_call_builtin_p, it allows for GCC's loosely typed arguments. */
bool calls_builtin(const gimple *statement, built_in_function which);
bool is_target_region(const gimple *statement);
/* One with device(ancestor: 1) is for the host, and stays as GCC makes it. */
bool has_ancestor_clause(tree clauses);
bool is_ancestor_region(const gimple *statement);

/* gfortran makes one for each type that a polymorphic object may have. */
bool is_type_table(tree variable);

tree is_nonzero(tree value);
/* omplower makes it a cancellation point. */
gimple *new_barrier();

/* Temporaries made between these two belong to the scope that is returned. */
void open_scope();
gbind *close_scope(gimple_seq body);

/* Each of these appends to CODE, within a scope. GCC's gimplifier would see
   through a privatised variable to the original, so the user's variables are
   touched only by load and store, and expressions hold only their results. */
tree load(gimple_seq *code, tree operand);
void store(gimple_seq *code, tree destination, tree expression);
tree evaluate(gimple_seq *code, tree expression);
/* Converts the arguments. Returns the result, if there is one. */
tree call(gimple_seq *code, marker which, std::initializer_list<tree> values);
/* VARIABLE, or what it refers to if OpenMP privatises it by reference. */
tree object_of(gimple_seq *code, tree variable);
tree new_label();
void place_label(gimple_seq *code, tree label);
void jump(gimple_seq *code, tree label);
void branch(gimple_seq *code, tree flag, tree if_set, tree if_clear);
void jump_if(gimple_seq *code, tree condition, tree label);
/* LEFT OPERATION RIGHT, in the type of LEFT unless it is a comparison. */
tree compute(gimple_seq *code, tree left, tree_code operation, tree right);
/* The conditional operator, with no branch. */
tree choose(gimple_seq *code, tree condition, tree if_true, tree if_false);

/* A call in a scope of its own. */
gbind *lone_call(marker which, std::initializer_list<tree> values);

/* if (heddle_on_device()) DEVICE else HOST, in a scope of its own. */
gbind *on_device(gimple_seq device, gimple_seq host = NULL);

/* Makes it an error for the device to reach PLACE, which is in a twin. */
void refuse(gimple_stmt_iterator *place, const char *construct);

/* Takes a statement out of its sequence, and leaves a no-op there. */
gimple *detach(gimple_stmt_iterator *place);

/* Puts a new clause first, and returns it. */
tree add_clause(tree *clauses, omp_clause_code code);

void tag(tree decl, const char *name, tree value = NULL_TREE);
bool has_tag(const_tree decl, const char *name);
void tag_scope(gbind *scope, const char *name);
bool is_tagged_scope(const gimple *statement, const char *name);

/* Shows VISITOR the place of each node under ROOT. */
template <typename Visitor> void each_node(tree *root, Visitor visitor) {
  walk_tree(
      root,
      [](tree *node, int *, void *data) {
        Visitor &visit_node = *static_cast<Visitor *>(data);
        visit_node(node);
        for (tree *directive : hidden_directives(*node))
          each_node(directive, visit_node);
        return NULL_TREE;
      },
      &visitor, NULL);
}

/* Shows VISITOR each statement. It returns whether to look inside that one. */
template <typename Visitor> void visit(gimple_seq *code, Visitor visitor) {
  walk_stmt_info walk = {};
  walk.info = &visitor;
  walk_gimple_seq_mod(
      code,
      [](gimple_stmt_iterator *place, bool *skip, walk_stmt_info *walk) {
        *skip = !(*static_cast<Visitor *>(walk->info))(place);
        return NULL_TREE;
      },
      NULL, &walk);
}

#endif
