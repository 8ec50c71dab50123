/* Reads a Fortran directive from the source, for what gfortran drops. */
#ifndef HEDDLE_DIRECTIVE_TEXT_H
#define HEDDLE_DIRECTIVE_TEXT_H

#include "plugin/gcc.h"

/* A Fortran target directive, in lower case and with its lines joined. Empty if
   the source cannot be read. */
std::string target_directive_at(location_t location);

#endif
