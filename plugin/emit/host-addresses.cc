/* The functions and virtual tables whose host addresses may reach the device,
   in a pointer or in a mapped object. markers.h gives the form of the list. */
#include "plugin/emit/internal.h"

#include "markers.h"
#include "plugin/build.h"

namespace emit {

static std::set<string> called_signatures;
static bool reads_virtual_tables;
static std::set<tree> listed, in_host_table;
static string listings;

static string text_of(const signature &interface) {
  return join(result_type(interface.result), " ",
              comma_list(parameter_types(interface)));
}

void note_indirect_call(const gcall *call) {
  if (TREE_CODE(gimple_call_fn(call)) != OBJ_TYPE_REF)
    called_signatures.insert(text_of(signature_of_call(call)));
}

/* A call through a pointer to a member reads the table without a field. */
bool is_virtual_table_pointer(tree reference) {
  if (TREE_CODE(reference) == COMPONENT_REF)
    return DECL_VIRTUAL_P(TREE_OPERAND(reference, 1));
  tree entry = TREE_TYPE(TREE_TYPE(reference));
  tree name = entry ? TYPE_IDENTIFIER(entry) : NULL_TREE;
  return TREE_CODE(reference) == MEM_REF && name &&
         id_equal(name, "__vtbl_ptr_type");
}

value device_virtual_table(const value &pointer) {
  reads_virtual_tables = true;
  return call_library(pointer.type, HEDDLE_VIRTUAL_TABLE_MARKER, {pointer});
}

static string listing_name(tree decl) {
  return HEDDLE_HOST_ADDRESS_PREFIX + symbol_name(decl);
}

static void add_to_host_table(tree decl) {
  if (!DECL_EXTERNAL(decl) && in_host_table.insert(decl).second)
    table_variables().push_back(
        {decl, xstrdup(listing_name(decl).c_str()), false, true});
}

static void list(tree decl, const string &on_device) {
  listings +=
      join("@", listing_name(decl), " = weak_odr global ptr ", on_device,
           ", align 8 \"" HEDDLE_HOST_ADDRESS_ATTRIBUTE "\"=",
           TREE_PUBLIC(decl) ? quoted(symbol_name(decl)) : "\"\"", "\n");
  add_to_host_table(decl);
}

string host_address_of(tree function) {
  if (listed.insert(function).second)
    list(function, "null");
  return "@" + listing_name(function);
}

/* The device has its own tables, except that Fortran's are mapped. */
static bool has_address_taken(cgraph_node *node) {
  ipa_ref *use;
  for (unsigned i = 0; node->iterate_referring(i, use); i++) {
    tree user = use->referring->decl;
    if (use->use == IPA_REF_ADDR && !(VAR_P(user) && DECL_VIRTUAL_P(user)) &&
        (!is_type_table(user) || requires_shared_memory()))
      return true;
  }
  return false;
}

static bool is_declared_for_device(tree function) {
  return has_attribute(function, "omp declare target");
}

/* A function with no directive counts if the unit's device code could call it.
   One that another unit defines may have its directive there. */
static bool may_be_called(cgraph_node *node) {
  tree function = defining_function(node->decl);
  const char *name = node->asm_name();
  /* GCC outlines an assumption too, and never writes its code. */
  if (strstr(name, "._omp_") || strstr(name, "._assume") ||
      has_prefix(name, "heddle_") ||
      has_attribute(function, "omp declare target nohost") !=
          has_attribute(function, "omp declare target host"))
    return false;
  if (has_attribute(function, "omp declare target indirect"))
    return true;
  if (!has_address_taken(node))
    return false;
  if (!has_device_body(function))
    return DECL_EXTERNAL(function) &&
           (!DECL_IN_SYSTEM_HEADER(function) || fndecl_built_in_p(function));
  return !uses_static_chain(function) &&
         (is_declared_for_device(function) ||
          called_signatures.count(text_of(signature_of(function))));
}

/* A Fortran type's table is listed only so that the device has it. */
static bool may_be_read(varpool_node *node) {
  bool is_virtual = has_prefix(node->asm_name(), "_ZTV") &&
                    !DECL_IN_SYSTEM_HEADER(TYPE_NAME(DECL_CONTEXT(node->decl)));
  if (DECL_EXTERNAL(node->decl) || !(is_virtual || is_type_table(node->decl)))
    return false;
  ipa_ref *entry;
  for (unsigned i = 0; node->iterate_reference(i, entry); i++)
    if (is_a<cgraph_node *>(entry->referred) &&
        (is_declared_for_device(entry->referred->decl) ||
         (!is_virtual && !DECL_ARTIFICIAL(entry->referred->decl) &&
          called_signatures.count(
              text_of(signature_of(entry->referred->decl))))))
      return true;
  return reads_virtual_tables;
}

bool list_host_addresses() {
  size_t count = listed.size();
  cgraph_node *node;
  FOR_EACH_FUNCTION(node) {
    tree function = defining_function(node->decl);
    if (may_be_called(node) && listed.insert(function).second)
      list(function, function_symbol(function, signature_of(function)));
    /* Another unit may list it. */
    else if (node->definition && TREE_PUBLIC(node->decl) &&
             !DECL_COMDAT(node->decl) && !DECL_VIRTUAL_P(node->decl) &&
             is_translated(node->decl) && is_declared_for_device(node->decl))
      add_to_host_table(node->decl);
  }
  varpool_node *table;
  FOR_EACH_DEFINED_VARIABLE(table) {
    if (may_be_read(table) && listed.insert(table->decl).second)
      list(table->decl, variable_symbol(table->decl));
  }
  return listed.size() > count;
}

const string &host_address_listings() { return listings; }

} // namespace emit
