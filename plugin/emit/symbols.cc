/* The names of symbols, and which functions the unit defines or declares. */
#include "plugin/emit/internal.h"

#include "markers.h"

namespace emit {

static const emit_request *request;
static std::vector<tree> required;
static size_t required_done;
static std::set<tree> required_set;
static std::set<string> defined_names;
static std::map<string, string> declarations;

void begin_symbols(const emit_request &unit) {
  request = &unit;
  for (unsigned i = 0; i < unit.region_count; i++)
    required_set.insert(unit.regions[i].function);
}

bool has_attribute(tree decl, const char *name) {
  return lookup_attribute(name, DECL_ATTRIBUTES(decl)) != NULL_TREE;
}

bool is_twin_marker(tree decl) { return decl && decl == request->twin_marker; }

static const char *assembler_name(tree decl) {
  const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
  return name + (*name == '*');
}

/* Letters, digits and underscores are all that PTX and ELF share, with the
   dollar sign, which escapes the rest. */
static string public_name(const char *name) {
  string text;
  for (; *name; name++) {
    if (ISIDNUM(*name))
      text += *name;
    else
      text += join("$", (unsigned char)*name, "_");
  }
  return text;
}

string unique_local_name(const string &stem) {
  static std::set<string> taken;
  string base;
  for (char letter : stem)
    base += ISIDNUM(letter) ? letter : '_';
  string name = base;
  for (int i = 1; !taken.insert(name).second; i++)
    name = join(base, "_", i);
  return name + '_' + SUFFIX_MARK;
}

/* The body of an extern inline function serves this unit alone. */
static bool is_local(tree decl) {
  return !TREE_PUBLIC(decl) || (TREE_CODE(decl) == FUNCTION_DECL &&
                                DECL_EXTERNAL(decl) && has_device_body(decl));
}

string symbol_name(tree decl) {
  static std::map<tree, string> local_names;
  if (!is_local(decl))
    return public_name(assembler_name(decl));
  string &name = local_names[decl];
  if (name.empty())
    name = unique_local_name(DECL_NAME(decl) ? assembler_name(decl) : "_");
  return name;
}

string user_name(tree decl) {
  return DECL_NAME(decl) ? lang_hooks.decl_printable_name(decl, 1) : "";
}

/* Never linkonce: LLVM's linker drops those that only later units use. */
const char *public_linkage(tree decl) {
  if (DECL_COMDAT(decl) || DECL_ONE_ONLY(decl))
    return "weak_odr ";
  return DECL_WEAK(decl) ? "weak " : "";
}

/* The C library's headers wrap its functions in host-only bodies, for
   _FORTIFY_SOURCE or for speed. */
static bool is_library_wrapper(tree function) {
  return DECL_EXTERNAL(function) &&
         (fndecl_built_in_p(function) ||
          (DECL_IN_SYSTEM_HEADER(function) &&
           has_attribute(function, "gnu_inline") &&
           *IDENTIFIER_POINTER(DECL_NAME(function)) != '_'));
}

bool has_device_body(tree function) {
  cgraph_node *node = cgraph_node::get(function);
  if (!node || !node->definition || is_library_wrapper(function) ||
      has_attribute(function, "ifunc"))
    return false;
  if (has_attribute(function, "omp declare target host") &&
      !has_attribute(function, "omp declare target nohost"))
    return false;
  if (node->alias)
    return node->analyzed && has_device_body(node->get_alias_target()->decl);
  return node->thunk || (DECL_STRUCT_FUNCTION(function) &&
                         DECL_STRUCT_FUNCTION(function)->cfg);
}

static bool is_replaceable(tree decl) {
  return TREE_PUBLIC(decl) && DECL_WEAK(decl) && !DECL_COMDAT(decl);
}

tree defining_function(tree function) {
  cgraph_node *node = cgraph_node::get(function);
  /* Fortran may declare a procedure apart from its definition. */
  if ((!node || !node->definition) && TREE_PUBLIC(function))
    for (symtab_node *other =
             symtab_node::get_for_asmname(DECL_ASSEMBLER_NAME(function));
         other; other = other->next_sharing_asm_name)
      if (other->definition && is_a<cgraph_node *>(other))
        node = as_a<cgraph_node *>(other);
  while (node && node->alias && node->analyzed && !node->ifunc_resolver &&
         !is_replaceable(node->decl))
    node = node->get_alias_target();
  return node ? node->decl : function;
}

bool is_translated(tree function) { return required_set.count(function) != 0; }

void require_function(tree function) {
  if (!has_device_body(function) || !required_set.insert(function).second)
    return;
  required.push_back(function);
  defined_names.insert(symbol_name(function));
  /* Other units may know it by another name, as with C++'s constructors. */
  ipa_ref *alias;
  FOR_EACH_ALIAS(cgraph_node::get(function), alias) {
    if (!is_local(alias->referring->decl))
      require_function(alias->referring->decl);
  }
}

tree next_required_function() {
  return required_done < required.size() ? required[required_done++]
                                         : NULL_TREE;
}

static string declare(const string &name, const string &shown_name,
                      const signature &interface) {
  string &declaration = declarations[name];
  if (declaration.empty())
    declaration = join("declare ", result_type(interface.result), " @", name,
                       "(", comma_list(parameter_types(interface)),
                       ") convergent nounwind \"" HEDDLE_NAME_ATTRIBUTE "\"=",
                       quoted(shown_name), "\n");
  return "@" + name;
}

string function_symbol(tree function, const signature &interface) {
  string name = symbol_name(function);
  if (!has_device_body(function))
    return declare(name,
                   fndecl_built_in_p(function) ? name : user_name(function),
                   interface);
  require_function(function);
  return "@" + name;
}

string library_symbol(const string &name, const signature &interface) {
  return declare(name, name, interface);
}

string function_declarations() {
  string text;
  for (const auto &[name, declaration] : declarations)
    if (!defined_names.count(name))
      text += declaration;
  return text;
}

} // namespace emit
