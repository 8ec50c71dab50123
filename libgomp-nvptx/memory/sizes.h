/* What to say of a mapped object whose size is too large, or is nonsense. */
#ifndef HEDDLE_SIZES_H
#define HEDDLE_SIZES_H

#include "libgomp-nvptx/construct.h"

/* Ends the program if CONSTRUCT maps memory that cannot exist. */
void check_sizes(const struct construct *construct);

/* Ends it with PROBLEM, the construct's place, and its largest object. */
_Noreturn void blame_largest_object(const struct construct *construct,
                                    const char *problem);

#endif
