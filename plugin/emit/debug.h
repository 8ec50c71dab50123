/* Variables and types for a debugger, which only the emulator's code keeps. */
#ifndef HEDDLE_EMIT_DEBUG_H
#define HEDDLE_EMIT_DEBUG_H

#include "plugin/emit/internal.h"

namespace emit {

/* debug-variables.cc */

/* Under -g, at -O0 or -Og. */
bool describes_variables();

/* Starts a function. */
void forget_scopes(const string &subprogram, const string &file);
string scope_at(location_t location);
void describe_global(tree variable, const string &symbol);
/* After the body has been translated. */
void describe_locals(tree function);
/* A variable with the value of BOUND, or "" if this function has none. */
string describe_bound(tree bound);

/* debug-types.cc */

const char *source_language();
string describe_type(tree type);

} // namespace emit

#endif
