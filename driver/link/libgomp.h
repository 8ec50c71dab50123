/* A program offloads only under a libgomp that loads the nvptx plugin, and
   that of a GCC configured without offloading loads none. */
#ifndef HEDDLE_DRIVER_LIBGOMP_H
#define HEDDLE_DRIVER_LIBGOMP_H

#include "driver/words.h"

#define LIBGOMP_VARIABLE "HEDDLE_LIBGOMP"

/* Whether the linker's ARGUMENT is an input that stands for libgomp. */
bool names_libgomp(const char *argument);

/* Whether the linker's ARGUMENTS have a shared library with device code. */
bool uses_offloading_library(struct list arguments);

/* Of shared libraries among them whose target regions have no device code. */
void warn_of_foreign_libraries(struct list arguments);

/* The libgomp that they select if it cannot offload, or else null. */
const char *unfit_libgomp(struct list arguments);

/* The libgomp.so.1 to use in place of the one that the linker's ARGUMENTS
   select, or null if that will do. Fails with the cure if there is none. */
const char *choose_libgomp(struct list arguments);

#endif
