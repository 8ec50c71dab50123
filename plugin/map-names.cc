/* Lets the libgomp plugin name a region's variables in its messages. */
#include "plugin/twin.h"

#include "image.h"

static tree addressed_by(const gcall *launch, unsigned argument) {
  tree address = gimple_call_arg(launch, argument);
  return TREE_CODE(address) == ADDR_EXPR ? TREE_OPERAND(address, 0) : NULL_TREE;
}

/* A region takes a record that has a field for each slot. */
static std::vector<std::string> slot_names(tree region) {
  std::vector<std::string> names;
  tree record = TREE_TYPE(TREE_TYPE(DECL_ARGUMENTS(region)));
  if (TREE_CODE(record) != RECORD_TYPE)
    return names;
  for (tree field = TYPE_FIELDS(record); field; field = DECL_CHAIN(field)) {
    std::string name =
        DECL_NAME(field) ? IDENTIFIER_POINTER(DECL_NAME(field)) : "";
    names.push_back(name.substr(0, name.find('.')));
  }
  return names;
}

void name_maps(gcall *launch) {
  tree kinds = addressed_by(launch, KINDS_ARGUMENT);
  if (!kinds || !VAR_P(kinds) || !TREE_STATIC(kinds))
    return;
  std::vector<std::string> names =
      slot_names(addressed_by(launch, REGION_ARGUMENT));
  if (names.size() != CONSTRUCTOR_NELTS(DECL_INITIAL(kinds)))
    return;
  std::string bytes;
  for (const constructor_elt &element : CONSTRUCTOR_ELTS(DECL_INITIAL(kinds))) {
    unsigned short kind = tree_to_uhwi(element.value);
    bytes.append(reinterpret_cast<const char *>(&kind), sizeof kind);
  }
  for (const std::string &name : names)
    bytes += name + '\0';
  bytes.resize(ROUND_UP(bytes.size(), sizeof(unsigned short)));
  gimple_call_set_arg(launch, KINDS_ARGUMENT,
                      build_string_literal(bytes.size(), bytes.data(),
                                           short_unsigned_type_node));
  add_launch_flag(launch, HEDDLE_NAMES_FOLLOW_KINDS);
}
