/* OpenACC and Fortran's do concurrent, as OpenMP. Just before GCC gimplifies a
   function, its trees are rewritten, so that all later steps see only OpenMP:

     #pragma acc parallel loop gang copy(a[:n]) async(q)
       #pragma acc loop vector

     #pragma omp target teams distribute map(a[:n]) device(WORD FOR q)
       #pragma omp parallel for

   First, all loops that might run in parallel are raised to OACC_LOOP, and each
   'kernels' is split into regions. Then the function's scalars are analysed.
   Last, the constructs are converted. */
#ifndef HEDDLE_OPENACC_H
#define HEDDLE_OPENACC_H

#include "plugin/maps/maps.h"

#include "directives.h"
#include "markers.h"
#include "plugin/emit/emit.h"

namespace openacc {

using trees = std::vector<tree>;

/* translate.cc */

/* STDPAR says that do concurrent is to be offloaded. */
void watch_functions(bool stdpar, bool remarks, bool checks);
void warn_of_host_loops();
/* Whether a region at LOCATION was not written in OpenMP. */
bool is_translated(location_t location);
void note_translation(location_t location);
void remark(location_t location, const char *kind, const std::string &text);

/* What a loop or a region was in the source. */
enum origin {
  DIRECTIVE,
  PLAIN_LOOP,
  CONCURRENT,
  WRAPPER,    /* a loop of one iteration, around a part of a 'kernels' */
  EARLY_PART, /* These two are regions, of a 'kernels' that has several. */
  LAST_PART
};
origin origin_of(tree node);
void set_origin(tree node, origin kind);

/* In the order of nesting. */
enum level { NO_LEVEL, GANG, WORKER, VECTOR, SEQ };
/* That of its 'routine' directive. */
level level_of_routine(tree function);

/* trees.cc */

/* Shows VISITOR each node. It returns whether to look inside that one. */
template <typename Visitor> void descend(tree *root, Visitor visitor) {
  std::set<tree> saved; /* These are shared, and may nest. */
  auto once = [&](tree *node) {
    return visitor(node) && !TYPE_P(*node) &&
           (TREE_CODE(*node) != SAVE_EXPR || saved.insert(*node).second);
  };
  walk_tree(
      root,
      [](tree *node, int *goes_on, void *data) {
        *goes_on = (*static_cast<decltype(once) *>(data))(node);
        return NULL_TREE;
      },
      &once, NULL);
}

template <typename Test> bool contains(tree code, Test test) {
  bool found = false;
  descend(&code, [&](tree *node) { return !(found = found || test(*node)); });
  return found;
}

inline bool has(const trees &list, tree node) {
  return std::find(list.begin(), list.end(), node) != list.end();
}

inline bool is_loop(tree node) { return TREE_CODE(node) == OACC_LOOP; }

inline bool is_compute(tree node) {
  return TREE_CODE(node) == OACC_PARALLEL || TREE_CODE(node) == OACC_KERNELS ||
         TREE_CODE(node) == OACC_SERIAL;
}

inline bool is_openmp_loop(tree node) {
  return TREE_CODE(node) == OMP_SIMD || TREE_CODE(node) == OMP_LOOP;
}

inline bool is_atomic(tree node) {
  return IN_RANGE(TREE_CODE(node), OMP_ATOMIC, OMP_ATOMIC_CAPTURE_NEW);
}

inline bool has_loop(tree code) { return contains(code, is_loop); }

inline bool is_temporary(tree node) {
  return VAR_P(node) && DECL_ARTIFICIAL(node) && !DECL_LANG_SPECIFIC(node);
}

/* Whether a 'declare' names it. */
inline bool is_on_device(tree variable) {
  return is_global_var(variable) &&
         (has_tag(variable, "omp declare target") ||
          has_tag(variable, "omp declare target link"));
}

bool mentions(tree code, tree variable);
bool assigns(tree code, tree variable);
/* What NODE assigns, or lets a callee assign. */
trees results_of(tree node);
tree target_of(tree pointer);
int count_jumps(tree code, tree label);
/* Whether it only computes a value, or does not return. */
bool is_harmless_call(tree call);
/* Of a LOOP_EXPR that gfortran has made of a DO. Else null. */
tree index_of_do(tree loop);
/* Like 'has', for expressions. */
bool is_among(const trees &objects, tree object);
/* The descriptor that OBJECT lies in. Else OBJECT. */
tree whole_of(tree object);
bool is_descriptor_field(tree object, const char *name);
bool can_jump_out(tree code);
bool calls(tree node, built_in_function which);
/* Without the nodes that only say that it is a statement. */
tree essence(tree statement);
/* Of a list, without those that do nothing. */
trees statements_in(tree code);
tree sequence(const trees &statements);
/* BODY in a scope that declares the VARIABLES. */
tree scope(const trees &variables, tree body);
tree new_variable(tree type, const char *name = NULL);
tree assignment(tree variable, tree value);
tree conditional(tree condition, tree if_true, tree if_false = NULL_TREE);
tree is_on_device_now(); /* a condition */
tree new_construct(tree_code code, location_t location, tree clauses,
                   tree body);
tree add_variable_clause(tree *clauses, omp_clause_code code, tree variable);
/* The clause of that CODE on VARIABLE, or null. */
tree clause_for(tree clauses, omp_clause_code code, tree variable);
bool privatises(tree clauses, tree variable);
/* The variables that it shares with the host. */
trees shared_by(tree region);
trees indices_of(tree loop);
/* With variables and labels of its own. Null if their types forbid that. */
tree copy_of(tree code);
void substitute(tree *code, tree variable, tree copy);
/* The variable that NODE is, or refers to, if that is a scalar. Else null. */
tree scalar_named(tree node);
/* The reverse. */
tree value_of(tree scalar);
std::string quoted_name(tree object);

/* flow.cc. What a function does with its scalars. */

enum use {
  READS = 1,
  ASSIGNS = 2,
  MAY_ASSIGN = 4,
  IS_ATOMIC = 8,
  ESCAPES = 16
};

class flow {
public:
  explicit flow(tree function);

  /* Those from outside CONSTRUCT, in the order that its body meets them. */
  trees scalars_in(tree construct) const;
  /* A mask of use. EXCEPT lists constructs to leave out. */
  unsigned uses_in(tree construct, tree scalar, const trees &except = {}) const;
  /* Whether the body may read it before it assigns it. */
  bool is_exposed(tree construct, tree scalar) const;
  bool is_always_assigned(tree construct, tree scalar) const;
  /* Whether later code may read it, up to the end of LIMIT unless that is null.
   */
  bool is_read_after(tree construct, tree scalar, tree limit) const;
  bool is_mentioned_after(tree construct, tree variable) const;
  /* Whether code that we do not see may use it. */
  bool is_visible_elsewhere(tree construct, tree variable) const;
  bool is_private_around(tree construct, tree variable) const;
  bool has_escaped(tree variable) const { return escaped.count(variable); }
  /* Whether the function itself makes a pointer lead to it. */
  bool is_target(tree variable) const { return targets.count(variable); }
  /* Whether a region with 'async' assigns it, so the host's may be stale. */
  bool is_queued(tree scalar) const { return queued.count(scalar); }
  bool may_be_present(tree construct, tree scalar) const;

private:
  struct point {
    tree variable; /* may be null */
    int owner;     /* the point where its scope starts, or -1 */
    unsigned uses;
    bool falls_through;
    std::vector<int> jumps;
  };
  struct extent {
    int start, body, body_end, end;
  };
  std::vector<point> points;
  std::map<tree, extent> extents;
  std::set<tree> escaped, targets, queued;
  std::set<tree> lent; /* to a callee or a data clause */
  friend class flow_builder;

  int owner_in(tree construct, tree variable) const;
  template <typename Goal>
  bool reaches(int from, int stop, int avoid, tree scalar, int owner,
               Goal is_goal) const;
};

/* Whether the callee may change what argument INDEX of CALL points to. */
bool may_write_through(tree call, int index);

/* accumulations.cc */
/* The operator by which all of CODE's uses of SCALAR accumulate into it. Else
   ERROR_MARK. */
tree_code accumulation_in(tree code, tree scalar);
/* Makes the updates of ARRAY atomic. Returns false, and does not, if CODE has
   any other use for it. */
bool make_updates_atomic(tree *code, tree array);

/* subscripts.cc. CONTEXT holds LOOP, and the assignments of its temporaries. */
struct dependence {
  std::string why; /* empty if there is none */
  /* It needs arrays to overlap, or rows to run into each other. A launch can
     check that they do not. */
  bool is_unlikely;
};
/* Between two iterations that may touch the same memory. */
dependence find_dependence(tree loop, tree context);
/* Whether READER may read what LOOP writes. If it is PER_ITERATION, only other
   iterations count. */
bool reads_result_of(tree reader, tree loop, tree context, bool per_iteration);
/* The arrays and structures that iterations both write and read, at places that
   do not depend on the iteration. */
struct scratch {
  tree variable;
  bool
      is_certain; /* Otherwise a callee may choose a part for each iteration. */
};
std::vector<scratch> scratch_of(tree loop);
/* The INDICES, with those that stride furthest through memory first. */
trees outermost_first(const trees &indices, tree body);

/* raise.cc */
/* Makes it an OACC_LOOP over the ranges. Each step is a constant. */
struct range {
  tree index, first;
  tree_code comparison;
  tree last, step;
};
tree new_loop(const std::vector<range> &ranges, tree body, location_t location,
              origin kind);
void raise_plain_loops(tree *code);
/* The reverse, for any OACC_LOOP. Private variables that cannot be declared
   afresh go to OUTER_CLAUSES. */
tree lower_to_plain_loop(tree loop, tree *outer_clauses);

/* concurrent.cc. SCOPE is a BIND_EXPR. */
bool is_do_concurrent(tree scope);
location_t location_of_concurrent(tree scope);
/* If OFFLOADS, the loop becomes a region. */
void raise_concurrent(tree *scope, bool offloads);
bool is_pure_procedure(tree function);

/* intrinsics.cc */
void simplify_intrinsics(tree *code);

/* kernels.cc */
void split_kernels(tree *construct);
/* Whether every team may run the code around the one nest in REGION. */
bool is_one_nest(tree region);

/* parts.cc */
/* Makes the scope of a STATEMENT fit to stay on the host, if that helps. */
bool take_apart(tree statement);
/* The condition under which the host cannot run that PART of a 'kernels'. */
tree needs_device(const flow &scalars, tree part);

/* pragmas.cc. These are callbacks of GCC's, for C and C++. */
void watch_pragmas(void *, void *);
void declare_pragmas_routines(void *, void *);

/* defaults.cc. Checks 'default(none)', and passes on a data construct's. */
void apply_defaults(tree *code);

/* data.cc */

/* What the data constructs around a place say of their variables. */
struct visible_data {
  trees variables; /* scalars */
  trees arrays, device_pointers;
  std::map<tree, trees> uncreated; /* the clauses that 'no_create' has */
};
void note_visible(visible_data *visible, tree clauses);
/* Returns those for a construct of OpenMP's, of that CODE, that say what is
   mapped, where and when. The old list does not survive. */
tree convert_clauses(tree clauses, tree_code code, int flags);
void convert_data_construct(tree *construct, int flags = 0);
void map_scalar(tree *clauses, gomp_map_kind kind, tree scalar);
/* The clause for POINTER[:0]. */
tree empty_section_of(tree pointer);
/* On a region, it turns the device's address that comes back in POINTER into
   the host's. */
tree detachment_of(tree pointer);
tree wait_for(tree queue, tree async, location_t location);
/* Returns whether CLAUSE is an attach or a detach, which it makes slots of. */
bool take_attachment(construct *work, tree clause);

/* declare.cc */
/* Makes it a data construct around the rest of its scope. */
void expand_declares(tree *code);
/* For a data construct that a return may leave. */
void convert_declare(tree *construct);
void follow_allocations(tree *code, bool has_openmp);

/* loops.cc */

/* What the loops in some code may still be shared among. */
struct surroundings {
  const flow *scalars;
  tree region;     /* null in a routine, and in OpenMP's regions */
  unsigned levels; /* a mask of heddle_level */
  level outer;     /* the innermost that a clause has named */
  bool is_outermost;
  bool is_in_teams;      /* with no other construct between */
  bool stands_for_gangs; /* the one team's threads do */
  bool has_no_workers, has_no_vectors, keeps_chunks;
  trees mapped;                         /* scalars that outlast the region */
  trees indices;                        /* of Fortran's plain loops */
  trees gang_privates;                  /* aggregates */
  std::map<tree, tree_code> reductions; /* of the constructs around */
  tree *outer_clauses;                  /* may be null */
};

/* The scalars that a loop assigns, and that none of its clauses names. */
struct sharing {
  trees privates, last_privates, shared;
  trees copied_in; /* private ones that an iteration may read first */
  std::vector<std::pair<tree, tree_code>> reductions;
};
/* CONSTRUCT is a loop or the region. */
bool is_live_after(const surroundings &around, tree construct, tree scalar);
sharing share_scalars(const surroundings &around, tree loop);
/* Gives each loop in CODE that is 'auto' either 'independent' or 'seq'. */
void settle_loops(const surroundings &around, tree code);
bool is_sequential(tree loop);
/* The outermost level that a loop or a call in CODE names. */
level outermost_level_in(tree code);
bool takes_gangs(tree loop);
void convert_loops(const surroundings &around, tree *code);

/* scratch.cc. For a do concurrent. Returns a variable that keeps it in order,
   or null. */
tree privatise_scratch(const surroundings &around, tree loop);

/* pointers.cc */
/* Lets data constructs map the descriptors that regions in CODE assign. */
void keep_assigned_pointers(tree code);
/* Those that the region may assign, and later code may read. */
trees lasting_pointers(const surroundings &around);
struct hand_over {
  tree variable;           /* for the caller to declare */
  tree on_device, on_host; /* to end the region, and to follow it */
};
/* Adds to the region's CLAUSES. */
hand_over hand_over_pointer(tree pointer, bool is_translated, tree *clauses);
/* The host's test of it. */
tree is_present(tree object);

/* allocations.cc */
/* Takes the reallocation out of an assignment, and returns it as the host's
   code. Null if it has none, or the host cannot do it. */
tree hoist_reallocation(tree statement);
/* Makes an array keep its storage when it gets a library function's result. */
void keep_storage(tree *code);
/* The device can keep only the allocations of the arrays that are KEPT. */
void refuse_allocations(tree region, const trees &kept);

/* temporaries.cc. For the function's regions that were written in OpenMP. */
void privatise_sums(tree function);

/* regions.cc */
void convert_region(const flow &scalars, const visible_data &visible,
                    tree *construct);

} // namespace openacc

#endif
