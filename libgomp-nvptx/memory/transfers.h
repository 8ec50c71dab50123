/* libgomp locks a device while it copies, which would hold up every other
   construct. So a construct puts off its large copies until libgomp has let go.
   Whoever needs one of them sooner makes it, or waits for it. */
#ifndef HEDDLE_TRANSFERS_H
#define HEDDLE_TRANSFERS_H

#include "libgomp-nvptx/construct.h"
#include "libgomp-nvptx/devices/device.h"

/* OWNER is the construct that the calling thread is in, or null. These return
   false if the caller must do it now, having completed what must come first. */
bool put_off_copy(struct device *device, const struct construct *owner,
                  enum direction direction, void *to, const void *from,
                  size_t size);
bool put_off_release(struct device *device, const struct construct *owner,
                     void *memory);

/* Completes what OWNER has put off; if that is null, everything. */
void complete_transfers(struct device *device, const struct construct *owner);
/* Completes the copies that fill what MAPS may have found present. */
void complete_uploads(struct device *device, const struct maps *maps);

#endif
