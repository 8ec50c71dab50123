/* Moving data. Each launch or copy in progress has a queue to itself: a stream,
   scratch memory and a shadow. A launch puts off what copies it can. Before
   another host thread uses memory that this affects, it settles that queue,
   which makes the device's memory the truth again.

   A thread that has the device to itself may leave work unfinished in a queue,
   which is then ahead. It gets that queue again for its next construct. Any
   other use of the device finishes the work first. */
#ifndef HEDDLE_QUEUE_H
#define HEDDLE_QUEUE_H

#include "libgomp-nvptx/devices/device.h"
#include "libgomp-nvptx/memory/shadow.h"
#include "libgomp-nvptx/process.h"

/* Other threads use the shadow and the flags, under the device's lock. */
struct queue {
  struct queue *_Atomic next;
  struct device *device;
  void *stream;
  void *scratch;
  size_t scratch_bytes;
  const struct maps *maps; /* null unless heddle_target made the launch */
  struct shadow shadow;
  struct shadow_plan plan;
  /* Of the kernel, while it is running. */
  const struct heddle_region *_Atomic region;
  const uint64_t *slots;
  pthread_t leader; /* who left it ahead */
  bool is_taken;
  bool may_run_ahead;
  bool is_running;
  bool expects_block;     /* libgomp has yet to allocate it */
  bool shadow_is_truth;   /* and not the block on the device */
  bool block_is_stale;    /* it lacks something that the shadow has */
  bool has_pending;       /* the stream has copies that may be unfinished */
  bool pending_elsewhere; /* some of them to outside the block */
};

struct queue *take_queue(struct device *device, const struct maps *maps);
/* Completes whatever was put off. */
void return_queue(struct queue *queue);

/* OWN is the queue of the launch that the calling thread is in, or null. */
void *allocate_block(struct device *device, struct queue *own, size_t size);
void release_block(struct device *device, struct queue *own, void *memory);
void write_device(struct device *device, struct queue *own, void *to,
                  const void *from, size_t size);
void read_device(struct device *device, struct queue *own, void *to,
                 const void *from, size_t size);
/* A copy outside any launch, which is complete on return. */
void copy_now(struct device *device, enum direction direction, void *to,
              const void *from, size_t size);
/* May leave the copy unfinished, though FROM is free on return. */
void upload_ahead(struct device *device, void *to, const void *from,
                  size_t size);
/* Waits for what the calling thread has left unfinished. */
void finish_left_work(struct device *device);
/* Like copy_now, to memory that nothing has used yet. It waits for no other
   queue, so a thread may call it after begin_kernel. */
void fill_unused_memory(struct device *device, void *to, const void *from,
                        size_t size);

/* Helpers will copy nothing more to STACK: main may have returned. */
void abandon_host_memory(struct span stack);

/* gfortran 15 adds slots for allocatable components, after the region's own. */
size_t count_slots(const struct queue *queue,
                   const struct heddle_region *region);
/* Reads COUNT slots as libgomp wrote them. */
void read_slots(struct queue *queue, const void *device_slots, size_t count,
                uint64_t *slots);

/* Reads the slots at DEVICE_SLOTS into SLOTS, as the kernel is to see them, and
   queues what it needs of the block. */
void begin_kernel(struct queue *queue, const struct heddle_region *region,
                  const void *device_slots, uint64_t *slots);
/* Waits for the kernel, unless the queue can be left ahead. */
void end_kernel(struct queue *queue);

#endif
