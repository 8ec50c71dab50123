/* The program's device images, and their copies on each device. */
#ifndef HEDDLE_REGISTRY_H
#define HEDDLE_REGISTRY_H

#include "libgomp-nvptx/devices/device.h"
#include "libgomp-nvptx/libgomp.h"

struct occupancy {
  struct occupancy *next;
  uint32_t threads, shared_bytes, blocks;
};

/* All are filled in on demand, by any thread. */
struct loaded_variant {
  void *_Atomic kernel;
  struct occupancy *_Atomic occupancies;
  struct history *_Atomic history;
};

/* What libgomp takes for a region's address on a device. */
struct loaded_region {
  const struct heddle_region *region;
  void *module;
  void *const *host_variables;
  struct loaded_variant *variants;
  const struct heddle_code *ir; /* null without -fheddle-jit */
};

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
