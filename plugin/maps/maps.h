/* Tells the run-time library what a target construct maps. GCC's front ends
   know more than its gimplifier passes on, so we take over each clause that
   binds no variable of a region, and give the others facts. */
#ifndef HEDDLE_MAPS_H
#define HEDDLE_MAPS_H

#include "plugin/build.h"

#include <maps.h>

inline bool is_map(tree clause, gomp_map_kind kind) {
  return clause && OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP &&
         OMP_CLAUSE_MAP_KIND(clause) == kind;
}

/* GCC's dumps crash on a map clause of the kind firstprivate. A region has no
   other use for this kind, so it stands in until the clause has become a slot.
 */
constexpr gomp_map_kind FIRSTPRIVATE_STAND_IN = GOMP_MAP_RELEASE;

/* alloc, to, from or tofrom, with or without always. */
inline bool is_plain_map(tree clause) {
  return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP &&
         (OMP_CLAUSE_MAP_KIND(clause) & ~GOMP_MAP_ALWAYS_TOFROM) == 0;
}

inline bool is_target_construct(tree node) {
  return TREE_CODE(node) == OMP_TARGET || TREE_CODE(node) == OMP_TARGET_DATA ||
         TREE_CODE(node) == OMP_TARGET_UPDATE ||
         TREE_CODE(node) == OMP_TARGET_ENTER_DATA ||
         TREE_CODE(node) == OMP_TARGET_EXIT_DATA;
}

inline bool is_motion(tree clause) {
  return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_TO ||
         OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FROM;
}

inline bool is_sharing_clause(tree clause) {
  return IN_RANGE(OMP_CLAUSE_CODE(clause), OMP_CLAUSE_PRIVATE,
                  OMP_CLAUSE_IN_REDUCTION);
}

/* OBJECT may be null. */
inline bool is_c_pointer(tree object) {
  return object && !lang_GNU_Fortran() &&
         TREE_CODE(TREE_TYPE(object)) == POINTER_TYPE;
}

/* Of a Fortran pointer that an OpenACC region assigns. A data construct that
   names it maps its descriptor too, so the device's value lasts. */
#define TAG_ASSIGNED_POINTER "heddle assigned pointer"

inline tree new_map(gomp_map_kind kind, tree object, tree size) {
  tree map = build_omp_clause(input_location, OMP_CLAUSE_MAP);
  OMP_CLAUSE_SET_MAP_KIND(map, kind);
  OMP_CLAUSE_DECL(map) = object;
  OMP_CLAUSE_SIZE(map) = size;
  return map;
}

/* It makes do with what is already there of its object. */
inline tree implicit_map(gomp_map_kind kind, tree object, tree size) {
  tree map = new_map(kind, object, size);
  OMP_CLAUSE_MAP_RUNTIME_IMPLICIT_P(map) = 1;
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

inline void start_region_with(gimple *region, gimple_seq code) {
  gbind *body = gimple_seq_first_stmt_as_a_bind(gimple_omp_body(region));
  annotate_all_with_location(code, input_location);
  gimple_seq_add_seq(&code, gimple_bind_body(body));
  gimple_bind_set_body(body, code);
}

/* What a construct's clauses say of the members of one variable, or of what one
   pointer leads to. */
struct members {
  std::set<std::string> fields; /* on the way to any item */
  std::set<std::string> items;  /* the last field of each that is a member */
  unsigned number;
  bool has_own; /* the object itself is mapped only in those members */
};

/* One that GCC is about to gimplify. */
struct construct {
  tree node;
  gimple_seq *before;
  std::vector<tree> slots = {}; /* clauses that the gimplifier must not see */
  std::map<tree, gomp_map_kind> later_kinds = {}; /* of maps, nor these */
  std::vector<tree> motions = {};                 /* its to and from clauses */
  std::map<tree, members> roots = {};
  /* What a region's body names. */
  std::vector<tree> variables = {};
  std::set<std::string> fields = {};

  bool is_region() const { return TREE_CODE(node) == OMP_TARGET; }
  tree *clauses() const {
    return is_region() || TREE_CODE(node) == OMP_TARGET_DATA
               ? &OMP_CLAUSES(node)
               : &OMP_STANDALONE_CLAUSES(node);
  }
  bool names(tree variable) const {
    return std::count(variables.begin(), variables.end(), variable) != 0;
  }
};

/* A struct heddle_facts, in trees. */
struct facts {
  unsigned flags;
  tree size; /* null for 0 */
  int rank;
  tree descriptor; /* its address */
  tree base;
  unsigned root;
  tree layout;
  std::string name;
};

/* construct.cc */
void watch_constructs();
/* The variables that CODE names but does not declare. */
std::vector<tree> outer_variables(tree code);
/* The first clause that gives VARIABLE or a part of it storage, or null. */
tree clause_on(tree region, tree variable);

/* allocators.cc */
void make_allocators(tree region);

/* facts.cc */
/* A variable that holds VALUE from before the construct. */
tree evaluated(const construct &work, tree value);
/* An object of TYPE, named in a way that GCC does not take apart. */
tree object_at(const construct &work, tree address, tree type);
tree address_of(tree object);
/* What stands for them in a slot's size. */
tree size_with(const construct &work, const facts &known);
/* Of one dimension of an array, in elements. */
struct bounds {
  tree stride, lower, upper;
};
/* Returns the address of a descriptor that has only these. */
tree new_descriptor(const construct &work, const std::vector<bounds> &shape);
/* An array of pointers, which define_words gives a value. */
tree new_words(size_t count);
void define_words(tree variable, const std::vector<tree> &words);

/* paths.cc. One step of the way to an object: for p->q[i].x, first to x from
   where p->q points, and then to q from where p does. */
struct step {
  tree whole;                 /* a variable, or what POINTER leads to */
  tree pointer;               /* null if it is a variable */
  std::vector<tree> elements; /* of arrays, outermost first */
  std::vector<tree> fields;   /* the user's, likewise */
};
step step_to(tree object);
/* The variable where the way starts. It may be any expression. */
tree root_of(tree object);
/* Whether it is a variable, or what one stands for: a reference's object, or a
   Fortran array's data pointer. */
bool is_variable(tree object);
tree bare(tree value);
/* A copy in which the pointers on the way stay objects once it is gimplified.
 */
tree unsaved(tree value);
std::string spelling_of(tree object, bool omits_parents = false);

/* items.cc */
bool is_pointer_map(tree clause);
tree bytes_between(tree start, tree end);
void take_items(construct *work);
/* CLAUSE is the first of those for a variable that a region binds. */
void add_facts(construct *work, tree clause);

/* descriptors.cc: gfortran's arrays and polymorphic objects. */
bool is_descriptor(tree type);
bool is_class(tree type);
bool is_allocatable(tree descriptor);
tree member_named(tree object, const char *name); /* or null */
int rank_of(tree descriptor_type);
tree element_type_of(tree descriptor_type);
/* The descriptor or class container that POINTER is the start of, or null. */
tree holder_of(tree pointer);
tree size_of_holder(tree holder);
/* Of an assumed-shape argument, whose descriptor has been read into variables.
 * Else empty. */
std::vector<bounds> own_shape_of(tree pointer);
/* Those of an array TYPE, up to the first that is not constant. */
std::vector<HOST_WIDE_INT> constant_strides_of(tree type);
/* Lets the link step tell it from the others, if VARIABLE has one. */
void name_first_stride(tree variable);
/* Gives KNOWN the shape of OBJECT, if that has a descriptor. POINTER leads to
   it, or is null. Returns the type of its elements, or else its own. */
tree describe(const construct &work, tree object, tree pointer, facts *known);
/* Mends the statements by which gfortran prepares a construct in SCOPE. */
void mend_preparations(tree scope);

/* layouts.cc */
/* Null if no object of TYPE has components that the construct may map. */
tree layout_of(const construct &work, tree type, tree root);
tree private_layout_of(const construct &work, tree variable, tree type);
std::string key_of(tree field);
void note_fields(construct *work);

/* sections.cc. Describes a section in C or C++ that may have gaps. */
void describe_section(const construct &work, tree clause, facts *known);

/* closures.cc */
void follow_pointers(construct *work);
bool is_this(tree pointer);

/* functions.cc, for C and C++. The second takes a region's clauses in GIMPLE.
 */
void spare_functions(construct *work);
void pass_function_pointers(tree *clauses);

/* lost-items.cc */
void restore_members(const construct &work);
void restore_parents(const construct &work);

/* privates.cc. BEFORE runs on the host, in a scope that is open. */
void construct_privates(construct *work, gimple_seq *after);
void note_private_components(construct *work);
void pass_arguments(construct *work);
void privatize_allocatables(gimple_seq *before, gimple *region);

/* clauses.cc. For a target region, which may move into a scope at PLACE. */
void repair_maps(gimple_stmt_iterator *place);

/* For the constructs of a whole function, on the host too. */
void keep_allocatables_shared(gimple_seq body);

/* parts.cc. Acts as GCC gimplifies regions, in any language. */
void watch_parts();

/* constants.cc */
void spare_constants(gimple *region);

/* references.cc. The last two go round omplower. */
void note_references(gimple_seq *before, gimple *region);
void relabel_references();
void finish_references();

/* selectors.cc */
bool is_users_in_disguise(tree name);
bool is_scalar_associate_name(tree name);
void bind_selector(tree clause);
void bind_pointees(construct *work);

/* thread-limit.cc */
gomp_teams *teams_in(gimple *region);
void impose_thread_limit(gimple_seq *before, gimple *region);

#endif
