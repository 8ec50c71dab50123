/* A whole unit: what it offers the device, and the module around that. */
#include "plugin/emit/internal.h"

#include "markers.h"
#include "plugin/build.h"

#include <file-prefix-map.h>

namespace emit {

static const char TARGET[] =
    "target datalayout = "
    "\"e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64\"\n"
    "target triple = \"nvptx64-nvidia-cuda\"\n\n";

/* Whether another unit's device code may call it. A unit that uses an inline
   function or an implicit instantiation has a body of its own. */
static bool is_exported(cgraph_node *node) {
  tree function = node->decl;
  return (has_attribute(function, "omp declare target") ||
          has_attribute(function, TAG_PURE)) &&
         TREE_PUBLIC(function) && !DECL_EXTERNAL(function) &&
         (!DECL_COMDAT(function) || node->forced_by_abi);
}

static void require_exports() {
  cgraph_node *function;
  FOR_EACH_DEFINED_FUNCTION(function) {
    if (is_exported(function))
      require_function(function->decl);
  }
  varpool_node *variable;
  FOR_EACH_VARIABLE(variable) {
    tree decl = variable->decl;
    if (is_device_variable(decl) && !DECL_EXTERNAL(decl) &&
        !DECL_THREAD_LOCAL_P(decl) && !DECL_HAS_VALUE_EXPR_P(decl) &&
        !DECL_HARD_REGISTER(decl) && variable->definition)
      variable_symbol(decl);
  }
}

/* Constants that no directive can name, and whose values other units do not
   see: a Fortran module's parameter arrays, virtual tables and default values,
   and the type_info of a C++ class whose key function is here. */
static bool is_exported_constant(varpool_node *node) {
  tree variable = node->decl;
  if (!TREE_PUBLIC(variable) || DECL_EXTERNAL(variable))
    return false;
  if (lang_GNU_Fortran())
    return DECL_ARTIFICIAL(variable) || TREE_READONLY(variable);
  return has_prefix(node->asm_name(), "_ZTI");
}

static void require_constants() {
  varpool_node *variable;
  FOR_EACH_DEFINED_VARIABLE(variable) {
    if (is_exported_constant(variable))
      variable_symbol(variable->decl);
  }
}

/* Where the device has its own, the host's objects must be attached to that. */
static void list_type_tables() {
  varpool_node *variable;
  FOR_EACH_VARIABLE(variable) {
    if (is_type_table(variable->decl))
      table_variables().push_back({variable->decl,
                                   xstrdup(symbol_name(variable->decl).c_str()),
                                   false});
  }
}

/* FNV-1a, over TEXT and its end. */
static void add_to_hash(uint64_t *hash, const char *text) {
  do
    *hash = (*hash ^ (unsigned char)*text) * 0x100000001b3;
  while (*text++);
}

/* Units that are linked together differ in their device code, their symbols,
   their file or their macros. */
static string unit_suffix(const string &text) {
  uint64_t hash = 0xcbf29ce484222325;
  add_to_hash(&hash, text.c_str());
  symtab_node *node;
  FOR_EACH_DEFINED_SYMBOL(node) {
    if (TREE_PUBLIC(node->decl))
      add_to_hash(&hash, node->asm_name());
  }
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    if (save_decoded_options[i].opt_index == OPT_D)
      add_to_hash(&hash, save_decoded_options[i].arg);
  char digits[sizeof hash * 2 + 1];
  snprintf(digits, sizeof digits, "%016" PRIx64, hash);
  return digits;
}

static const char *with_suffix(const string &text, const string &suffix) {
  string result;
  for (char letter : text) {
    if (letter == SUFFIX_MARK)
      result += suffix;
    else
      result += letter;
  }
  return xstrdup(result.c_str());
}

static const char *with_heading(const char *lines) {
  return xstrdup(join(HEDDLE_IR_HEADER, HEDDLE_IR_VERSION, " ",
                      heddle_ir_checksum(lines), "\n", lines)
                     .c_str());
}

static string define_required_functions() {
  string text;
  while (tree function = next_required_function())
    text += define_function(function);
  return text;
}

/* Those of declare target functions. */
static string define_starters(bool are_constructors, const char *flags) {
  std::vector<tree> functions;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION(node) {
    tree function = node->decl;
    if (has_attribute(function,
                      are_constructors ? "constructor" : "destructor") &&
        has_attribute(function, "omp declare target") &&
        has_device_body(function) && !DECL_ARTIFICIAL(function))
      functions.push_back(function);
  }
  std::sort(functions.begin(), functions.end(),
            [](tree a, tree b) { return DECL_UID(a) < DECL_UID(b); });
  string text;
  for (tree function : functions)
    text += define_starter(function, are_constructors, flags);
  return text;
}

static string translate_functions(const emit_request &request) {
  string text;
  for (unsigned i = 0; i < request.region_count; i++)
    text += define_region(request.regions[i], request.flags);
  text += define_starters(false, request.flags);
  text += define_starters(true, request.flags);
  for (const emit_initializer &initializer : request.initializers)
    text += define_initializer(initializer, request.flags);
  require_exports();
  return text + define_required_functions();
}

} // namespace emit

emit_result emit_unit(const emit_request &request) {
  using namespace emit;
  begin_symbols(request);
  string functions = translate_functions(request);
  while (list_host_addresses())
    functions += define_required_functions();
  bool only_constants = functions.empty() && table_variables().empty();
  if (!only_constants)
    list_type_tables();
  require_constants();
  functions += define_required_functions();
  if (functions.empty() && variable_definitions().empty() &&
      host_address_listings().empty())
    return {};
  string text = join(
      "source_filename = ", quoted(remap_debug_filename(main_input_filename)),
      "\n", TARGET, variable_definitions(), host_address_listings(), "\n",
      functions, function_declarations(), "\n", line_tables());
  text += all_metadata();

  string suffix = unit_suffix(text);
  for (unsigned i = 0; i < request.region_count; i++)
    request.regions[i].name =
        with_suffix(symbol_name(request.regions[i].function), suffix);
  std::vector<emit_variable> &variables = table_variables();
  for (emit_variable &variable : variables)
    variable.name = with_suffix(variable.name, suffix);
  return {with_heading(with_suffix(text, suffix)), variables.data(),
          (unsigned)variables.size(), only_constants};
}
