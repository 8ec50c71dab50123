/* Reverse offloading: regions that a kernel has the host run. */
#ifndef HEDDLE_ANCESTOR_H
#define HEDDLE_ANCESTOR_H

#include "libgomp-nvptx/map/map.h"

/* Starts a thread to serve a new one, and returns the device's address of it.
 */
struct heddle_mailbox *open_mailbox(struct device *device);

/* A region's own objects leave the table before its kernel runs. This keeps
   their originals known until EVENT. */
void remember_originals(const struct construct *construct, struct event event);

#endif
