/* The modules of an image beyond its first. They have only kernels, and reach
   the first one's variables through their tables of bindings. */
#ifndef HEDDLE_MODULES_H
#define HEDDLE_MODULES_H

#include "libgomp-nvptx/launch/loaded.h"

/* Loads all but the lazy ones. To load one later could mean waiting for the
   kernels that are running. */
void load_modules(struct device *device, struct loaded_image *loaded);

/* Needs: the addresses of the image's variables. */
void bind_modules(struct device *device, const struct loaded_image *loaded);

/* Whether asking for the kernel would first have the driver compile it. */
bool is_lazy(const struct loaded_image *loaded, const char *symbol);

/* The one that has the kernel. Any thread may call it. */
void *module_of(struct device *device, const struct loaded_image *loaded,
                const char *symbol);

/* Whose codes are those of the kernel's module. */
const struct heddle_image *image_of_kernel(const struct loaded_image *loaded,
                                           const char *symbol);

/* Readies a COPY of that module, for the kernel's sake alone. */
void prepare_copy(struct device *device, const struct loaded_image *loaded,
                  const char *symbol, void *copy);

void unload_modules(struct device *device, const struct loaded_image *loaded);

#endif
