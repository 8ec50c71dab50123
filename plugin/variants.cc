/* declare variant. Where a call's variant depends on the device, GCC calls a
   stand-in and settles it after inlining. We ask it the same question early,
   with our device posing as the host. */
#include "plugin/twin.h"

#include "plugin/directive-text.h"

static const char *device_isa = "";

void set_device_isa(const char *isa) { device_isa = isa; }

void announce_device(bool announce) {
  if (announce && CAN_DEFER_VARIANTS)
    setenv("OFFLOAD_TARGET_NAMES", "nvptx-none", 1);
  else
    unsetenv("OFFLOAD_TARGET_NAMES");
}

static bool is_stand_in(tree function) {
  cgraph_node *node = function ? cgraph_node::get(function) : NULL;
  return node && is_stand_in(node);
}

/* GCC does not look through a stand-in when it drops unused functions. */
void keep_variants() {
  cgraph_node *caller = cgraph_node::get(current_function_decl);
  gimple_seq body = gimple_body(current_function_decl);
  visit(&body, [caller](gimple_stmt_iterator *place) {
    gcall *statement = dyn_cast<gcall *>(gsi_stmt(*place));
    if (statement && is_stand_in(gimple_call_fndecl(statement))) {
      cgraph_node *stand_in = cgraph_node::get(gimple_call_fndecl(statement));
      ipa_ref *choice;
      for (unsigned i = 0; stand_in->iterate_reference(i, choice); i++)
        caller->create_reference(choice->referred, IPA_REF_ADDR);
    }
    return true;
  });
}

static int device_has(omp_device_kind_arch_isa trait, const char *name) {
  switch (trait) {
  case omp_device_kind:
    return strcmp(name, "gpu") == 0;
  case omp_device_arch:
    return strcmp(name, "nvptx") == 0;
  case omp_device_isa:
    return strcmp(name, device_isa) == 0;
  default:
    gcc_unreachable();
  }
}

static int (*host_has)(omp_device_kind_arch_isa trait, const char *name);

static int host_has_or_warn(omp_device_kind_arch_isa trait, const char *name) {
  static std::set<location_t> warned;
  if (symtab->state == PARSING && device_has(trait, name) &&
      warned.insert(input_location).second)
    warning_at(input_location, 0,
               "this GCC matches context selectors against the host alone, so "
               "%qs does not match on the device",
               name);
  return host_has(trait, name);
}

/* GCC settles these without asking the target, and keeps no trace of them. */
void warn_of_host_kinds() {
  static bool has_looked;
  if (CAN_DEFER_VARIANTS || std::exchange(has_looked, true))
    return;
  for (location_t place :
       directives_with({"kind(host", "kind(nohost", "kind(cpu"}))
    warning_at(place, 0,
               "this GCC matches context selectors against the host alone, "
               "so the device gets what the host does");
}

void watch_selectors() {
  host_has = targetm.omp.device_kind_arch_isa;
  if (!CAN_DEFER_VARIANTS)
    targetm.omp.device_kind_arch_isa = host_has_or_warn;
}

/* GCC does not ask the target about kind(host) and kind(nohost), so they are
   renamed to kinds that it does ask about. */
static void rename_host_kinds(tree callee, vec<substitution> *former_names) {
  for (tree attribute = DECL_ATTRIBUTES(callee);
       (attribute = lookup_attribute("omp declare variant base", attribute));
       attribute = TREE_CHAIN(attribute)) {
    tree selector = TREE_VALUE(TREE_VALUE(attribute));
    for (tree kind = device_kinds(selector); kind; kind = TREE_CHAIN(kind)) {
      tree *place = kind_name_place(kind);
      const char *name = *place && TREE_CODE(*place) == IDENTIFIER_NODE
                             ? IDENTIFIER_POINTER(*place)
                             : TREE_STRING_POINTER(TREE_VALUE(kind));
      former_names->safe_push({kind, *place});
      if (strcmp(name, "host") == 0)
        *place = get_identifier("cpu");
      else if (strcmp(name, "nohost") == 0)
        *place = get_identifier("gpu");
    }
  }
}

tree host_variant(tree callee) {
  if (!is_stand_in(callee))
    return callee;
  cfun->after_inlining = true;
  tree variant = resolve_stand_in(callee);
  cfun->after_inlining = false;
  return variant;
}

tree device_variant(tree caller, tree callee) {
  if (!is_stand_in(callee))
    return callee;

  auto_vec<substitution> former_names;
  auto *former_hook = targetm.omp.device_kind_arch_isa;
  rename_host_kinds(callee, &former_names);
  targetm.omp.device_kind_arch_isa = device_has;
  push_cfun(DECL_STRUCT_FUNCTION(caller));
  tree variant = host_variant(callee);
  pop_cfun();
  targetm.omp.device_kind_arch_isa = former_hook;
  for (const substitution &name : former_names)
    *kind_name_place(name.from) = name.to;
  return variant;
}
