/* The device data environment. A construct changes it all at once, when its
   thread meets it, and gets an operation that brings the device into line. */
#ifndef HEDDLE_MAP_H
#define HEDDLE_MAP_H

#include "libgomp-nvptx/devices/streams.h"
#include "libgomp-nvptx/map/construct.h"

#define NO_ROOM                                                                \
  "%s%d has no room for %zu more bytes; map less data at a time, or end "      \
  "other programs that use the device"

/* Fills OPERATION with all but its kernel, and enqueues it. Returns false, and
   does not, if there is nothing to do. *SLOTS is the device's array of them,
   for a region that reads that. */
bool map_construct(struct construct *construct, struct operation *operation,
                   char **slots);

/* It may have to ask the driver, which is slow. */
bool is_device_address(struct device *device, const void *address);

/* sharing.c. The first is for an image that requires unified shared memory,
   and ends the program if the device has none. */
void start_sharing(struct device *device, const char *image_path);
/* Whether kernels use that host memory where it is. */
bool is_shared(struct device *device, const void *address);

enum presence { ABSENT, PRESENT, HAS_ATTACHMENTS, IS_PERMANENT };

/* Of any part of SPAN. */
enum presence presence_of(const struct device *device, struct span span);
/* Null if it is not present. It has been filled by then. */
void *mapped_address(const struct device *device, const void *host);

/* For declare target variables, and for omp_target_associate_ptr. They return
   false if other memory is mapped there, or if none such is. */
bool add_permanent(const struct device *device, struct span host, void *memory,
                   bool is_associated);
bool remove_permanent(const struct device *device, const void *host,
                      bool is_associated);
void add_link(const struct device *device, struct span host, void *pointer);

#endif
