/* A region's objects may overlap on the host, as when a program passes one
   array twice. libgomp then stops, misplaces the objects that follow, or maps
   only the smaller. So a data region around the construct maps each group as
   one. */
#ifndef HEDDLE_LIBGOMP_NVPTX_OVERLAPS_H
#define HEDDLE_LIBGOMP_NVPTX_OVERLAPS_H

#include "libgomp-nvptx/construct.h"

/* That data region, whose maps are for free. Most constructs need none, and get
   one with no maps. */
struct construct region_for_overlaps(const struct construct *construct);

#endif
