#include "libgomp-nvptx/memory/transfers.h"

#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/memory/queue.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/recording.h"
#include "libgomp-nvptx/report.h"

#include <stdlib.h>

enum { LEAST_PUT_OFF_BYTES = 128 << 10 };

enum action { UPLOAD, DOWNLOAD, RELEASE };

/* A device lists them oldest first, under its lock. */
struct transfer {
  struct transfer *_Atomic next;
  const struct construct *owner;
  enum action action;
  struct span on_host, on_device;
  bool has_started;
};

typedef bool selector(const struct transfer *transfer, const void *wanted);

static bool conflicts(const struct transfer *transfer, const void *later) {
  const struct transfer *other = later;
  bool both_upload = transfer->action == UPLOAD && other->action == UPLOAD;
  bool both_download =
      transfer->action == DOWNLOAD && other->action == DOWNLOAD;
  return (!both_download &&
          spans_overlap(transfer->on_device, other->on_device)) ||
         (!both_upload && spans_overlap(transfer->on_host, other->on_host));
}

static bool belongs_to(const struct transfer *transfer, const void *owner) {
  return !owner || transfer->owner == owner;
}

/* An update is no part of mapping: the program has to order it. An entry may be
   a device pointer, or point just past an array. */
static bool fills(const struct transfer *transfer, const void *wanted) {
  const struct maps *maps = wanted;
  if (transfer->action != UPLOAD || transfer->owner->kind == TARGET_UPDATE)
    return false;
  for (size_t i = 0; maps && i < maps->count; i++) {
    struct span entry = {(uintptr_t)maps->host_addresses[i], maps->sizes[i]};
    if (!is_plain_map(maps->kinds[i]) || !entry.size)
      entry = (struct span){entry.start - 1, 2};
    if (spans_overlap(entry, transfer->on_host) ||
        spans_overlap(entry, transfer->on_device))
      return true;
  }
  return !maps;
}

/* The oldest that IS_WANTED, up to END. */
static struct transfer *find(const struct device *device, selector *is_wanted,
                             const void *wanted, const struct transfer *end) {
  for (struct transfer *each = device->transfers; each != end;
       each = each->next)
    if (is_wanted(each, wanted))
      return each;
  return NULL;
}

static struct transfer *_Atomic *link_to(struct device *device,
                                         const struct transfer *transfer) {
  struct transfer *_Atomic *link = &device->transfers;
  while (*link != transfer)
    link = &(*link)->next;
  return link;
}

static void carry_out(struct device *device, struct transfer *transfer) {
  void *on_host = (void *)transfer->on_host.start;
  void *on_device = (void *)transfer->on_device.start;
  transfer->has_started = true;
  pthread_mutex_unlock(&device->lock);
  uint64_t start = begin_event();
  if (transfer->action == UPLOAD)
    copy_now(device, TO_DEVICE, on_device, on_host, transfer->on_host.size);
  else if (transfer->action == DOWNLOAD)
    copy_now(device, TO_HOST, on_host, on_device, transfer->on_host.size);
  else
    release_block(device, NULL, on_device);
  if (transfer->action != RELEASE)
    record_copy(device, transfer->owner,
                transfer->action == UPLOAD ? TO_DEVICE : TO_HOST, on_host,
                transfer->on_host.size, start);
  pthread_mutex_lock(&device->lock);
  *link_to(device, transfer) = transfer->next;
  free(transfer);
  pthread_cond_broadcast(&device->transfer_ended);
}

static void complete(struct device *device, selector *is_wanted,
                     const void *wanted) {
  if (!device->transfers)
    return;
  pthread_mutex_lock(&device->lock);
  for (struct transfer *next; (next = find(device, is_wanted, wanted, NULL));) {
    for (struct transfer *earlier;
         (earlier = find(device, conflicts, next, next));)
      next = earlier;
    if (next->has_started)
      pthread_cond_wait(&device->transfer_ended, &device->lock);
    else
      carry_out(device, next);
  }
  pthread_mutex_unlock(&device->lock);
}

void complete_transfers(struct device *device, const struct construct *owner) {
  complete(device, belongs_to, owner);
}

void complete_uploads(struct device *device, const struct maps *maps) {
  complete(device, fills, maps);
}

static void put_off(struct device *device, const struct transfer *transfer) {
  struct transfer *copy = allocate_zeroed(1, sizeof *copy);
  *copy = *transfer;
  pthread_mutex_lock(&device->lock);
  *link_to(device, NULL) = copy;
  pthread_mutex_unlock(&device->lock);
}

/* As opposed to a buffer of libgomp's, which will not last. */
static bool is_programs_memory(const struct maps *maps, struct span span) {
  return is_held_before(maps, maps->count, span);
}

bool put_off_copy(struct device *device, const struct construct *owner,
                  enum direction direction, void *to, const void *from,
                  size_t size) {
  struct span target = {(uintptr_t)to, size}, source = {(uintptr_t)from, size};
  struct transfer upload = {NULL, owner, UPLOAD, source, target, false};
  struct transfer download = {NULL, owner, DOWNLOAD, target, source, false};
  const struct transfer *transfer = direction == TO_HOST ? &download : &upload;
  if (direction == WITHIN_DEVICE) {
    complete(device, conflicts, &download);
  } else if (owner && size >= LEAST_PUT_OFF_BYTES &&
             is_programs_memory(&owner->maps, transfer->on_host)) {
    put_off(device, transfer);
    return true;
  }
  complete(device, conflicts, transfer);
  return false;
}

bool put_off_release(struct device *device, const struct construct *owner,
                     void *memory) {
  if (!device->transfers)
    return false;
  struct transfer release = {
      .owner = owner,
      .action = RELEASE,
      .on_device = {(uintptr_t)memory, pool_size_of(&device->pool, memory)}};
  if (owner)
    put_off(device, &release);
  else
    complete(device, conflicts, &release);
  return owner;
}
