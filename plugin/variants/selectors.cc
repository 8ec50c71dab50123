/* What the traits of a context selector mean for the host and for the device.
 */
#include "plugin/variants/variants.h"

#include "plugin/detour.h"
#include "plugin/directive-text.h"

static const char *device_isa = "sm_75"; /* the oldest, without -march */
static side current_side = ON_HOST;
static const char *why_unpatched; /* or null */
static int (*host_has)(omp_device_kind_arch_isa trait, const char *name);
static int (*next_gimplifier)(tree *, gimple_seq *, gimple_seq *);

void set_device_isa(const char *isa) { device_isa = isa; }

/* The host answers -1 for an isa that only some functions have. */
static int side_has(side which, omp_device_kind_arch_isa trait,
                    const char *name) {
  if (which == ON_HOST)
    return host_has(trait, name);
  return strcmp(name, trait == omp_device_kind   ? "gpu"
                      : trait == omp_device_arch ? "nvptx"
                                                 : device_isa) == 0;
}

/* GCC's hook. A front end keeps every variant for which it gets -1. */
static int target_has(omp_device_kind_arch_isa trait, const char *name) {
  int answer = side_has(current_side, trait, name);
  return symtab->state == PARSING && answer != side_has(ON_DEVICE, trait, name)
             ? -1
             : answer;
}

pose::pose(side which, bool is_final)
    : former_side(std::exchange(current_side, which)),
      former_attributes(DECL_ATTRIBUTES(current_function_decl)) {
  if (is_final)
    DECL_ATTRIBUTES(current_function_decl) =
        remove_attribute("omp declare simd", copy_list(former_attributes));
}

pose::~pose() {
  current_side = former_side;
  DECL_ATTRIBUTES(current_function_decl) = former_attributes;
}

bool needs_both_sides(tree selector) {
  return has_device_set(selector) ||
         (has_tag(current_function_decl, "omp declare simd") &&
          has_tag(current_function_decl, "omp declare target"));
}

/* GCC asks the hook about every kind but host and nohost. Here those mean the
   same as cpu and gpu. */
static void rename_kinds(tree kinds) {
  for (tree kind = kinds; kind; kind = TREE_CHAIN(kind)) {
    tree *place = kind_name_place(kind);
    tree name = *place ? *place : TREE_VALUE(kind);
    gcc_assert(name);
    const char *text = TREE_CODE(name) == IDENTIFIER_NODE
                           ? IDENTIFIER_POINTER(name)
                           : TREE_STRING_POINTER(name);
    if (strcmp(text, "host") == 0)
      *place = get_identifier("cpu");
    else if (strcmp(text, "nohost") == 0)
      *place = get_identifier("gpu");
  }
}

static detour checker;

/* Each front end shows GCC a selector here before it matches it. */
template <typename... Arguments>
static tree check_selector(Arguments... arguments) {
  tree selector =
      checker.call_original(omp_check_context_selector, arguments...);
  if (selector != error_mark_node)
    rename_kinds(device_kinds(selector));
  return selector;
}

/* GCC has dropped them by now, so only the source can tell. Any kind counts,
   since it may be a macro. */
void refuse_lost_selectors(bool has_device_code) {
  if (!why_unpatched)
    return;
  if (has_device_code && !can_read_source())
    error_at(UNKNOWN_LOCATION,
             "Heddle must read the source to check its selectors, since %s; "
             "compile it from its own file",
             why_unpatched);
  for (location_t place : directives_with({"target_device={"}))
    error_at(place, "%<target_device%> would match the host alone, since %s",
             why_unpatched);
  if (has_device_code)
    for (location_t place : directives_with({"={kind(", "),kind("}))
      error_at(place,
               "%<kind%> might match the host alone, since %s; use "
               "%<arch(nvptx)%> for the device",
               why_unpatched);
}

tree default_device() {
  return call_routine("omp_get_default_device", integer_type_node, {});
}

static tree device_count() {
  return call_routine("omp_get_num_devices", integer_type_node, {});
}

static tree test(tree_code code, tree left, tree right) {
  return fold_build2(code, boolean_type_node, left, right);
}

tree is_our_device(tree number) {
  return test(TRUTH_ANDIF_EXPR, test(GE_EXPR, number, integer_zero_node),
              test(LT_EXPR, number, device_count()));
}

#if GCC_MAJOR >= 15
static bool matches_target_device(side which, tree selector) {
  static const std::pair<omp_ts_code, omp_device_kind_arch_isa> traits[] = {
      {OMP_TRAIT_DEVICE_KIND, omp_device_kind},
      {OMP_TRAIT_DEVICE_ARCH, omp_device_arch},
      {OMP_TRAIT_DEVICE_ISA, omp_device_isa}};
  for (auto [code, trait] : traits) {
    tree found =
        omp_get_context_selector(selector, OMP_TRAIT_SET_TARGET_DEVICE, code);
    tree names = found ? OMP_TS_PROPERTIES(found) : NULL_TREE;
    if (trait == omp_device_kind)
      rename_kinds(names);
    for (; names; names = TREE_CHAIN(names)) {
      const char *name = omp_context_name_list_prop(names);
      if (!name ||
          (strcmp(name, "any") != 0 && side_has(which, trait, name) != 1))
        return false;
    }
  }
  return true;
}

static tree target_device_condition(tree selector) {
  enum { INITIAL_DEVICE = -1, DEFAULT_DEVICE = -5 };
  auto constant = [](int value) {
    return build_int_cst(integer_type_node, value);
  };
  auto answer = [selector](side which) {
    return constant_boolean_node(matches_target_device(which, selector),
                                 boolean_type_node);
  };
  tree given = omp_get_context_selector(selector, OMP_TRAIT_SET_TARGET_DEVICE,
                                        OMP_TRAIT_DEVICE_NUM);
  tree number = constant(DEFAULT_DEVICE);
  if (tree property = given ? OMP_TS_PROPERTIES(given) : NULL_TREE)
    number = save_expr(
        fold_convert(integer_type_node, unshare_expr(OMP_TP_VALUE(property))));
  number =
      save_expr(fold_build3(COND_EXPR, integer_type_node,
                            test(EQ_EXPR, number, constant(DEFAULT_DEVICE)),
                            default_device(), number));
  tree is_host =
      test(TRUTH_ORIF_EXPR, test(EQ_EXPR, number, constant(INITIAL_DEVICE)),
           test(EQ_EXPR, number, device_count()));
  return build3(COND_EXPR, boolean_type_node, is_our_device(number),
                answer(ON_DEVICE),
                test(TRUTH_ANDIF_EXPR, is_host, answer(ON_HOST)));
}

static detour conditioner;

/* The part of SELECTOR that is tested at run time, or null. */
static tree dynamic_condition(tree selector, tree block) {
  if (!omp_get_context_selector_list(selector, OMP_TRAIT_SET_TARGET_DEVICE))
    return conditioner.call_original(omp_dynamic_cond, selector, block);
  tree users = omp_get_context_selector_list(selector, OMP_TRAIT_SET_USER);
  tree first =
      users ? conditioner.call_original(
                  omp_dynamic_cond,
                  make_trait_set_selector(OMP_TRAIT_SET_USER, users, NULL_TREE),
                  block)
            : NULL_TREE;
  tree second = target_device_condition(selector);
  return first ? build2(TRUTH_ANDIF_EXPR, boolean_type_node, first, second)
               : second;
}
#endif

static int gimplify(tree *node, gimple_seq *before, gimple_seq *after) {
  if (!seen_error() &&
      (split_variant_call(node, before) || split_metadirective(node, before)))
    return GS_OK;
  return next_gimplifier(node, before, after);
}

void watch_selectors() {
  unsetenv("OFFLOAD_TARGET_NAMES");
  host_has = std::exchange(targetm.omp.device_kind_arch_isa, target_has);
  next_gimplifier = std::exchange(lang_hooks.gimplify_expr, gimplify);
  why_unpatched = checker.install(omp_check_context_selector, check_selector);
#if GCC_MAJOR >= 15
  if (!why_unpatched)
    why_unpatched = conditioner.install(omp_dynamic_cond, dynamic_condition);
#endif
}
