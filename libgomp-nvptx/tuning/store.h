/* Searches in the user's cache: one entry for each model of device. */
#ifndef HEDDLE_STORE_H
#define HEDDLE_STORE_H

#include "libgomp-nvptx/devices/device.h"
#include "libgomp-nvptx/tuning/search.h"

/* Fills in SEARCH from its checksum and its class, if an earlier run has it. */
void recall_search(const struct device *device, struct search *search);

void note_search(const struct device *device, const struct search *search);

/* Writes those that were noted. Unless this IS_LAST, it does so only now and
   then, for the sake of a job that will be killed. */
void save_searches(const struct device *device, bool is_last);

#endif
