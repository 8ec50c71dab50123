/* The shared libraries among the linker's INPUTS, and libgomp. */
#ifndef HEDDLE_DRIVER_LIBRARIES_H
#define HEDDLE_DRIVER_LIBRARIES_H

#include "driver/words.h"

#define LIBGOMP_VARIABLE "HEDDLE_LIBGOMP"

/* Whether the linker's ARGUMENT is an input that stands for libgomp. */
bool names_libgomp(const char *argument);

/* The libgomp.so.1 that the user wants in place of the compiler's, or null. */
const char *chosen_libgomp(void);

/* A program would have that copy and the run-time library's. */
void refuse_static_libgomp(struct list inputs);

/* Whether any uses the run-time library. */
bool uses_offloading_library(struct list inputs);

/* Warns of those whose target regions have no device code, and refuses those
   whose code we cannot run. */
void check_foreign_libraries(struct list inputs);
_Noreturn void refuse_other_release(const char *library);

#endif
