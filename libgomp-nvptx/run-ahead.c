#include "libgomp-nvptx/run-ahead.h"

#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/scope.h"
#include "libgomp-nvptx/settings.h"

/* What this thread may have left unfinished. */
struct lead {
  struct device *device;
  unsigned launches;
  bool is_exposed; /* to memory that the host can reach */
  bool has_nowait; /* all of it */
};

static _Thread_local struct lead lead;
static _Thread_local uint64_t permitted;

void heddle_run_ahead(uint64_t token) { permitted = token; }

int heddle_may_run_ahead(uint64_t token) {
  bool is_permitted = permitted == token;
  permitted = 0;
  return is_permitted;
}

bool take_permission(void) {
  return heddle_may_run_ahead(HEDDLE_NEXT_CONSTRUCT) &&
         !settings()->always_waits && !settings()->events_path;
}

static void forget_launches(void) {
  lead.launches = 0;
  lead.is_exposed = false;
  unfinished.count = 0;
}

/* The back end watches the current region for a stop only if that may poll. */
static const struct heddle_region *region_to_watch(void) {
  const struct heddle_region *chosen = NULL;
  for (unsigned i = 0; i < unfinished.count; i++)
    if (!chosen || !(unfinished.regions[i]->traits & HEDDLE_NEVER_POLLS))
      chosen = unfinished.regions[i];
  return chosen;
}

static void wait_for_launches(void) {
  const struct heddle_region *outer = current_region;
  current_region = region_to_watch();
  finish_left_work(lead.device);
  current_region = outer;
  forget_launches();
}

static void catch_up(void) {
  if (lead.device)
    wait_for_launches();
  lead = (struct lead){0};
}

void heddle_catch_up(int is_excused) {
  if (!is_excused && !lead.has_nowait)
    catch_up();
}

void heddle_guard_memory(void) { heddle_catch_up(!lead.is_exposed); }

void await_unawaited(void) {
  if (lead.has_nowait)
    catch_up();
}

void turn_to(int device) {
  if (device_numbered(device) != lead.device)
    catch_up();
}

static void run_leading(const struct construct *construct, bool has_nowait) {
  struct device *device = device_numbered(construct->device);
  turn_to(construct->device);
  lead.device = device;
  lead.has_nowait = has_nowait;
  run_construct(construct);
  if (!construct->may_run_ahead || !device->ahead)
    catch_up();
}

void run_in_order(const struct construct *construct) {
  run_leading(construct, false);
}

void run_unawaited(struct construct *construct) {
  construct->may_run_ahead = true;
  run_leading(construct, true);
}

/* A pointer that libgomp passed as it was may be to managed or pinned memory.
 */
static bool gets_foreign_memory(const struct queue *queue,
                                const struct heddle_region *region,
                                const uint64_t *slots) {
  for (uint32_t i = 0; i < region->slot_count; i++) {
    void *address = queue->maps->host_addresses[i];
    if (region->slot_uses[i] != HEDDLE_SLOT_UNUSED && address &&
        slots[i] == (uintptr_t)address &&
        !pool_holds(&queue->device->pool, address, 0))
      return true;
  }
  return false;
}

static void note_unfinished(const struct heddle_region *region) {
  for (unsigned i = 0; i < unfinished.count; i++)
    if (unfinished.regions[i] == region)
      return;
  if (unfinished.count == MOST_UNFINISHED)
    wait_for_launches();
  unfinished.regions[unfinished.count++] = region;
}

unsigned vet_launch(struct queue *queue, const struct heddle_region *region,
                    const uint64_t *slots, bool has_associations) {
  if (lead.device != queue->device || (!queue->may_run_ahead && !lead.launches))
    return 0;
  if (lead.device->ahead != queue)
    forget_launches();
  /* Other threads wait for a queue that is ahead, so it must never wait for
     them. */
  if (!(region->traits & HEDDLE_QUIET)) {
    queue->may_run_ahead = false;
    wait_for_launches();
    return 0;
  }
  if (queue->may_run_ahead && !lead.has_nowait)
    queue->may_run_ahead =
        !has_associations && !gets_foreign_memory(queue, region, slots);
  note_unfinished(region);
  lead.is_exposed |= !(region->traits & HEDDLE_CONFINED);
  return lead.launches++;
}
