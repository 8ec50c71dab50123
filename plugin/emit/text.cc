/* Collects the text of instructions and metadata. */
#include "plugin/emit/internal.h"

namespace emit {

static string entry_block, other_blocks;
static unsigned name_count;
static string metadata_text;
static unsigned metadata_count;
static std::map<string, string> metadata_names;

string to_text(const value &operand) {
  return join(register_type(operand.type), " ", operand.text);
}

string quoted(const string &bytes) {
  static const char digits[] = "0123456789ABCDEF";
  string text = "\"";
  for (unsigned char byte : bytes) {
    if (ISPRINT(byte) && byte != '"' && byte != '\\')
      text += (char)byte;
    else
      text += {'\\', digits[byte >> 4], digits[byte & 15]};
  }
  return text + "\"";
}

bool has_prefix(const string &text, const char *prefix) {
  return text.compare(0, strlen(prefix), prefix) == 0;
}

string reserve_metadata() { return join("!", metadata_count++); }

void define_metadata(const string &name, const string &node) {
  metadata_text += join(name, " = ", node, "\n");
}

static string add_metadata(const string &node) {
  string name = reserve_metadata();
  define_metadata(name, node);
  return name;
}

string metadata(const string &node) {
  string &name = metadata_names[node];
  if (name.empty())
    name = add_metadata(node);
  return name;
}

string distinct_metadata(const string &node) {
  return add_metadata("distinct " + node);
}

/* A loop's node starts with itself. */
string loop_metadata(const string &hint) {
  string property = metadata(hint);
  return distinct_metadata(join("!{!", metadata_count, ", ", property, "}"));
}

string all_metadata() { return metadata_text; }

void begin_body() {
  entry_block = "entry:\n";
  other_blocks.clear();
  name_count = 0;
}

string end_body() { return join("{\n", entry_block, other_blocks, "}\n\n"); }

string new_name(const char *stem) {
  string name = "%";
  for (; *stem; stem++)
    if (ISALPHA(*stem) || *stem == '_')
      name += *stem;
  return join(name, ".", name_count++);
}

void begin_block(const string &label) {
  other_blocks += join(label.substr(1), ":\n");
}

static string instruction_line(const string &text, const string &line) {
  return join("  ", text, ", !dbg ", line, "\n");
}

void add_instruction(const string &text) {
  other_blocks += instruction_line(text, current_line());
}

string add_entry_instruction(const char *stem, const string &text,
                             const string &line) {
  string name = new_name(stem);
  entry_block += instruction_line(join(name, " = ", text), line);
  return name;
}

string begin_if(const value &condition) {
  string then = new_name("then"), after = new_name("after");
  perform("br ", condition, ", label ", then, ", label ", after);
  begin_block(then);
  return after;
}

void end_if(const string &label) {
  perform("br label ", label);
  begin_block(label);
}

} // namespace emit
