/* Records kernels and copies for "heddle profile". */
#ifndef HEDDLE_RECORDING_H
#define HEDDLE_RECORDING_H

#include "events.h"
#include "libgomp-nvptx/devices/device.h"
#include "libgomp-nvptx/process.h"

/* Whether that runs the program. */
bool is_profiled(void);

/* If so, where the program has called us. */
const void *programs_call(void);

/* Of one that began at START and has just ended. Its place is the current
   region's, or else CALL's. */
void record_copy(const struct device *device, const void *call,
                 enum direction direction, struct span object, uint64_t start);

/* Of a try, or of what the search has come to. */
void record_tuning(const struct device *device,
                   const struct heddle_region *region, bool is_choice,
                   const struct heddle_tuning_event *tuning);

/* Launches the current region's kernel, and times it if need be. */
void launch_and_record(struct device *device, void *stream,
                       const struct kernel_call *call, uint32_t constants);

#endif
