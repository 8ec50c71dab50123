/* What the translator's files share. docs/internals/translation.md gives the
   rules. */
#ifndef HEDDLE_EMIT_INTERNAL_H
#define HEDDLE_EMIT_INTERNAL_H

#include "plugin/emit/emit.h"

namespace emit {

using std::string;

/* An IR operand, of the register type of TYPE. */
struct value {
  tree type;
  string text;
};

/* Where an object lies in memory. */
struct place {
  string pointer;
  unsigned align;          /* in bytes */
  unsigned bit_offset = 0; /* below 8 */
  unsigned bit_count = 0;  /* 0 unless it is a bit-field */
  bool is_volatile = false;
  string alias_tag = {};
  string name = {}; /* for the value that is loaded */
};

/* A function's interface, in GCC's types. */
struct signature {
  tree result;
  std::vector<tree> parameters;
  bool is_variadic;
  bool has_chain;
};

/* Stands in a name for the unit's suffix, which depends on the whole text. */
const char SUFFIX_MARK = '\1';

/* text.cc: the text of instructions. A value is written with its type. */

string to_text(const value &operand);
inline string to_text(const string &text) { return text; }
inline string to_text(long number) { return std::to_string(number); }

template <typename... Parts> string join(const Parts &...parts) {
  string text;
  ((text += to_text(parts)), ...);
  return text;
}

template <typename Item> string comma_list(const std::vector<Item> &items) {
  string text;
  for (const Item &item : items)
    text += join(text.empty() ? "" : ", ", item);
  return text;
}

string quoted(const string &bytes);
bool has_prefix(const string &text, const char *prefix);
string metadata(const string &node);
string distinct_metadata(const string &node);
/* For a node that is mentioned before it is complete. */
string reserve_metadata();
void define_metadata(const string &name, const string &node);
string loop_metadata(const string &hint);
string all_metadata();

void begin_body();
string end_body();
string new_name(const char *stem);
void begin_block(const string &label);
void add_instruction(const string &text);
string add_entry_instruction(const char *stem, const string &text,
                             const string &line);
/* Runs the code up to end_if only if CONDITION holds. */
string begin_if(const value &condition);
void end_if(const string &label);

/* Adds an instruction that has no result. */
template <typename... Parts> void perform(const Parts &...parts) {
  add_instruction(join(parts...));
}

/* Adds an instruction and returns the name of its result. */
template <typename... Parts> string compute(const Parts &...parts) {
  string name = new_name("");
  perform(name, " = ", parts...);
  return name;
}

/* lines.cc */

string begin_subprogram(const string &name, location_t location);
void set_line(location_t location);
const string &current_line();
string line_tables();

/* types.cc */

bool is_aggregate(tree type);
bool is_pointer(tree type);
bool is_integer(tree type);
bool is_device_real(tree type);
bool is_double(tree type); /* of a device real */
tree scalar_type(tree type);
unsigned lane_count(tree type);
HOST_WIDE_INT size_of(tree type);
unsigned align_of(tree type);
string register_type(tree type);
string memory_type(tree type);
string shaped_like(tree type, const string &element);
/* The name of the arithmetic that TYPE needs and the device lacks, or null. */
const char *missing_arithmetic(tree type);

/* constants.cc */

value constant(tree node);
value integer(tree type, HOST_WIDE_INT number);
value zero(tree type);
value poison(tree type);
unsigned label_number(tree label);

/* initializers.cc: the contents of a global, as "TYPE CONSTANT". */

bool initializer_text(tree initial, HOST_WIDE_INT size, string *text);
string bytes_text(const string &bytes);

/* symbols.cc */

void begin_symbols(const emit_request &request);
string symbol_name(tree decl);
string unique_local_name(const string &stem);
string user_name(tree decl);
const char *public_linkage(tree decl);
bool has_attribute(tree decl, const char *name);
bool is_twin_marker(tree decl);
/* The decl whose body, if any, a use of FUNCTION means. */
tree defining_function(tree function);
bool has_device_body(tree function);
bool is_translated(tree function);
void require_function(tree function);
string function_symbol(tree function, const signature &interface);
string library_symbol(const string &name, const signature &interface);
tree next_required_function();
string function_declarations();

/* variables.cc */

bool is_device_variable(tree variable);
bool is_link_variable(tree variable);
string variable_symbol(tree variable);
bool lacks_initializer(const string &symbol);
string constant_symbol(tree node);
string string_symbol(const string &bytes, unsigned align);
const string &variable_definitions();
std::vector<emit_variable> &table_variables();

/* host-addresses.cc */

void note_indirect_call(const gcall *call);
bool is_virtual_table_pointer(tree reference); /* of a pointer type */
value device_virtual_table(const value &pointer);
/* For a function that only the host runs. */
string host_address_of(tree function);
/* Requires what they stand for. Returns whether there are new ones. */
bool list_host_addresses();
const string &host_address_listings();

/* addresses.cc */

void forget_locals();
void bind_local(tree decl, const place &where);
/* Empty unless the function has used DECL. */
string pointer_to_local(tree decl);
place temporary(tree type);
place temporary_bytes(HOST_WIDE_INT size, unsigned align);
const char *step_from(const string &pointer);
place displaced(const place &base, HOST_WIDE_INT bytes);
place place_of(tree reference);
value size_of_object(tree reference);

/* memory.cc */

value widen_for_memory(const value &operand);
value narrow_from_memory(tree type, const string &text);
value load(const place &from, tree type);
void store(const place &to, const value &operand);
void copy_bytes(const place &to, const place &from, const value &size);
void clear_bytes(const place &to, const value &size);
value evaluate(tree operand);
value evaluate_as(tree type, tree operand);
/* Does nothing if TARGET is null. */
void assign(tree target, const value &operand);
void assign_object(tree target, tree source);

/* pointer-names.cc */

value load_named_pointer(tree reference);

/* aliasing.cc */

string alias_tag(tree reference);
bool is_noalias(tree function, tree parameter);

/* conversions.cc */

value convert(tree type, const value &operand);
value reinterpret(tree type, const value &operand);
string resize(const string &text, unsigned from, unsigned to, bool is_signed);

/* wide-reals.cc */

bool is_wide_real(tree type);
value wide_unary(tree_code code, const value &operand);
value wide_binary(tree_code code, const value &left, const value &right);
string wide_compare(tree_code code, const value &left, const value &right);
value wide_convert(tree type, const value &operand);

/* operators.cc */

string math_flags();
value intrinsic(tree type, const string &name,
                const std::vector<value> &arguments);
value unary(tree_code code, tree type, const value &operand);
value binary(tree_code code, tree type, const value &left, const value &right);
/* An i1, or a vector of them. */
string compare_lanes(tree_code code, const value &left, const value &right);
value compare(tree_code code, const value &left, const value &right);
value choose(const value &condition, const value &yes, const value &no);

/* complex.cc */

value make_complex(tree type, const value &real, const value &imaginary);
value complex_unary(tree_code code, const value &operand);
value complex_binary(tree_code code, const value &left, const value &right);
value complex_compare(tree_code code, const value &left, const value &right);

/* vectors.cc: lanes are also the parts of a complex number. */

value lane(const value &vector, unsigned number);
value from_lanes(tree type, const std::vector<value> &lanes);
value splat(tree type, const value &element);
value vector_constructor(tree node);
value vector_permute(tree type, const value &first, const value &second,
                     const value &selector);

/* signatures.cc */

signature signature_of(tree function);
signature signature_of_call(const gcall *call);
bool uses_static_chain(tree function);
string parameter_type(tree type);
string result_type(tree type);
std::vector<string> parameter_types(const signature &interface);

/* calls.cc */

void translate_call(gcall *call);
value call_with(const string &callee, const signature &interface,
                const std::vector<string> &arguments);
value call_library(tree result, const string &name,
                   const std::vector<value> &arguments);
/* Reports that the current statement has no device form; returns poison. */
value unsupported(const string &construct, tree type = ptr_type_node);

/* varargs.cc */

void set_variadic_arguments(const string &pointer);
string pack_variadic_arguments(const gcall *call, unsigned first);
void translate_va_start(gcall *call);
void translate_va_copy(gcall *call);
void translate_va_arg(gcall *call);

/* builtins.cc, maths.cc, atomics.cc and x86.cc: false if CALL is none of
 * theirs. */

value argument(const gcall *call, unsigned number);
void set_result(const gcall *call, const value &result);
void translate_internal_call(gcall *call);
bool translate_builtin(gcall *call, tree callee);
bool translate_maths(gcall *call, combined_fn function);
bool translate_atomic(gcall *call, tree callee);
bool translate_x86_builtin(gcall *call, const string &name);
void translate_internal_compare_exchange(gcall *call);
void compiler_barrier();

/* statements.cc and control.cc */

void translate_statement(gimple *statement);
/* From FIRST on. The function returns on reaching END, which may be null. */
void translate_blocks(basic_block first, basic_block end);

/* function.cc: each returns a definition. */

string define_function(tree function);
string define_region(const emit_region &region, const char *flags);
string define_initializer(const emit_initializer &initializer,
                          const char *flags);
/* For one with the constructor attribute, or else the destructor attribute. */
string define_starter(tree function, bool is_constructor, const char *flags);
void translate_return(const greturn *statement);

} // namespace emit

#endif
