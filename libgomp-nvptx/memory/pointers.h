/* The pointers that a region uses without a section of their own. */
#ifndef HEDDLE_LIBGOMP_NVPTX_POINTERS_H
#define HEDDLE_LIBGOMP_NVPTX_POINTERS_H

#include "libgomp-nvptx/construct.h"

/* libgomp 12 makes such a pointer null unless its target was there before the
   construct. This keeps one into an object that the construct itself maps, and
   one that is a device address already. It changes the arrays of the maps. */
void keep_pointers(const struct construct *construct);

/* Whether ADDRESS is in a constant, such as a literal that Fortran passes as an
   argument. A region cannot have changed that, and must not copy it back. */
bool is_read_only(const void *address);

#endif
