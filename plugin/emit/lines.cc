/* Line tables: the link step reports errors and remarks by them. */
#include "plugin/emit/debug.h"

#include <file-prefix-map.h>

namespace emit {

static string subprogram, subprogram_file, line;

static string file_node(const char *name, const char *directory = "") {
  return metadata(
      join("!DIFile(filename: ", quoted(remap_debug_filename(name ? name : "")),
           ", directory: ", quoted(directory), ")"));
}

static const string &compile_unit() {
  static const string unit = distinct_metadata(
      join("!DICompileUnit(language: ", source_language(),
           ", producer: \"heddle\", file: ",
           file_node(main_input_filename,
                     describes_variables() ? remap_debug_filename(get_src_pwd())
                                           : ""),
           ", isOptimized: true, emissionKind: DebugDirectivesOnly)"));
  return unit;
}

static void move_to(const expanded_location &where, const string &scope) {
  const int largest_column = 65535;
  line = metadata(join("!DILocation(line: ", where.line, ", column: ",
                       where.column > largest_column ? 0 : where.column,
                       ", scope: ", scope, ")"));
}

string begin_subprogram(const string &name, location_t location) {
  expanded_location where = expand_location(location);
  const string &unit = compile_unit();
  subprogram_file = file_node(where.file ? where.file : main_input_filename);
  subprogram = distinct_metadata(join(
      "!DISubprogram(name: ", quoted(name), ", scope: ", subprogram_file,
      ", file: ", subprogram_file, ", line: ", where.line,
      ", type: ", metadata("!DISubroutineType(types: !{})"),
      ", spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: ", unit, ")"));
  forget_scopes(subprogram, subprogram_file);
  move_to(where, subprogram);
  return subprogram;
}

/* A statement with no place of its own keeps that of the one before. */
void set_line(location_t location) {
  if (LOCATION_LOCUS(location) <= BUILTINS_LOCATION)
    return;
  expanded_location where = expand_location(location);
  string file = file_node(where.file);
  string scope = scope_at(location);
  if (file == subprogram_file)
    move_to(where, scope);
  else
    move_to(where, metadata(join("!DILexicalBlockFile(scope: ", scope,
                                 ", file: ", file, ", discriminator: 0)")));
}

const string &current_line() { return line; }

string line_tables() {
  return join("!llvm.dbg.cu = !{", compile_unit(), "}\n!llvm.module.flags = !{",
              metadata("!{i32 2, !\"Debug Info Version\", i32 3}"), "}\n");
}

} // namespace emit
