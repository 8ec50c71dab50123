#include "libgomp-nvptx/launch/launch.h"

#include "libgomp-nvptx/launch/jit.h"
#include "libgomp-nvptx/launch/limits.h"
#include "libgomp-nvptx/launch/modules.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/settings.h"
#include "libgomp-nvptx/tuning/tuning.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct launch {
  struct heddle_request request; /* first, for resident_blocks */
  struct device *device;
  const struct loaded_region *loaded;
  const struct item *items;
};

enum {
  MOST_PRELOADED = 128,
  FIRST_SCRATCH_BYTES = 1 << 20,
  LEAST_SCRATCH_BYTES = 256 << 10,
  MOST_KEPT_SCRATCH_BYTES = 1 << 30, /* the pool can give more back */
  USUAL_BLOCK_SIZES = 2
};

_Atomic bool has_associations;

/* CUDA loads a kernel when it is looked up. */
static void *kernel_of(struct device *device,
                       const struct loaded_region *loaded, uint32_t variant) {
  const char *symbol = loaded->region->variants[variant].symbol;
  if (!loaded->variants[variant].kernel)
    loaded->variants[variant].kernel = device->backend->find_kernel(
        device, module_of(device, loaded->home, symbol), symbol);
  return loaded->variants[variant].kernel;
}

static void *find_kernel(const struct heddle_request *request, uint32_t variant,
                         uint32_t registers, bool waits, bool *is_pending) {
  const struct launch *launch = (const struct launch *)request;
  return registers ? limited_kernel(launch->device, launch->loaded, variant,
                                    registers, waits, is_pending)
                   : kernel_of(launch->device, launch->loaded, variant);
}

static uint32_t resident_blocks(const struct heddle_request *request,
                                uint32_t variant, uint32_t threads,
                                uint32_t shared_bytes) {
  const struct launch *launch = (const struct launch *)request;
  struct occupancy *_Atomic *cache =
      &launch->loaded->variants[variant].occupancies;
  for (const struct occupancy *known = *cache; known; known = known->next)
    if (known->threads == threads && known->shared_bytes == shared_bytes)
      return known->blocks;
  uint32_t blocks = launch->device->backend->resident_blocks(
      launch->device, kernel_of(launch->device, launch->loaded, variant),
      threads, shared_bytes);
  struct occupancy *entry = allocate_zeroed(1, sizeof *entry);
  *entry =
      (struct occupancy){*cache, threads, shared_bytes, blocks ? blocks : 1};
  while (!atomic_compare_exchange_weak(cache, &entry->next, entry)) {
  }
  return entry->blocks;
}

/* Its slot is told by its lowest address. Others' are by their own bytes. */
static bool is_array(const struct item *item) {
  return item->role == OBJECT && !(item->flags & IS_TEMPORARY);
}

static uint64_t device_address(const struct heddle_request *request,
                               uint32_t slot) {
  const struct item *item = &((const struct launch *)request)->items[slot];
  return (uintptr_t)item->device -
         (is_array(item) ? item->origin - item->span.start : 0);
}

static uint64_t present_bytes(const struct heddle_request *request,
                              uint32_t slot) {
  return ((const struct launch *)request)->items[slot].present_bytes;
}

static uint32_t is_readable(const struct heddle_request *request,
                            uint64_t address, uint64_t size) {
  const struct launch *launch = (const struct launch *)request;
  return pool_holds(&launch->device->pool, (const void *)(uintptr_t)address,
                    size);
}

static uint32_t reserve_stack(const struct heddle_request *request,
                              uint64_t bytes) {
  struct device *device = ((const struct launch *)request)->device;
  return device->backend->reserve_stack(device, bytes);
}

/* It is the stream's, so the kernels that use it take turns. */
static void *reserve_scratch(struct operation *operation,
                             uint64_t extra_bytes) {
  static const char zeros[HEDDLE_COUNTER_BYTES];
  struct stream *stream = operation->event.stream;
  struct device *device = stream->device;
  size_t size = sizeof zeros + extra_bytes;
  if (size <= stream->scratch_bytes)
    return stream->scratch;
  if (stream->scratch)
    APPEND(&operation->objects, stream->scratch);
  stream->scratch_bytes =
      size > LEAST_SCRATCH_BYTES ? size : LEAST_SCRATCH_BYTES;
  void *scratch = stream->scratch =
      allocate_on_device(device, stream->scratch_bytes);
  if (!scratch)
    fail("%s%d has no room for the region's %zu bytes of working memory; map "
         "less data, or use fewer teams",
         device->backend->name, device->number, size);
  APPEND(&operation->before,
         (struct transfer){
             .copy = plain_copy(TO_DEVICE, scratch, zeros, sizeof zeros)});
  if (size > MOST_KEPT_SCRATCH_BYTES) {
    APPEND(&operation->objects, scratch);
    stream->scratch = NULL;
    stream->scratch_bytes = 0;
  }
  return scratch;
}

void prepare_for_launches(struct device *device,
                          const struct loaded_image *loaded) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < loaded->region_count; i++)
    for (uint32_t j = 0; j < loaded->regions[i].region->variant_count &&
                         count++ < MOST_PRELOADED;
         j++)
      if (!is_lazy(loaded, loaded->regions[i].region->variants[j].symbol))
        kernel_of(device, &loaded->regions[i], j);
  struct operation *operation = new_operation();
  enqueue(own_client(device), operation);
  reserve_scratch(operation, FIRST_SCRATCH_BYTES);
  struct event event = operation->event;
  submit(operation);
  await_event(event);
  for (size_t i = 1; i <= USUAL_BLOCK_SIZES; i++)
    pool_release(&device->pool,
                 pool_allocate(&device->pool, i * POOL_ALIGNMENT));
}

/* A descriptor that only the device has set, and that reaches the region as an
   argument. */
static void fetch_values(const struct operation *operation,
                         const struct construct *construct) {
  struct event event = operation->event;
  EACH (item, construct->items) {
    if (!(item->flags & MAY_DIFFER) || !item->copy.size)
      continue;
    await_event((struct event){event.stream, event.ticket - 1});
    EACH (wait, operation->waits)
      await_event(*wait);
    copy_apart(construct->device, plain_copy(TO_HOST, (void *)item->copy.start,
                                             item->device, item->copy.size));
  }
}

static uint64_t read_input(const struct heddle_input *input,
                           const struct item *item, uint64_t scratch) {
  bool is_copied = item->use == HEDDLE_SLOT_COPY && item->copy.start;
  if (input->size == HEDDLE_INPUT_HAS_COPY)
    return is_copied;
  if (!input->size)
    return is_copied ? scratch : (uintptr_t)item->device;
  uint64_t word = 0;
  if (input->offset + input->size <= item->copy.size)
    memcpy(&word, (char *)item->copy.start + input->offset, input->size);
  return word;
}

static uint64_t input_of(const struct heddle_request *request,
                         const struct heddle_input *input) {
  return read_input(input,
                    &((const struct launch *)request)->items[input->slot], 0);
}

static void trace(const struct device *device, const struct kernel_call *call,
                  uint32_t constants, unsigned unfinished_launches) {
  const struct heddle_geometry *geometry = call->geometry;
  char windows[32] = "", room[48] = "", jit[32] = "", ahead[32] = "";
  if (unfinished_launches)
    snprintf(ahead, sizeof ahead, " ahead=%u", unfinished_launches);
  if (constants)
    snprintf(jit, sizeof jit, " jit=%u", constants);
  if (geometry->window_bytes)
    snprintf(windows, sizeof windows, " windows=%u", geometry->window_bytes);
  if (geometry->room_bytes)
    snprintf(room, sizeof room, " %s=%" PRIu64,
             geometry->room_bytes > geometry->stack_bytes ? "scratch-room"
                                                          : "stack-room",
             geometry->room_bytes);
  const uint16_t *tuned = geometry->candidate.values;
  char registers[32] = "";
  if (tuned[HEDDLE_TUNE_REGISTERS])
    snprintf(registers, sizeof registers, " registers=%u",
             tuned[HEDDLE_TUNE_REGISTERS]);
  notice(
      "device=%s%d scheme=%s width=%u grid=%ux%ux%u block=%ux%ux%u%s%s%s%s%s%s",
      device->backend->name, device->number, call->variant->scheme,
      geometry->team_width, geometry->grid[0], geometry->grid[1],
      geometry->grid[2], geometry->block[0], geometry->block[1],
      geometry->block[2], windows, room, jit, registers,
      geometry->settings[0] & HEDDLE_REVERSED ? " reversed" : "", ahead);
}

static int64_t num_teams_of(const struct construct *construct) {
  const struct device *device = construct->device;
  if (construct->num_teams)
    return construct->num_teams;
  return device->stop->teams ? (int)device->stop->teams
                             : device->settings.teams;
}

static int64_t thread_limit_of(const struct construct *construct) {
  const struct device_settings *own = &construct->device->settings;
  int64_t limit = construct->thread_limit;
  if (!limit)
    limit = construct->device->stop->teams_thread_limit;
  if (!limit)
    limit = own->teams_thread_limit;
  return own->thread_limit && (limit <= 0 || limit > own->thread_limit)
             ? own->thread_limit
             : limit;
}

void add_kernel(struct operation *operation, const struct construct *construct,
                const struct loaded_region *loaded, const char *slots,
                unsigned ahead) {
  const struct heddle_region *region = loaded->region;
  const struct item *items = construct->items.items;
  struct device *device = construct->device;
  void *addresses[region->slot_count + 1];
  size_t sizes[region->slot_count + 1];
  for (uint32_t i = 0; i < region->slot_count; i++) {
    const struct item *item = &items[i];
    addresses[i] =
        is_array(item) ? (void *)item->span.start : (void *)item->bytes;
    sizes[i] = item->role == POINTER   ? (size_t)item->bias
               : item->role == ADDRESS ? 0
                                       : item->span.size;
  }
  struct launch launch = {
      .request = {.host_addresses = addresses,
                  .sizes = sizes,
                  .host_variables = loaded->home->host_variables,
                  .num_teams = num_teams_of(construct),
                  .thread_limit = thread_limit_of(construct),
                  .usual_threads = device->settings.threads,
                  .multiprocessors = device->multiprocessors,
                  .resident_blocks = resident_blocks,
                  .device_address = device_address,
                  .present_bytes = present_bytes,
                  .read_input = input_of,
                  .is_readable = is_readable,
                  .has_associations = has_associations,
                  .can_cooperate = device->can_cooperate,
                  .memory_bytes = device->memory_bytes,
                  .guessed_room_bytes = device->settings.stack_bytes
                                            ? device->settings.stack_bytes
                                            : HEDDLE_USUAL_STACK_BYTES,
                  .reserve_stack = reserve_stack},
      .device = device,
      .loaded = loaded,
      .items = items};
  struct heddle_geometry *geometry = &operation->geometry;
  *geometry = (struct heddle_geometry){.grid = {1, 1, 1}, .block = {1, 1, 1}};
  fetch_values(operation, construct);
  region->configure(&launch.request, geometry);
  struct kernel_call *call = &operation->kernel;
  call->kernel = kernel_of(device, loaded, geometry->variant);
  if (geometry->tunables && is_self_contained(region) && !loaded->ir)
    tune(
        &(struct tuned_launch){device, region,
                               &((struct loaded_region *)loaded)->tunings,
                               loaded->home->tuning, &launch.request,
                               !operation->is_deferred || runs_alone(operation),
                               !operation->is_deferred, find_kernel},
        call, geometry);
  struct stream *stream = operation->event.stream;
  stream->has_reversed =
      geometry->candidate.values[HEDDLE_TUNE_REVERSE] && !stream->has_reversed;
  geometry->settings[0] |= stream->has_reversed ? HEDDLE_REVERSED : 0;

  size_t count = FIXED_WORDS + region->input_count;
  uint64_t *words = reallocate(NULL, count, sizeof *words);
  struct heddle_parameters fixed = {.slots = (uintptr_t)slots,
                                    .scratch = (uintptr_t)reserve_scratch(
                                        operation, geometry->scratch_bytes)};
  memcpy(fixed.settings, geometry->settings, sizeof fixed.settings);
  memcpy(words, &fixed, sizeof fixed);
  for (uint32_t i = 0; i < region->input_count; i++) {
    const struct heddle_input *input = &region->inputs[i];
    words[FIXED_WORDS + i] =
        input->size == HEDDLE_INPUT_RECIPROCAL
            ? geometry->reciprocals[input->offset]
            : read_input(input, &items[input->slot], fixed.scratch);
  }
  call->variant = &region->variants[geometry->variant];
  call->geometry = geometry;
  call->parameters = words;
  call->parameter_count = count;
  operation->constants = specialise(device, loaded, &operation->kernel);
  if (settings()->trace)
    trace(device, &operation->kernel, operation->constants, ahead);
}

void run_own_region(struct device *device, const struct loaded_region *loaded) {
  struct construct construct = {
      .kind = TARGET, .device = device, .region = loaded->region};
  struct operation *operation = new_operation();
  const struct heddle_region *outer = current_region;
  current_region = operation->region = loaded->region;
  char *slots;
  map_construct(&construct, operation, &slots);
  add_kernel(operation, &construct, loaded, slots, 0);
  struct event event = operation->event;
  submit(operation);
  await_event(event);
  current_region = outer;
}
