/* Makes a construct with nowait a task of the thread that meets it. */
#ifndef HEDDLE_NOWAIT_H
#define HEDDLE_NOWAIT_H

#include "libgomp-nvptx/construct.h"
#include "libgomp-nvptx/libgomp.h"

/* Returns false, having done nothing, if the construct has to run at once. */
bool defer(struct construct *construct, void **depend);
/* Whether this thread ever has. */
bool has_deferred(void);

/* libgomp's side. It takes this for an image with one region. */
extern const char proxy_image[];
/* Returns false if ARGUMENTS are not a proxy's. */
bool start_proxy(void **arguments, void *task);

#endif
