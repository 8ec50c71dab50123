/* declare variant. Where a call's variant depends on the device, GCC calls a
   stand-in and settles it after inlining. We ask it the same question early,
   with our device posing as the host. */
#include "plugin/twin.h"

static const char *device_isa = "";

void set_device_isa(const char *isa) { device_isa = isa; }

void announce_device(bool announce) {
  if (announce)
    setenv("OFFLOAD_TARGET_NAMES", "nvptx-none", 1);
  else
    unsetenv("OFFLOAD_TARGET_NAMES");
}

static bool is_stand_in(tree function) {
  cgraph_node *node = function ? cgraph_node::get(function) : NULL;
  return node && node->declare_variant_alt;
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

/* GCC does not ask the target about kind(host) and kind(nohost), so they are
   renamed to kinds that it does ask about. */
static void rename_host_kinds(tree callee, vec<substitution> *former_names) {
  for (tree attribute = DECL_ATTRIBUTES(callee);
       (attribute = lookup_attribute("omp declare variant base", attribute));
       attribute = TREE_CHAIN(attribute)) {
    tree selector = TREE_VALUE(TREE_VALUE(attribute));
    tree kinds = omp_get_context_selector(selector, "device", "kind");
    for (tree kind = kinds ? TREE_VALUE(kinds) : NULL_TREE; kind;
         kind = TREE_CHAIN(kind)) {
      const char *name = TREE_PURPOSE(kind)
                             ? IDENTIFIER_POINTER(TREE_PURPOSE(kind))
                             : TREE_STRING_POINTER(TREE_VALUE(kind));
      former_names->safe_push({kind, TREE_PURPOSE(kind)});
      if (strcmp(name, "host") == 0)
        TREE_PURPOSE(kind) = get_identifier("cpu");
      else if (strcmp(name, "nohost") == 0)
        TREE_PURPOSE(kind) = get_identifier("gpu");
    }
  }
}

tree host_variant(tree callee) {
  if (!is_stand_in(callee))
    return callee;
  cfun->after_inlining = true;
  tree variant = omp_resolve_declare_variant(callee);
  cfun->after_inlining = false;
  return variant;
}

tree device_variant(tree caller, tree callee) {
  if (!is_stand_in(callee))
    return callee;

  auto_vec<substitution> former_names;
  rename_host_kinds(callee, &former_names);
  auto *host_has = targetm.omp.device_kind_arch_isa;
  targetm.omp.device_kind_arch_isa = device_has;
  push_cfun(DECL_STRUCT_FUNCTION(caller));
  tree variant = host_variant(callee);
  pop_cfun();
  targetm.omp.device_kind_arch_isa = host_has;
  for (const substitution &name : former_names)
    TREE_PURPOSE(name.from) = name.to;
  return variant;
}
