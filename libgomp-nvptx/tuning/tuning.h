/* Chooses among the ways to launch a region, by timing its real launches. */
#ifndef HEDDLE_TUNING_H
#define HEDDLE_TUNING_H

#include "libgomp-nvptx/devices/device.h"

struct tuning;

/* One launch, as tuning sees it. */
struct tuned_launch {
  struct device *device;
  const struct heddle_region *region;
  struct tuning *_Atomic *tunings; /* the region's on that device */
  const struct heddle_code *file;  /* from -fheddle-tuning, or null */
  struct heddle_request *request;
  bool may_time; /* its own thread issues it, and it will end by itself */
  bool may_wait; /* for an earlier launch */
  /* The kernel of a variant, under a limit on its REGISTERS unless that is 0.
     Null if there can be none. Unless it WAITS, it sets *IS_PENDING instead of
     compiling. */
  void *(*find_kernel)(const struct heddle_request *request, uint32_t variant,
                       uint32_t registers, bool waits, bool *is_pending);
};

/* CALL comes with the policy's own geometry. This may change that, and gives it
   its kernel and perhaps a timer. */
void tune(const struct tuned_launch *launch, struct kernel_call *call,
          struct heddle_geometry *geometry);

/* Notes what has been learnt, for save_searches. The device is idle. */
void conclude_tunings(struct device *device, struct tuning *tunings);
void free_tunings(struct device *device, struct tuning *tunings);

#endif
