#include "libgomp-nvptx/scope.h"

#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/memory/components.h"
#include "libgomp-nvptx/memory/isolate.h"
#include "libgomp-nvptx/memory/overlaps.h"
#include "libgomp-nvptx/memory/pointers.h"
#include "libgomp-nvptx/memory/sizes.h"
#include "libgomp-nvptx/memory/transfers.h"
#include "libgomp-nvptx/recording.h"
#include "libgomp-nvptx/report.h"

#include <stdlib.h>

struct scope {
  const struct construct *construct;
  struct queue *queue;
  bool has_launched;
};

static _Thread_local struct scope *scope;

const struct construct *own_construct(void) {
  return scope ? scope->construct : NULL;
}

struct queue *own_queue(struct device *device) {
  if (!scope || scope->construct->kind != TARGET)
    return NULL;
  if (!scope->queue) {
    scope->queue = take_queue(device, &scope->construct->maps);
    scope->queue->may_run_ahead = scope->construct->may_run_ahead;
  }
  return scope->queue;
}

void note_launch(void) { scope->has_launched = true; }

/* Ends a data region that we have put around a construct. */
static void close_region(const struct construct *region) {
  struct scope own = {.construct = region};
  scope = &own;
  GOMP_target_end_data();
  scope = NULL;
  complete_transfers(device_numbered(region->device), region);
  free(region->maps.host_addresses);
}

void run_construct(const struct construct *construct) {
  const struct maps *maps = &construct->maps;
  struct device *device = device_numbered(construct->device);
  check_sizes(construct);
  struct construct around = region_for_overlaps(construct);
  if (around.maps.count)
    run_construct(&around);
  struct construct adjusted = *construct;
  adjusted.maps = aligned_copy(maps);
  adjusted.flags &= ~GOMP_NOWAIT;

  struct component *components = prepare_components(&adjusted);
  isolate_objects(&adjusted);
  keep_pointers(&adjusted);

  struct scope own = {.construct = construct};
  scope = &own;
  record_small_uploads(device, construct);
  pass_to_libgomp(&adjusted, NULL);
  scope = NULL;
  complete_transfers(device, construct);
  if (construct->kind == TARGET_DATA ||
      construct->kind == TARGET_ENTER_OR_EXIT_DATA)
    complete_uploads(device, maps);
  /* That is how use_device_ptr gets its answers. */
  for (size_t i = 0; construct->kind == TARGET_DATA && i < maps->count; i++)
    maps->host_addresses[i] = adjusted.maps.host_addresses[i];
  free(adjusted.maps.host_addresses);
  if (own.queue)
    return_queue(own.queue);
  release_isolated(construct);
  if (around.maps.count)
    close_region(&around);
  settle_components(construct, components);
  if (construct->kind == TARGET && !own.has_launched)
    fall_back_to_host("a region ran while its device code was not loaded; link "
                      "with Heddle, and offload only before libgomp shuts down "
                      "at exit");
}
