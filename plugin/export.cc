/* Stores the unit's device code and host table in the object, and leaves the
   host's code without its twins. */
#include "plugin/twin.h"

#include "image.h"

static bool unit_has_launches;

bool has_launches() {
  return unit_has_launches ||
         (in_lto_p && symtab_node::get_for_asmname(get_identifier(LAUNCHER)));
}

static void find_regions(vec<emit_region> *regions) {
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION(node) {
    tree found = lookup_attribute(TAG_REGION, DECL_ATTRIBUTES(node->decl));
    if (found)
      regions->safe_push({node->decl, DECL_SOURCE_LOCATION(node->decl),
                          TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(found))),
                          NULL, has_tag(node->decl, TAG_SHARES_ARRAY)});
  }
  regions->reverse(); /* GCC lists the newest first */
}

/* A section that is not loaded can be had only from assembly. */
static void store_ir(const std::string &section, const char *text) {
  std::string assembly =
      "\t.pushsection " + section + ",\"R\",@progbits\n\t.ascii \"";
  for (; *text; text++) {
    unsigned char byte = *text;
    char escape[sizeof "\\000"];
    snprintf(escape, sizeof escape, "\\%03o", byte);
    if (byte == '\n')
      assembly += "\\n\"\n\t.ascii \"";
    else if (ISPRINT(byte) && byte != '"' && byte != '\\')
      assembly += *text;
    else
      assembly += escape;
  }
  assembly += "\\000\"\n\t.popsection";
  symtab->finalize_toplevel_asm(
      build_string(assembly.size() + 1, assembly.c_str()));
}

/* A heddle_host_entry is four words. */
static void add_entry(vec<constructor_elt, va_gc> **words, tree decl,
                      const char *name, uint64_t size, bool is_region) {
  static_assert(sizeof(heddle_host_entry) == 4 * sizeof(void *));
  TREE_ADDRESSABLE(decl) = 1;
  tree address = build_fold_addr_expr(decl);
  TREE_NO_TRAMPOLINE(address) = TREE_CODE(decl) == FUNCTION_DECL;
  for (tree word : {address, build_string_literal(strlen(name) + 1, name),
                    build_int_cstu(ptr_type_node, size),
                    build_int_cstu(ptr_type_node, !is_region)})
    CONSTRUCTOR_APPEND_ELT(*words, NULL_TREE,
                           fold_convert(ptr_type_node, word));
}

static void define_table(vec<constructor_elt, va_gc> *words) {
  tree type = build_array_type_nelts(ptr_type_node, words->length());
  tree table = build_decl(UNKNOWN_LOCATION, VAR_DECL,
                          get_identifier("heddle.table"), type);
  SET_DECL_ASSEMBLER_NAME(table, DECL_NAME(table));
  TREE_STATIC(table) = 1;
  TREE_USED(table) = 1;
  DECL_ARTIFICIAL(table) = 1;
  DECL_IGNORED_P(table) = 1;
  DECL_PRESERVE_P(table) = 1;
  DECL_USER_ALIGN(table) = 1; /* no padding between the objects' tables */
  tag(table, "used");
  tag(table, "retain");
  DECL_INITIAL(table) = build_constructor(type, words);
  TREE_STATIC(DECL_INITIAL(table)) = 1;
  set_decl_section_name(table, HEDDLE_TABLE_SECTION);
  varpool_node::finalize_decl(table);
  varpool_node::get(table)->analyze();
}

static void store_host_table(const vec<emit_region> &regions,
                             const emit_result &unit) {
  vec<constructor_elt, va_gc> *words = NULL;
  for (const emit_region &region : regions)
    add_entry(&words, region.function, region.name, 0, true);
  for (unsigned index = 0; index < unit.variable_count; index++) {
    const emit_variable &variable = unit.variables[index];
    uint64_t size =
        variable.is_address ? 1 : tree_to_uhwi(DECL_SIZE_UNIT(variable.decl));
    add_entry(&words, variable.decl, variable.name,
              size | (variable.is_link ? HEDDLE_LINK_VARIABLE : 0), false);
  }
  if (words)
    define_table(words);
}

static bool is_launch(const gimple *statement) {
  return calls_builtin(statement, BUILT_IN_GOMP_TARGET);
}

static bool brackets_initializer(const gimple *statement) {
  return calls_marker(statement, MARKER_STATIC_BEGIN) ||
         calls_marker(statement, MARKER_STATIC_END);
}

static void remove_call(gcall *statement) {
  gimple_stmt_iterator place = gsi_for_stmt(statement);
  gsi_remove(&place, true);
}

static bool has_markers_or_launches(cgraph_node *node) {
  for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee)
    if (edge->call_stmt &&
        (calls_marker(edge->call_stmt, MARKER_ON_DEVICE) ||
         brackets_initializer(edge->call_stmt) || is_launch(edge->call_stmt)))
      return true;
  return false;
}

static void keep_host_side(cgraph_node *node, tree launcher) {
  push_cfun(node->get_fun());
  for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee) {
    gcall *statement = edge->call_stmt;
    if (is_launch(statement)) {
      unit_has_launches = true;
      gimple_call_set_fndecl(statement, launcher);
      flag_lost_dependences(statement);
      name_maps(statement);
    } else if (calls_marker(statement, MARKER_ON_DEVICE)) {
      gimple_cond_make_false(as_a<gcond *>(statement->next));
      remove_call(statement);
    } else if (brackets_initializer(statement)) {
      remove_call(statement);
    }
  }
  node->remove_callees();
  cleanup_tree_cfg();
  free_dominance_info(CDI_DOMINATORS);
  cgraph_edge::rebuild_edges();
  pop_cfun();
}

static void remove_twins() {
  auto_vec<cgraph_node *> twins;
  auto_vec<cgraph_node *> hosts;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION(node) {
    if (has_tag(node->decl, TAG_TWIN))
      twins.safe_push(node);
    else if (has_markers_or_launches(node))
      hosts.safe_push(node);
  }
  tree launcher = declare_function(
      LAUNCHER, TREE_TYPE(builtin_decl_explicit(BUILT_IN_GOMP_TARGET)));
  for (cgraph_node *host : hosts)
    keep_host_side(host, launcher);
  for (cgraph_node *twin : twins)
    twin->remove();
}

void export_device_code(const char *flags) {
  auto_vec<emit_region> regions;
  find_regions(&regions);
  emit_result unit = emit_unit({regions.address(), regions.length(),
                                find_static_initializers(), flags,
                                marker_function(MARKER_ON_DEVICE)});
  if (unit.text) {
    store_ir(unit.only_constants ? HEDDLE_CONSTANTS_SECTION : HEDDLE_IR_SECTION,
             unit.text);
    store_host_table(regions, unit);
    bypass_trampolines(unit);
  }
  remove_twins();
}

void suppress_stock_offloading() {
  g->have_offload = false;
  vec_free(offload_funcs);
  vec_free(offload_vars);
#if GCC_MAJOR >= 14
  vec_free(offload_ind_funcs);
#endif
}
