/* Submits a stream's recurring sequences of kernels as graphs. */
#ifndef HEDDLE_REPLAY_H
#define HEDDLE_REPLAY_H

#include "libgomp-nvptx/devices/device.h"

/* Null if the device has no graphs. */
struct replay *new_replay(struct device *device, void *stream);

/* Launches the current region's kernel, now or soon. */
void launch_in_turn(struct replay *replay, const struct kernel_call *call);

/* Launches what is held back. It comes before any other use of the stream.
   REPLAY may be null. */
void end_sequence(struct replay *replay);

/* Kernels have been unloaded, and others may get their addresses. */
void forget_sequences(void);

#endif
