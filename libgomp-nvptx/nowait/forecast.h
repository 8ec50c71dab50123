/* Handing a construct to a helper takes longer than a small kernel does, and
   gains nothing in some programs. What followed a thread's earlier constructs
   with nowait tells whether this is one. */
#ifndef HEDDLE_FORECAST_H
#define HEDDLE_FORECAST_H

#include "libgomp-nvptx/construct.h"

/* The thread meets a construct, or waits for tasks. With neither CONSTRUCT nor
   DEPEND, it waits for all of them. */
void note_step(const struct construct *construct, void **depend);
/* It has dealt with one that has nowait. */
void note_nowait(const struct construct *construct, void **depend);

/* Whether each of its constructs has had to follow the one before. */
bool keeps_to_one_order(void);
/* Whether it has been waiting for this one as soon as it had met it. */
bool is_awaited_at_once(const struct construct *construct);

#endif
