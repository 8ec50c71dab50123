/* Finds the functions that have OpenACC or do concurrent, and takes them
   through the steps. */
#include "plugin/openacc/openacc.h"

namespace openacc {

#define TAG_ROUTINE "heddle routine" /* its level */

static int (*next_gimplifier)(tree *, gimple_seq *, gimple_seq *);
static void (*front_ends_parser)();
static bool offloads_concurrent, wants_remarks, wants_checks, has_openmp;
static std::map<tree, origin> origins; /* of the current function's nodes */
static std::set<location_t> translated;
static location_t first_host_loop, first_data_directive;

origin origin_of(tree node) {
  auto found = origins.find(node);
  return found == origins.end() ? DIRECTIVE : found->second;
}

void set_origin(tree node, origin kind) { origins[node] = kind; }

bool is_translated(location_t location) {
  return translated.count(LOCATION_LOCUS(location));
}

void note_translation(location_t location) {
  translated.insert(LOCATION_LOCUS(location));
}

void remark(location_t location, const char *kind, const std::string &text) {
  expanded_location place = expand_location(location);
  if (wants_remarks && place.file)
    fprintf(stderr, "%s:%d: %s: %s\n", place.file, place.line, kind,
            text.c_str());
}

/* GCC lists, for gangs, workers and vectors, whether a routine may use them. */
level level_of_routine(tree function) {
  if (tree own = lookup_attribute(TAG_ROUTINE, DECL_ATTRIBUTES(function)))
    return (level)tree_to_shwi(TREE_VALUE(TREE_VALUE(own)));
  tree attribute = oacc_get_fn_attrib(function);
  if (!attribute)
    return NO_LEVEL;
  int found = GANG;
  for (tree each = TREE_VALUE(attribute);
       each && !integer_nonzerop(TREE_PURPOSE(each)); each = TREE_CHAIN(each))
    found++;
  return (level)found;
}

static bool is_data_construct(tree node) {
  for (tree_code code : {OACC_DATA, OACC_HOST_DATA, OACC_ENTER_DATA,
                         OACC_EXIT_DATA, OACC_UPDATE})
    if (TREE_CODE(node) == code)
      return true;
  return false;
}

enum side { HOST, HOST_ONLY_LOOP, DEVICE };

/* The first step, for CODE that runs on that SIDE. */
static void raise(tree *code, side where) {
  descend(code, [where](tree *node) {
    tree own = *node;
    if (TREE_CODE(own) == OACC_CACHE)
      *node = build_empty_stmt(EXPR_LOCATION(own));
    if ((is_data_construct(own) ||
         (is_target_construct(own) && TREE_CODE(own) != OMP_TARGET)) &&
        !first_data_directive)
      first_data_directive = EXPR_LOCATION(own);
    if (where != DEVICE && (is_compute(own) || TREE_CODE(own) == OMP_TARGET)) {
      if (lang_GNU_Fortran())
        keep_storage(&OMP_BODY(own));
      raise(&OMP_BODY(own), DEVICE);
      if (TREE_CODE(own) == OACC_KERNELS && origin_of(own) == DIRECTIVE)
        split_kernels(node);
      return false;
    }
    if (where == DEVICE && (is_compute(own) || is_data_construct(own)))
      error_at(EXPR_LOCATION(own),
               "this OpenACC construct cannot run on the device");
    if (where == HOST && is_openmp_loop(own)) {
      raise(&OMP_BODY(own), HOST_ONLY_LOOP);
      return false;
    }
    if (TREE_CODE(own) != BIND_EXPR || !lang_GNU_Fortran() ||
        origin_of(own) == CONCURRENT || !is_do_concurrent(own))
      return true;
    if (where == DEVICE) {
      raise_concurrent(node, false);
    } else if (where == HOST && offloads_concurrent) {
      /* A pure procedure may be called from either side. */
      tree plain =
          has_tag(current_function_decl, TAG_PURE) ? copy_of(own) : NULL_TREE;
      raise_concurrent(node, true);
      raise(node, HOST);
      if (plain)
        *node = conditional(is_on_device_now(), plain, *node);
      return false;
    } else if (!first_host_loop) {
      first_host_loop = location_of_concurrent(own);
    }
    return true;
  });
}

/* For a do concurrent in OpenMP's CODE, where the LEVELS are still free. */
static void convert_in_openmp(const flow &scalars, tree *code,
                              unsigned levels) {
  descend(code, [&](tree *node) {
    if (is_loop(*node) && origin_of(*node) != CONCURRENT)
      error_at(EXPR_LOCATION(*node),
               "an OpenACC loop cannot be inside an OpenMP region");
    if (is_loop(*node)) {
      surroundings around = {};
      around.scalars = &scalars;
      around.levels = levels;
      settle_loops(around, *node);
      convert_loops(around, node);
      return false;
    }
    if (TREE_CODE(*node) == OMP_PARALLEL || is_openmp_loop(*node)) {
      convert_in_openmp(scalars, &OMP_BODY(*node), HEDDLE_LANES);
      return false;
    }
    return true;
  });
}

static void convert_on_host(const flow &scalars, const visible_data &visible,
                            tree *code) {
  descend(code, [&](tree *node) {
    tree own = *node;
    if (is_compute(own)) {
      convert_region(scalars, visible, node);
    } else if (TREE_CODE(own) == OMP_TARGET) {
      convert_in_openmp(scalars, &OMP_BODY(own), HEDDLE_THREADS | HEDDLE_LANES);
    } else if (is_loop(own)) {
      error_at(
          EXPR_LOCATION(own),
          "a %<loop%> directive must be in a compute construct or a routine");
    } else if (TREE_CODE(own) == OACC_DATA ||
               TREE_CODE(own) == OACC_HOST_DATA) {
      visible_data inner = visible;
      note_visible(&inner, OMP_CLAUSES(own));
      convert_on_host(scalars, inner, &OMP_BODY(own));
      if (TREE_CODE(own) == OACC_DATA &&
          !omp_find_clause(OMP_CLAUSES(own), OMP_CLAUSE_IF) &&
          can_jump_out(OMP_BODY(own)))
        convert_declare(node);
      else
        convert_data_construct(node);
    } else if (is_data_construct(own)) {
      convert_data_construct(node);
    } else {
      return true;
    }
    return false;
  });
}

static void convert_routine(const flow &scalars, level own, tree *code) {
  surroundings around = {};
  around.scalars = &scalars;
  around.outer = (level)(own - 1);
  around.is_outermost = own == GANG;
  around.keeps_chunks = true;
  around.levels = own == SEQ ? 0
                             : HEDDLE_THREADS | HEDDLE_LANES |
                                   (own == GANG ? HEDDLE_TEAMS : 0);
  settle_loops(around, *code);
  convert_loops(around, code);
}

static void translate(tree function) {
  tree *code = &DECL_SAVED_TREE(function);
  level routine = level_of_routine(function);
  if (routine != NO_LEVEL) {
    /* GCC's passes for OpenACC must leave it alone. */
    DECL_ATTRIBUTES(function) =
        remove_attribute("oacc function", copy_list(DECL_ATTRIBUTES(function)));
    tag(function, TAG_ROUTINE,
        build_tree_list(NULL_TREE, build_int_cst(integer_type_node, routine)));
  }
  if (offloads_concurrent && is_pure_procedure(function))
    tag(function, TAG_PURE);
  /* A routine may hold constructs, for when the host calls it. */
  bool has_constructs = contains(*code, [](tree node) {
    return is_compute(node) || is_data_construct(node);
  });
  bool is_device_code = routine != NO_LEVEL && !has_constructs;
  origins.clear();
  if (lang_GNU_Fortran() && has_tag(function, "omp declare target") &&
      !has_constructs)
    keep_storage(code);
  if (flag_openacc) {
    expand_declares(code);
    apply_defaults(code);
  }
  if (is_device_code || !has_tag(function, "omp declare target") ||
      has_constructs)
    raise(code, is_device_code ? DEVICE : HOST);
  if (flag_openacc && lang_GNU_Fortran() &&
      !has_tag(function, "omp declare target")) {
    follow_allocations(code, has_openmp);
    keep_assigned_pointers(*code);
  }
  if (seen_error() || !contains(*code, [](tree node) {
        return is_compute(node) || is_loop(node) || is_data_construct(node);
      }))
    return;
  flow scalars(function);
  if (is_device_code)
    convert_routine(scalars, routine, code);
  else
    convert_on_host(scalars, {}, code);
}

static int gimplify(tree *node, gimple_seq *before, gimple_seq *after) {
  static unsigned last;
  tree function = current_function_decl;
  if (function && node == &DECL_SAVED_TREE(function) &&
      std::exchange(last, DECL_UID(function)) != DECL_UID(function) &&
      !seen_error()) {
    location_t saved = input_location;
    tree body = *node;
    if (has_openmp && !wants_checks)
      privatise_sums(function);
    if (flag_openacc || lang_GNU_Fortran())
      translate(function);
    input_location = saved;
    if (*node != body)
      return GS_OK;
  }
  return next_gimplifier(node, before, after);
}

/* The parser must not see OpenMP's directives unasked, but the passes must. */
static void parse() {
  has_openmp = flag_openmp;
  front_ends_parser();
  flag_openmp = 1;
}

void watch_functions(bool stdpar, bool remarks, bool checks) {
  offloads_concurrent = stdpar && lang_GNU_Fortran();
  wants_remarks = remarks;
  wants_checks = checks;
  /* As under -fopenmp, or threads would share a procedure's large arrays. */
  if (offloads_concurrent)
    global_options.x_flag_recursive = 1;
  next_gimplifier = std::exchange(lang_hooks.gimplify_expr, gimplify);
  front_ends_parser = std::exchange(lang_hooks.parse_file, parse);
}

void warn_of_host_loops() {
  if (first_host_loop && first_data_directive &&
      warning_at(first_host_loop, 0,
                 "%<do concurrent%> runs on the host, and does not see the "
                 "data on the device; %s",
                 offloads_concurrent
                     ? "take it out of the simd or loop construct"
                     : "add -stdpar=gpu to run it there"))
    inform(first_data_directive, "this file puts data on the device");
}

} // namespace openacc
