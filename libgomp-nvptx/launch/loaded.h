/* An image on one device. */
#ifndef HEDDLE_LOADED_H
#define HEDDLE_LOADED_H

#include "libgomp-nvptx/devices/device.h"

struct occupancy {
  struct occupancy *next;
  uint32_t threads, shared_bytes, blocks;
};

/* All are filled in on demand, by any thread. */
struct loaded_variant {
  void *_Atomic kernel;
  struct occupancy *_Atomic occupancies;
  struct history *_Atomic history;
  struct limited *_Atomic limited;
};

struct loaded_region {
  const struct heddle_region *region;
  const struct loaded_image *home;
  struct loaded_variant *variants;
  const struct heddle_code *ir; /* null without -fheddle-jit */
  struct tuning *_Atomic tunings;
};

struct loaded_image {
  const struct heddle_image *image;
  void *module; /* the first */
  struct other_module *others;
  void *const *host_variables;
  const struct heddle_code *tuning; /* or null */
  void **addresses; /* of its variables on the device, wherever they are */
  struct loaded_region *regions;
  uint32_t region_count; /* 0 until it is loaded */
};

static inline bool uses_host_variables(const struct device *device,
                                       const struct heddle_image *image) {
  return device->sharing == SHARES_ALL && image->traits & HEDDLE_SHARES_MEMORY;
}

/* The first of a kind in the mask, or null. */
const struct heddle_code *code_of_kind(const struct heddle_image *image,
                                       unsigned kinds);

/* HOST_VARIABLES has the host's address of each of the image's variables. */
void load_onto(struct device *device, struct loaded_image *loaded,
               const struct heddle_image *image, void *const *host_variables);

/* Tells the code in MODULE about the DEVICE, if that needs to know. */
void introduce_device(struct device *device, const struct heddle_image *image,
                      void *module);

/* Gives the code the addresses of its bound variables. */
void store_addresses(struct device *device, const struct loaded_image *loaded);

/* The copy that the code uses of any of its variables; null if it has none. */
void *locate_variable(struct device *device, const struct loaded_image *loaded,
                      const char *symbol);

/* Of the image's C++ objects. LIBRARY is as in a struct heddle_region. */
void run_constructors(struct device *device, const struct loaded_image *loaded,
                      uint32_t library);
void run_destructors(struct device *device, const struct loaded_image *loaded);

/* Writes them to the cache. */
void keep_tunings(struct device *device, const struct loaded_image *loaded);

/* The first unloads the specialised kernels, and the second frees the host's
   part. */
void forget_histories(struct device *device, const struct loaded_image *loaded);
void free_loaded(const struct loaded_image *loaded);

#endif
