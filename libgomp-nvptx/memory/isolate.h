/* libgomp packs a construct's objects into one block, where an access past one
   lands in the next. For the emulator's checks, each gets a block of its own,
   by being mapped alone beforehand. */
#ifndef HEDDLE_LIBGOMP_NVPTX_ISOLATE_H
#define HEDDLE_LIBGOMP_NVPTX_ISOLATE_H

#include "libgomp-nvptx/construct.h"
#include "libgomp-nvptx/devices/device.h"

/* Before and after libgomp gets a construct. They do nothing unless the device
   runs code that was built with -fheddle-check. The first may change kinds. */
void isolate_objects(const struct construct *construct);
void release_isolated(const struct construct *construct);

/* These tell the emulator which memory is mapped, and ignore a GPU. */
void note_allocation(const struct device *device, const void *memory,
                     size_t size);
void note_release(const struct device *device, const void *memory);

#endif
