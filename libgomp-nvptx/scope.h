/* While libgomp works on a construct for us, what it asks of the plugin on that
   thread belongs to the construct. */
#ifndef HEDDLE_SCOPE_H
#define HEDDLE_SCOPE_H

#include "libgomp-nvptx/construct.h"
#include "libgomp-nvptx/memory/queue.h"

/* Carries out a construct on one of our devices, to its end. */
void run_construct(const struct construct *construct);

/* Null outside run_construct. */
const struct construct *own_construct(void);
/* Null unless that is a region. */
struct queue *own_queue(struct device *device);
void note_launch(void);

#endif
