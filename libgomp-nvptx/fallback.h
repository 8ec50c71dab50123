/* Which device gets a construct, and what is said when that is the host. */
#ifndef HEDDLE_FALLBACK_H
#define HEDDLE_FALLBACK_H

#include "libgomp-nvptx/construct.h"

/* The number of the construct's device if it is ours, or else -1. */
int device_for(const struct construct *construct);

#endif
