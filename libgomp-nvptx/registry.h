/* The program's device images, and how they match its host tables. */
#ifndef HEDDLE_REGISTRY_H
#define HEDDLE_REGISTRY_H

#include "libgomp-nvptx/devices/device.h"
#include "libgomp-nvptx/libgomp.h"

/* Whether there are images, and each has code of a kind in the mask. */
bool every_image_has(unsigned kinds);

/* By the host's version of it; null if there is none. */
const struct heddle_region *region_of(const void *function);

/* DATA is what libgomp holds for an image. Returns how many device addresses
   there are in *RANGES, which libgomp frees. */
int load_image(struct device *device, const void *data,
               struct gomp_range **ranges);
void unload_image(struct device *device, const void *data);

/* At exit: runs the destructors of the C++ objects on DEVICE. */
void destroy_objects(struct device *device);

#endif
