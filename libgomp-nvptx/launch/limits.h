/* Copies of kernels under limits on their registers, made when tuning asks. */
#ifndef HEDDLE_LIMITS_H
#define HEDDLE_LIMITS_H

#include "libgomp-nvptx/launch/loaded.h"

/* Null if there can be none. Unless it WAITS, another thread compiles it, and
   until that is done this sets *IS_PENDING. */
void *limited_kernel(struct device *device, const struct loaded_region *loaded,
                     uint32_t variant, uint32_t registers, bool waits,
                     bool *is_pending);

/* Unloads and frees a variant's list. */
void forget_limited(struct device *device, struct limited *kernels);

#endif
