/* GCC's parsers for C and C++ know nothing of 'init', 'set' and 'shutdown', and
   a plugin cannot ask them to read an expression. So the preprocessor turns
   those directives into calls:

     #pragma acc set device_num(rank % 4) if(has_gpu)

     if (has_gpu) { acc_set_device_num((rank % 4), CURRENT); } else {}

   The arguments are the user's own tokens, so an error in one has its place. */
#include "plugin/openacc/openacc.h"

#include <cpplib.h>

/* gfortran has none. */
extern cpp_reader *parse_in __attribute__((weak));
/* No header of a plugin's has it. Nothing else inserts tokens. */
extern "C" void _cpp_push_token_context( // NOLINT(bugprone-reserved-identifier)
    cpp_reader *, cpp_hashnode *, const cpp_token *, unsigned);

namespace openacc {
namespace {

using tokens = std::vector<cpp_token>;

/* The program need not include openacc.h, so the routines get other names. */
#define PREFIX "__builtin_heddle_"

cpp_callbacks front_ends;
std::vector<tokens> statements; /* The preprocessor points into these. */
bool is_pending;                /* The last has still to be inserted. */

std::string name_in(const cpp_token &token) {
  return token.type == CPP_NAME ? (const char *)NODE_NAME(token.val.node.node)
                                : "";
}

/* The values of acc_device_t. Null for an unknown NAME. */
const char *device_type_named(const std::string &name) {
  static const std::map<std::string, const char *> types = {
      {"*", "1"},         {"default", "1"}, {"host", "2"},
      {"multicore", "2"}, {"nvidia", "5"},  {"radeon", "8"}};
  auto found = types.find(name);
  return found == types.end() ? NULL : found->second;
}

class directive {
public:
  /* It reads the rest of the line. */
  explicit directive(cpp_reader *reader) : reader(reader) {
    for (const cpp_token *next;
         (next = cpp_get_token(reader))->type != CPP_EOF;)
      if (next->type != CPP_PADDING)
        line.push_back(*next);
    name = name_in(line[1]);
    location = line[1].src_loc;
  }

  /* Empty after an error. */
  tokens statement() {
    if (!read_clauses())
      return {};
    if (clauses.count("if"))
      write("if", clauses["if"]);
    write("{");
    if (types.empty())
      write_calls(NULL);
    for (const char *type : types)
      write_calls(type);
    if (clauses.count("default_async")) {
      write(PREFIX "acc_set_default_async", clauses["default_async"]);
      write(";");
    }
    write(clauses.count("if") ? "} else { }" : "}");
    return written;
  }

private:
  cpp_reader *reader;
  tokens line, written;
  std::string name;
  location_t location;
  std::map<std::string, tokens> clauses; /* Each argument has its brackets. */
  std::vector<const char *> types;

  bool refuse(const cpp_token &token, const char *expected) const {
    error_at(token.src_loc, "expected %s in %<#pragma acc %s%>", expected,
             name.c_str());
    return false;
  }

  bool read_clauses() {
    for (size_t at = 2; at < line.size();) {
      const cpp_token &first = line[at++];
      std::string clause = name_in(first);
      if (first.type == CPP_COMMA)
        continue;
      if (clause == "dtype")
        clause = "device_type";
      if (clause != "device_type" && clause != "device_num" && clause != "if" &&
          (clause != "default_async" || name != "set"))
        return refuse(first, "a valid clause");
      if (clauses.count(clause))
        return refuse(first, "no clause to be repeated");
      tokens &argument = clauses[clause];
      int depth = 0;
      while (at < line.size() && (depth || argument.empty())) {
        argument.push_back(line[at++]);
        depth += (argument.back().type == CPP_OPEN_PAREN) -
                 (argument.back().type == CPP_CLOSE_PAREN);
      }
      if (depth || argument.size() < 3)
        return refuse(first, "an argument in parentheses");
      if (clause == "device_type" && !read_types(argument))
        return false;
    }
    return name != "set" || clauses.size() > clauses.count("if") ||
           refuse(line[1], "device_type, device_num or default_async");
  }

  bool read_types(const tokens &list) {
    for (size_t at = 1; at + 1 < list.size(); at++) {
      if (list[at].type == CPP_COMMA && name != "set")
        continue;
      types.push_back(device_type_named(
          list[at].type == CPP_MULT ? "*" : name_in(list[at])));
      if (!types.back())
        return refuse(list[at], "a type of device, such as nvidia or host,");
    }
    return true;
  }

  /* TYPE is null for the current one. 'shutdown' acts on all its devices. */
  void write_calls(const char *type) {
    std::string rest = std::string(type ? type : "- 1") + " ) ;";
    if (clauses.count("device_num") && name != "shutdown") {
      write(PREFIX "acc_set_device_num (", clauses["device_num"]);
      write(", " + rest);
    }
    if (name != "set")
      write(PREFIX "acc_" + name + " ( " + rest);
    else if (type)
      write(PREFIX "acc_set_device_type ( " + rest);
  }

  /* Spaces separate the WORDS. */
  void write(const std::string &words, const tokens &argument = {}) {
    static const std::map<std::string, cpp_ttype> punctuation = {
        {"(", CPP_OPEN_PAREN},  {")", CPP_CLOSE_PAREN}, {"{", CPP_OPEN_BRACE},
        {"}", CPP_CLOSE_BRACE}, {",", CPP_COMMA},       {";", CPP_SEMICOLON},
        {"-", CPP_MINUS}};
    for (size_t start = 0, end; start < words.size(); start = end + 1) {
      end = MIN(words.find(' ', start), words.size());
      std::string word = words.substr(start, end - start);
      cpp_token token = {};
      token.src_loc = location;
      token.flags = PREV_WHITE;
      token.type = punctuation.count(word) ? punctuation.at(word)
                   : ISDIGIT(word[0])      ? CPP_NUMBER
                                           : CPP_NAME;
      cpp_hashnode *node =
          cpp_lookup(reader, (const unsigned char *)word.c_str(), word.size());
      if (token.type == CPP_NAME)
        token.val.node = {node, node};
      else if (token.type == CPP_NUMBER)
        token.val.str = {NODE_LEN(node), NODE_NAME(node)};
      written.push_back(token);
    }
    written.insert(written.end(), argument.begin(), argument.end());
  }
};

/* The preprocessor would discard tokens that were inserted now. So they follow
   an empty statement, on a line of its own. */
void read_unknown_pragma(cpp_reader *reader, location_t location) {
  std::string name = name_in(*cpp_peek_token(reader, 0)) == "acc"
                         ? name_in(*cpp_peek_token(reader, 1))
                         : "";
  if (name != "init" && name != "set" && name != "shutdown") {
    if (front_ends.def_pragma)
      front_ends.def_pragma(reader, location);
    return;
  }
  /* The text of a _Pragma has the file of the text around it. */
  cpp_buffer *buffer = cpp_get_buffer(reader), *outer = cpp_get_prev(buffer);
  if (outer && cpp_get_file(outer) == cpp_get_file(buffer)) {
    error_at(location,
             "%<_Pragma%> cannot hold %<acc %s%>; write a %<#pragma%>, or call "
             "the routine that does the same",
             name.c_str());
    return;
  }
  statements.push_back(directive(reader).statement());
  is_pending = !statements.back().empty();
  static unsigned char empty_statement[] = ";\n";
  if (is_pending)
    cpp_push_buffer(reader, empty_statement, 1, true);
}

void start_line(cpp_reader *reader, const cpp_token *first, int is_argument) {
  if (front_ends.line_change)
    front_ends.line_change(reader, first, is_argument);
  if (std::exchange(is_pending, false))
    _cpp_push_token_context(reader, NULL, statements.back().data(),
                            statements.back().size());
}

} // namespace

void watch_pragmas(void *, void *) {
  cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
  front_ends = *callbacks;
  callbacks->def_pragma = read_unknown_pragma;
  callbacks->line_change = start_line;
}

void declare_pragmas_routines(void *, void *) {
  for (const char *name : {"acc_init", "acc_shutdown", "acc_set_default_async",
                           "acc_set_device_type", "acc_set_device_num"}) {
    tree second = strstr(name, "num") ? integer_type_node : NULL_TREE;
    add_builtin_function((PREFIX + std::string(name)).c_str(),
                         build_function_type_list(void_type_node,
                                                  integer_type_node, second,
                                                  NULL_TREE),
                         0, NOT_BUILT_IN, name, NULL_TREE);
  }
}

} // namespace openacc
