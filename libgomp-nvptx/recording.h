/* Records kernels and copies for "heddle profile". Unless that runs the
   program, these do nothing. */
#ifndef HEDDLE_RECORDING_H
#define HEDDLE_RECORDING_H

#include "libgomp-nvptx/construct.h"
#include "libgomp-nvptx/devices/device.h"

/* Where the program has called us, or libgomp. */
const void *programs_call(void);

/* Before libgomp works on the construct. */
void record_small_uploads(const struct device *device,
                          const struct construct *construct);

/* The START of a copy; then its end. OWNER may be null. */
uint64_t begin_event(void);
void record_copy(const struct device *device, const struct construct *owner,
                 enum direction direction, const void *host_address,
                 size_t size, uint64_t start);

/* Launches the current region's kernel, and times it if need be. */
void launch_and_record(struct device *device, void *stream,
                       const struct kernel_call *call, uint32_t constants);

#endif
