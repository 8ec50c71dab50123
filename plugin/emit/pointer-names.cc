/* Names the loads of pointers after the user's variables and members, for the
   emulator's reports. markers.h gives the form. */
#include "plugin/emit/internal.h"

#include "markers.h"

namespace emit {

/* GCC's own names, such as "a.0" or "_data", mean nothing to the user. */
static string plain_name(tree decl) {
  string name = DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
  if (lang_GNU_Fortran() && has_prefix(name, "_"))
    return "";
  return name.substr(0, name.find_first_of(".:"));
}

static bool is_descriptors_pointer(tree field) {
  return lang_GNU_Fortran() && plain_name(field) == "data" &&
         DECL_CHAIN(field) && plain_name(DECL_CHAIN(field)) == "offset";
}

static string path_of(tree reference) {
  if (DECL_P(reference))
    return plain_name(reference);
  if (!handled_component_p(reference))
    return "";
  string owner = path_of(TREE_OPERAND(reference, 0));
  if (TREE_CODE(reference) != COMPONENT_REF)
    return owner;
  tree field = TREE_OPERAND(reference, 1);
  if (is_descriptors_pointer(field) || plain_name(field).empty())
    return owner;
  return join(owner, lang_GNU_Fortran() ? "%" : ".", plain_name(field));
}

value load_named_pointer(tree reference) {
  place from = place_of(reference);
  string number = new_name("").substr(strlen("%."));
  from.name = "%" + quoted(join(HEDDLE_POINTER_PREFIX, path_of(reference), ":",
                                number));
  return load(from, TREE_TYPE(reference));
}

} // namespace emit
