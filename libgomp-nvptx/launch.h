/* From a region and its slots to a kernel, a grid and parameters. */
#ifndef HEDDLE_LAUNCH_H
#define HEDDLE_LAUNCH_H

#include "libgomp-nvptx/loaded.h"
#include "libgomp-nvptx/memory/queue.h"

/* Does at start-up what would make the first launches slow. */
void prepare_for_launches(struct device *device,
                          const struct loaded_image *loaded);

/* ARGUMENTS are those of GOMP_target_ext. */
void launch_region(struct queue *queue, const struct loaded_region *loaded,
                   const void *device_slots, void **arguments);

/* Tells later launches that the program uses omp_target_associate_ptr. */
void note_association(void);

#endif
