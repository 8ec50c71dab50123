/* Says where each variable lies, by an instruction that does nothing, so that
   the GPU's code stays the same. markers.h gives the form. */
#include "plugin/emit/debug.h"

#include "markers.h"

namespace emit {

enum { DWARF_DEREF = 0x06, DWARF_PLUS_UCONST = 0x23 };

/* A pointer, and the DWARF operations that lead from it to an object. */
struct route {
  string start, operations;
};

static string function_scope, function_file;
static std::map<tree, string> nodes; /* of blocks and variables */

bool describes_variables() {
  return debug_info_level >= DINFO_LEVEL_NORMAL &&
         (!optimize || optimize_debug);
}

void forget_scopes(const string &subprogram, const string &file) {
  function_scope = subprogram;
  function_file = file;
  nodes.clear();
}

static string scope_of(tree block) {
  if (!block || TREE_CODE(block) != BLOCK)
    return function_scope;
  tree outer = BLOCK_SUPERCONTEXT(block);
  if (!BLOCK_VARS(block) || !outer || TREE_CODE(outer) != BLOCK)
    return scope_of(outer);
  if (!nodes.count(block)) {
    string parent = scope_of(outer);
    nodes[block] = distinct_metadata(join("!DILexicalBlock(scope: ", parent,
                                          ", file: ", function_file, ")"));
  }
  return nodes[block];
}

string scope_at(location_t location) {
  return describes_variables() ? scope_of(LOCATION_BLOCK(location))
                               : function_scope;
}

static bool add_offset(route *way, HOST_WIDE_INT bytes) {
  if (bytes > 0)
    way->operations += join(", i64 ", DWARF_PLUS_UCONST, ", i64 ", bytes);
  return bytes >= 0;
}

static bool find_object(tree object, route *way);

static bool find_pointee(tree pointer, route *way) {
  STRIP_NOPS(pointer);
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return find_object(TREE_OPERAND(pointer, 0), way);
  if (!find_object(pointer, way))
    return false;
  way->operations += join(", i64 ", DWARF_DEREF);
  return true;
}

/* To GCC, a shared or mapped variable is a member of its region's argument. */
static bool find_object(tree object, route *way) {
  switch (TREE_CODE(object)) {
  case VAR_DECL:
  case PARM_DECL:
  case RESULT_DECL:
    way->start = pointer_to_local(object);
    if (way->start.empty() && DECL_HAS_VALUE_EXPR_P(object))
      return find_object(DECL_VALUE_EXPR(object), way);
    return !way->start.empty();
  case COMPONENT_REF:
    return tree_fits_shwi_p(byte_position(TREE_OPERAND(object, 1))) &&
           find_object(TREE_OPERAND(object, 0), way) &&
           add_offset(way, int_byte_position(TREE_OPERAND(object, 1)));
  case INDIRECT_REF:
    return find_pointee(TREE_OPERAND(object, 0), way);
  case MEM_REF:
    return find_pointee(TREE_OPERAND(object, 0), way) &&
           add_offset(way, mem_ref_offset(object).force_shwi().to_constant());
  case NOP_EXPR:
  case VIEW_CONVERT_EXPR:
    return find_object(TREE_OPERAND(object, 0), way);
  default:
    return false;
  }
}

/* Whether the user thinks of VARIABLE as what it points to. */
static bool stands_for_pointee(tree variable) {
  tree type = TREE_TYPE(variable);
  return POINTER_TYPE_P(type) &&
         (lang_GNU_Fortran() || DECL_BY_REFERENCE(variable));
}

/* DETAILS are the fields of a DILocalVariable that set this one apart. */
static string describe(tree variable, route way, const string &scope,
                       const string &details) {
  tree type = TREE_TYPE(variable);
  if (stands_for_pointee(variable)) {
    way.operations += join(", i64 ", DWARF_DEREF);
    type = TREE_TYPE(type);
  }
  string node = distinct_metadata(
      join("!DILocalVariable(scope: ", scope, ", file: ", function_file,
           ", line: ", DECL_SOURCE_LINE(variable),
           ", type: ", describe_type(type), ", ", details, ")"));
  add_entry_instruction(
      "variable",
      join("getelementptr i8, ptr ", way.start,
           ", i64 0, !" HEDDLE_VARIABLE_METADATA " ",
           metadata(join("!{", node, way.operations, "}"))),
      metadata(join("!DILocation(line: 0, scope: ", scope, ")")));
  return nodes[variable] = node;
}

string describe_bound(tree bound) {
  STRIP_NOPS(bound);
  route way;
  if (nodes.count(bound))
    return nodes[bound];
  return DECL_P(bound) && find_object(bound, &way)
             ? describe(bound, way, function_scope, "flags: DIFlagArtificial")
             : "";
}

/* Empty for a variable of the compiler's. */
static string name_field(tree variable) {
  string name =
      DECL_NAME(variable) ? IDENTIFIER_POINTER(DECL_NAME(variable)) : "";
  if (name.empty() || (DECL_ARTIFICIAL(variable) && name != "this"))
    return "";
  return "name: " + quoted(name);
}

void describe_global(tree variable, const string &symbol) {
  if (describes_variables() && !nodes.count(variable) &&
      !name_field(variable).empty())
    describe(variable, {symbol, ""}, function_scope, name_field(variable));
}

static void describe_local(tree variable, tree block, long argument) {
  route way;
  if (!name_field(variable).empty() && find_object(variable, &way))
    describe(variable, way, scope_of(block),
             join(name_field(variable), ", arg: ", argument));
}

static void describe_block(tree block) {
  for (tree decl = BLOCK_VARS(block); decl; decl = DECL_CHAIN(decl))
    if (VAR_P(decl))
      describe_local(decl, block, 0);
  for (tree inner = BLOCK_SUBBLOCKS(block); inner; inner = BLOCK_CHAIN(inner))
    describe_block(inner);
}

void describe_locals(tree function) {
  if (!describes_variables())
    return;
  long number = 0;
  for (tree each = DECL_ARGUMENTS(function); each; each = DECL_CHAIN(each))
    describe_local(each, NULL_TREE, ++number);
  tree outermost = DECL_INITIAL(function);
  if (outermost && TREE_CODE(outermost) == BLOCK)
    describe_block(outermost);
}

} // namespace emit
