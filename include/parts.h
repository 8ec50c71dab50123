/* The files by which the driver and heddle-lower work on a program in parts.

   The first run of heddle-lower either lowers the whole program, or divides it.
   The driver then runs it on each part, in a folder of the part's own, and once
   more to join what those have said of their regions into the image. */
#ifndef HEDDLE_PARTS_H
#define HEDDLE_PARTS_H

/* From a run that divides: a line for each region with its part's number, the
   IR of the parts from 0 on, and the image without its regions. */
#define DIVISION_FILE "division"
#define PART_FILE "%s/part-%zu.bc"
#define OUTLINE_FILE "outline.bc"

/* From a run on a part. The run that joins finds it under the second name. */
#define REGIONS_FILE "regions.bc"
#define PART_REGIONS_FILE "%s/regions-%zu.bc"

/* A run on a part prints this after the messages about each region. */
#define END_OF_REGION '\0'

/* A part makes a module, in "nvptx.ll" and "emulator.ll". Any but the first may
   make another, for its unlikely kernels, whose files have this prefix. */
#define LAZY_PREFIX "lazy."

/* For those parts, the codes of include/image.h that have these names. The
   imports are in "nvptx.imports" and "emulator.imports". */
#define KERNELS_FILE "kernels"
#define IMPORTS_SUFFIX ".imports"

#endif
