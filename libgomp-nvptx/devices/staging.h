/* The driver copies pageable memory through pinned buffers on one thread, which
   is several times slower than the bus. This does so on several. */
#ifndef HEDDLE_STAGING_H
#define HEDDLE_STAGING_H

#include "libgomp-nvptx/devices/device.h"

enum { LEAST_STAGED_BYTES = 8 << 20 };

struct staging *create_staging(struct device *device, enum direction direction);

/* A copy between host and device, complete on return. Returns false, having
   done nothing, if the calling thread may use only one processor. */
bool copy_staged(struct staging *staging, void *to, const void *from,
                 size_t size);

#endif
