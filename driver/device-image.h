/* From the IR of a whole program to host objects that hold its image. */
#ifndef HEDDLE_DRIVER_DEVICE_IMAGE_H
#define HEDDLE_DRIVER_DEVICE_IMAGE_H

#include "files.h"
#include "options.h"

/* The lowest architecture that any of UNITS was compiled for, or 0. */
unsigned stored_architecture(struct bytes units);

/* Works in SCRATCH and returns the objects. The files that -save-temps keeps
   are named after OUTPUT. */
struct list build_image(const struct options *options, struct bytes units,
                        const char *scratch, const char *output);

#endif
