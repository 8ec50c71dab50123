#include "libgomp-nvptx/memory/queue.h"

#include "libgomp-nvptx/report.h"

#include <string.h>

/* Fills a new shadow, so that no old pointer is found in it. */
enum { UNWRITTEN = 0xa5 };

static _Atomic uintptr_t abandoned_start, abandoned_size;

void abandon_host_memory(struct span stack) {
  abandoned_start = stack.start;
  abandoned_size = stack.size;
}

static bool is_abandoned(const void *address) {
  size_t size = abandoned_size;
  return is_helper && is_in_span((struct span){abandoned_start, size}, address);
}

static void enqueue(struct queue *queue, enum direction direction, void *to,
                    const void *from, size_t size) {
  struct device *device = queue->device;
  /* A pinned source would be read when it may have changed. */
  char unpinned[SHADOW_BYTES];
  if (queue->may_run_ahead && direction == TO_DEVICE && size <= SHADOW_BYTES)
    from = memcpy(unpinned, from, size);
  device->backend->copy(device, queue->stream, direction, to, from, size);
}

static void finish(struct queue *queue) {
  queue->device->backend->finish(queue->device, queue->stream);
}

static bool overlaps_block(const struct queue *queue, const void *start,
                           size_t size) {
  const struct shadow *shadow = &queue->shadow;
  return shadow->block && (is_in_block(shadow, (uintptr_t)start) ||
                           (uintptr_t)shadow->block - (uintptr_t)start < size);
}

/* The shadow's copy of a range of the block, or null. */
static char *in_shadow(const struct queue *queue, const void *start,
                       size_t size) {
  const struct shadow *shadow = &queue->shadow;
  size_t offset = (uintptr_t)start - (uintptr_t)shadow->block;
  return shadow->bytes && is_in_block(shadow, (uintptr_t)start) &&
                 offset + size <= SHADOW_BYTES
             ? shadow->bytes + offset
             : NULL;
}

/* The functions from here to take_queue need the device's lock. */

static void finish_ahead(struct device *device) {
  if (device->ahead)
    finish(device->ahead);
  device->ahead = NULL;
}

static bool is_led_here(const struct queue *queue) {
  return queue && pthread_equal(queue->leader, pthread_self());
}

static bool leave_ahead(struct queue *queue) {
  for (struct queue *other = queue->device->queues; other; other = other->next)
    if (other != queue && other->is_taken)
      return false;
  queue->leader = pthread_self();
  queue->device->ahead = queue;
  return true;
}

static void upload_shadow(struct queue *queue) {
  const struct shadow *shadow = &queue->shadow;
  enqueue(queue, TO_DEVICE, shadow->block, shadow->bytes, shadow->size);
  queue->block_is_stale = false;
  queue->has_pending = true;
}

static void finish_pending(struct queue *queue) {
  if (queue->has_pending)
    finish(queue);
  queue->has_pending = queue->pending_elsewhere = false;
}

static void settle(struct queue *queue) {
  while (queue->is_running && (queue->shadow_is_truth || queue->has_pending))
    pthread_cond_wait(&queue->device->kernel_ended, &queue->device->lock);
  if (queue->shadow_is_truth && queue->block_is_stale)
    upload_shadow(queue);
  queue->shadow_is_truth = false;
  finish_pending(queue);
}

/* Before OWN's thread copies to or from a range of device memory. */
static void settle_for_copy(struct device *device, const struct queue *own,
                            const void *start, size_t size, bool writes) {
  for (struct queue *other = device->queues; other; other = other->next) {
    if (other == own)
      continue;
    if (other->pending_elsewhere || overlaps_block(other, start, size))
      settle(other);
    other->shadow.escaped |= writes;
  }
}

static bool kernel_may_reach(const struct queue *other, const uint64_t *slots,
                             size_t slot_count) {
  if (other->pending_elsewhere ||
      (other->shadow.block && other->shadow.escaped &&
       other->plan.has_mappings))
    return true;
  for (size_t slot = 0; slot < slot_count; slot++)
    if (is_in_block(&other->shadow, slots[slot]))
      return true;
  return false;
}

/* One block may point to the next, so reaching any settles all. */
static void settle_for_kernel(const struct queue *own, const uint64_t *slots,
                              size_t slot_count) {
  struct queue *queues = own->device->queues;
  bool reaches = false;
  for (struct queue *other = queues; other; other = other->next)
    reaches |= other != own && kernel_may_reach(other, slots, slot_count);
  for (struct queue *other = queues; reaches && other; other = other->next)
    if (other != own)
      settle(other);
}

static bool has_result_at(const struct queue *queue, uint64_t address) {
  for (size_t slot = 0; slot < queue->region->slot_count; slot++)
    if (queue->region->slot_uses[slot] == HEDDLE_SLOT_RESULT &&
        queue->slots[slot] == address)
      return true;
  return false;
}

/* A kernel updates a result without atomics, so two take turns at one. */
static bool result_is_taken(const struct queue *own) {
  for (struct queue *other = own->device->queues; other; other = other->next)
    for (size_t slot = 0; other->is_running && slot < own->region->slot_count;
         slot++)
      if (own->region->slot_uses[slot] == HEDDLE_SLOT_RESULT &&
          has_result_at(other, own->slots[slot]))
        return true;
  return false;
}

static struct queue *idle_queue(struct device *device) {
  struct queue *_Atomic *link = &device->queues;
  while (*link && (*link)->is_taken)
    link = &(*link)->next;
  if (!*link) {
    struct queue *queue = allocate_zeroed(1, sizeof *queue);
    queue->device = device;
    queue->stream = device->backend->create_stream(device);
    queue->shadow.bytes =
        device->backend->allocate_pinned(device, SHADOW_BYTES);
    *link = queue;
  }
  return *link;
}

struct queue *take_queue(struct device *device, const struct maps *maps) {
  pthread_mutex_lock(&device->lock);
  if (!is_led_here(device->ahead) || device->ahead->is_taken)
    finish_ahead(device);
  struct queue *queue = device->ahead ? device->ahead : idle_queue(device);
  queue->is_taken = true;
  queue->maps = maps;
  queue->expects_block = maps != NULL;
  pthread_mutex_unlock(&device->lock);
  return queue;
}

/* The block is still there if another thread has mapped part of it. */
void return_queue(struct queue *queue) {
  pthread_mutex_lock(&queue->device->lock);
  settle(queue);
  queue->shadow.block = NULL;
  queue->is_taken = queue->may_run_ahead = false;
  pthread_mutex_unlock(&queue->device->lock);
}

/* Returns with the device's lock. */
static void finish_or_leave(struct queue *queue) {
  struct device *device = queue->device;
  if (queue->may_run_ahead) {
    pthread_mutex_lock(&device->lock);
    if (leave_ahead(queue))
      return;
    pthread_mutex_unlock(&device->lock);
  }
  finish(queue);
  pthread_mutex_lock(&device->lock);
  if (device->ahead == queue)
    device->ahead = NULL;
}

/* The wait holds no lock, since a region may end the program in it. */
void finish_left_work(struct device *device) {
  if (!device->ahead)
    return;
  pthread_mutex_lock(&device->lock);
  struct queue *queue = is_led_here(device->ahead) ? device->ahead : NULL;
  bool was_taken = queue && queue->is_taken;
  if (queue) {
    queue->is_taken = true;
    pthread_mutex_unlock(&device->lock);
    finish(queue);
    pthread_mutex_lock(&device->lock);
    device->ahead = NULL;
    queue->is_taken = was_taken;
  }
  pthread_mutex_unlock(&device->lock);
}

void *allocate_block(struct device *device, struct queue *own, size_t size) {
  char *block = allocate_on_device(device, size);
  if (!own && device->ahead) { /* which may still be using it */
    pthread_mutex_lock(&device->lock);
    finish_ahead(device);
    pthread_mutex_unlock(&device->lock);
  }
  if (!block || !own || !own->expects_block)
    return block;
  pthread_mutex_lock(&device->lock);
  own->expects_block = false;
  own->shadow = (struct shadow){own->shadow.bytes, block, size, false};
  own->plan = (struct shadow_plan){.has_mappings = true};
  own->shadow_is_truth = own->block_is_stale = size <= SHADOW_BYTES;
  if (own->shadow_is_truth)
    memset(own->shadow.bytes, UNWRITTEN, size);
  pthread_mutex_unlock(&device->lock);
  return block;
}

void release_block(struct device *device, struct queue *own, void *memory) {
  pthread_mutex_lock(&device->lock);
  /* A small block stays in the pool, for work that comes after. */
  if (!own || own->shadow.block != memory || own->shadow.size > SHADOW_BYTES)
    finish_ahead(device);
  for (struct queue *queue = device->queues; queue; queue = queue->next) {
    /* No copy may land in memory that has a new owner. */
    if (queue != own && queue->pending_elsewhere)
      settle(queue);
    if (queue == own || queue->shadow.block == memory)
      finish_pending(queue);
    if (queue->shadow.block == memory) {
      queue->shadow.block = NULL;
      queue->shadow_is_truth = false;
    }
  }
  pthread_mutex_unlock(&device->lock);
  if (!pool_release(&device->pool, memory))
    fail("%p is not allocated on %s%d; pass omp_target_free what "
         "omp_target_alloc returned for that device, once",
         memory, device->backend->name, device->number);
}

static void copy_alone(struct queue *queue, enum direction direction, void *to,
                       const void *from, size_t size) {
  struct device *device = queue->device;
  pthread_mutex_lock(&device->lock);
  if (direction != TO_DEVICE)
    settle_for_copy(device, queue, from, size, false);
  if (direction != TO_HOST)
    settle_for_copy(device, queue, to, size, true);
  pthread_mutex_unlock(&device->lock);
  enqueue(queue, direction, to, from, size);
  finish_or_leave(queue);
  pthread_mutex_unlock(&device->lock);
  return_queue(queue);
}

void copy_now(struct device *device, enum direction direction, void *to,
              const void *from, size_t size) {
  if (!is_abandoned(to))
    copy_alone(take_queue(device, NULL), direction, to, from, size);
}

void upload_ahead(struct device *device, void *to, const void *from,
                  size_t size) {
  struct queue *queue = take_queue(device, NULL);
  queue->may_run_ahead = size <= SHADOW_BYTES;
  copy_alone(queue, TO_DEVICE, to, from, size);
}

void fill_unused_memory(struct device *device, void *to, const void *from,
                        size_t size) {
  struct queue *queue = take_queue(device, NULL);
  enqueue(queue, TO_DEVICE, to, from, size);
  finish(queue);
  return_queue(queue);
}

/* Keeps the start of even a large block, for the slots. */
static void write_shadow(struct queue *own, const char *to, const void *from,
                         size_t size) {
  char *copy = in_shadow(own, to, 1);
  if (copy) {
    size_t room = own->shadow.bytes + SHADOW_BYTES - copy;
    memcpy(copy, from, size < room ? size : room);
  }
}

void write_device(struct device *device, struct queue *own, void *to,
                  const void *from, size_t size) {
  if (!own) {
    copy_now(device, TO_DEVICE, to, from, size);
    return;
  }
  bool is_small = size <= SHADOW_BYTES;
  pthread_mutex_lock(&device->lock);
  bool inside = is_in_block(&own->shadow, (uintptr_t)to);
  if (!inside) {
    settle_for_copy(device, own, to, size, true);
    own->shadow.escaped |= is_small && mentions_block(&own->shadow, from, size);
  }
  write_shadow(own, to, from, size);
  if (inside && own->shadow_is_truth) {
    own->block_is_stale = true;
  } else if (is_small) {
    enqueue(own, TO_DEVICE, to, from, size);
    own->has_pending = true;
    own->pending_elsewhere |= !inside;
  }
  pthread_mutex_unlock(&device->lock);
  if (!is_small) {
    enqueue(own, TO_DEVICE, to, from, size);
    finish(own);
  }
}

void read_device(struct device *device, struct queue *own, void *to,
                 const void *from, size_t size) {
  if (!own || is_abandoned(to)) {
    copy_now(device, TO_HOST, to, from, size);
    return;
  }
  pthread_mutex_lock(&device->lock);
  const char *copy = own->shadow_is_truth ? in_shadow(own, from, size) : NULL;
  if (copy)
    memcpy(to, copy, size);
  else
    settle_for_copy(device, own, from, size, false);
  pthread_mutex_unlock(&device->lock);
  if (!copy) {
    enqueue(own, TO_HOST, to, from, size);
    finish(own);
  }
}

static void follow_plan(struct queue *queue, const struct heddle_region *region,
                        uint64_t *slots) {
  queue->plan = plan_shadow(&queue->shadow, region, queue->maps, slots);
  if (queue->plan.redirect)
    redirect_results(&queue->shadow, region, slots);
  if (queue->plan.upload)
    upload_shadow(queue);
  queue->block_is_stale |= queue->plan.redirect;
  if (queue->plan.device_writes && !queue->plan.download)
    queue->shadow_is_truth = false;
}

size_t count_slots(const struct queue *queue,
                   const struct heddle_region *region) {
  return queue->maps ? queue->maps->count : region->slot_count;
}

void read_slots(struct queue *queue, const void *device_slots, size_t count,
                uint64_t *slots) {
  size_t size = count * sizeof *slots;
  /* No other thread changes the slots or frees the block under a launch. */
  const char *copy = in_shadow(queue, device_slots, size);
  if (copy)
    memcpy(slots, copy, size);
  else if (size)
    read_device(queue->device, queue, slots, device_slots, size);
}

void begin_kernel(struct queue *queue, const struct heddle_region *region,
                  const void *device_slots, uint64_t *slots) {
  struct device *device = queue->device;
  size_t count = count_slots(queue, region), size = count * sizeof *slots;
  uint64_t *shadow_slots = (uint64_t *)in_shadow(queue, device_slots, size);
  read_slots(queue, device_slots, count, slots);
  pthread_mutex_lock(&device->lock);
  queue->region = region;
  queue->slots = slots;
  settle_for_kernel(queue, slots, count);
  while (result_is_taken(queue))
    pthread_cond_wait(&device->kernel_ended, &device->lock);
  /* Or whoever needs those copies would have to wait for the kernel. */
  if (is_helper && (queue->pending_elsewhere || !queue->shadow_is_truth))
    finish_pending(queue);
  queue->plan.download = false;
  if (queue->shadow_is_truth && shadow_slots) {
    follow_plan(queue, region, shadow_slots);
    memcpy(slots, shadow_slots, size);
  }
  queue->is_running = true;
  pthread_mutex_unlock(&device->lock);
}

void end_kernel(struct queue *queue) {
  struct device *device = queue->device;
  const struct shadow *shadow = &queue->shadow;
  /* A queued copy holds up those of other streams that share its channel, and
     the kernel may be waiting for one of them. */
  if (queue->plan.download && !(queue->region->traits & HEDDLE_NEVER_POLLS))
    finish(queue);
  if (queue->plan.download)
    enqueue(queue, TO_HOST, shadow->bytes, shadow->block, shadow->size);
  if (queue->plan.download || (queue->plan.redirect && queue->shadow_is_truth))
    queue->may_run_ahead = false;
  finish_or_leave(queue);
  queue->is_running = queue->has_pending = queue->pending_elsewhere = false;
  queue->region = NULL;
  pthread_cond_broadcast(&device->kernel_ended);
  pthread_mutex_unlock(&device->lock);
}
