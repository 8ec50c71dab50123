/* Reads directives from the source, for what GCC drops. */
#ifndef HEDDLE_DIRECTIVE_TEXT_H
#define HEDDLE_DIRECTIVE_TEXT_H

#include "plugin/gcc.h"

/* A Fortran target directive, in lower case and with its lines joined. Empty if
   the source cannot be read. */
std::string target_directive_at(location_t location);

/* The same for any Fortran statement, without its comments. */
std::string fortran_statement_at(location_t location);

/* The items of a #pragma's clauses that map or move data, in order. */
std::vector<std::string> items_at(location_t location);
bool is_openacc_at(location_t location);
bool is_combined_openacc(location_t location);
/* Splits TEXT at each SEPARATOR that no brackets hold. */
std::vector<std::string> split(const std::string &text, char separator);
/* What each outermost pair of brackets holds, after what comes before it. */
std::vector<std::pair<std::string, std::string>>
groups_in(const std::string &text, char open, char close);

bool can_read_source();
/* The user's lines that hold any of the PHRASES, which are in lower case and
   have no spaces or quotes. In C and C++ any line may be part of a directive,
   through a macro or an attribute. */
std::vector<location_t>
directives_with(std::initializer_list<const char *> phrases);

#endif
