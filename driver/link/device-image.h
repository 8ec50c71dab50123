/* From the IR of a whole program to host objects that hold its image. */
#ifndef HEDDLE_DRIVER_DEVICE_IMAGE_H
#define HEDDLE_DRIVER_DEVICE_IMAGE_H

#include "driver/files.h"
#include "driver/link/dependencies.h"
#include "driver/options.h"

/* Where OPTIONS name no architectures, or no targets, adds those that UNITS
   were compiled for. */
struct options with_stored_choices(struct options options, struct bytes units);

/* Works in SCRATCH and returns the objects. The files that -save-temps keeps
   are named after OUTPUT. DEPENDENCIES gets the outcome. */
struct list build_image(const struct options *options, struct bytes units,
                        struct dependencies *dependencies, const char *scratch,
                        const char *output);

#endif
