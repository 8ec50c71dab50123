#include "libgomp-nvptx/launch/loaded.h"

#include "emulator/emulator.h"
#include "libgomp-nvptx/devices/output.h"
#include "libgomp-nvptx/launch/jit.h"
#include "libgomp-nvptx/launch/launch.h"
#include "libgomp-nvptx/launch/limits.h"
#include "libgomp-nvptx/launch/modules.h"
#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/map/ancestor.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/settings.h"
#include "libgomp-nvptx/tuning/store.h"
#include "libgomp-nvptx/tuning/tuning.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

const struct heddle_code *code_of_kind(const struct heddle_image *image,
                                       unsigned kinds) {
  const struct heddle_code *code = image->codes;
  while (code->kind != HEDDLE_CODE_END && !(kinds >> code->kind & 1))
    code++;
  return code->kind != HEDDLE_CODE_END ? code : NULL;
}

static bool prints(const struct heddle_image *image) {
  for (uint32_t i = 0; i < image->region_count; i++)
    for (uint32_t j = 0; j < image->regions[i].variant_count; j++)
      if (image->regions[i].variants[j].prints)
        return true;
  return false;
}

/* Null if the module has no such variable. */
static void *find_runtime_variable(struct device *device,
                                   const struct heddle_image *image,
                                   void *module, const char *symbol,
                                   size_t *size) {
  /* compute-sanitizer counts a look-up that fails as an error. */
  const struct heddle_code *code =
      code_of_kind(image, 1U << device->backend->code_kind);
  if (code && !memmem(code->bytes, code->size, symbol, strlen(symbol)))
    return NULL;
  return device->backend->find_variable(device, module, symbol, size);
}

static void share_lock_owners(struct device *device,
                              const struct heddle_image *image, void *module) {
  void *address = find_runtime_variable(
      device, image, module, HEDDLE_LOCK_OWNERS_SYMBOL, &(size_t){0});
  if (!address)
    return;
  if (!device->lock_owners) {
    device->lock_owners = allocate_on_device(device, sizeof(uint64_t));
    if (!device->lock_owners)
      fail("%s%d has no memory left", device->backend->name, device->number);
    fill_unused_memory(device, device->lock_owners, &(uint64_t){0},
                       sizeof(uint64_t));
  }
  fill_unused_memory(device, address, &device->lock_owners,
                     sizeof device->lock_owners);
}

void introduce_device(struct device *device, const struct heddle_image *image,
                      void *module) {
  void *address = find_runtime_variable(device, image, module,
                                        HEDDLE_DEVICE_SYMBOL, &(size_t){0});
  if (!address)
    return;
  struct heddle_device identity = {.number = device->openmp_number,
                                   .count = device->count,
                                   .stop = device->stop_on_device,
                                   .spin_seconds = device->spin_seconds,
                                   .trace = settings()->trace,
                                   .stack_bytes = device->stack_bytes,
                                   .cancellation = omp_get_cancellation(),
                                   .max_task_priority =
                                       omp_get_max_task_priority()};
  identity.teams = device->settings.teams;
  identity.teams_thread_limit = device->settings.teams_thread_limit;
  identity.thread_limit = device->settings.thread_limit;
  identity.threads = device->settings.threads;
  identity.heap_bytes = device->heap_bytes;
  if (image->traits & HEDDLE_CALLS_HOST)
    identity.mailbox = open_mailbox(device);
  if (prints(image))
    open_output(device, &identity);
  fill_unused_memory(device, address, &identity, sizeof identity);
}

/* Runs LIBRARY's regions whose names start with PREFIX. */
static void run_own_regions(struct device *device,
                            const struct loaded_image *loaded,
                            const char *prefix, uint32_t library) {
  if (device->is_lost)
    return;
  const struct loaded_region *regions = loaded->regions;
  for (uint32_t i = 0; i < loaded->region_count; i++)
    if (regions[i].region->library == library &&
        strncmp(regions[i].region->name, prefix, strlen(prefix)) == 0)
      run_own_region(device, &regions[i]);
}

static const struct heddle_region *
regions_in(const struct device *device, void *module,
           const struct heddle_image *image) {
  const struct heddle_region *own = device->backend == &emulator_backend
                                        ? emulator_own_regions(module)
                                        : NULL;
  return own ? own : image->regions;
}

static struct loaded_region *make_regions(const struct device *device,
                                          const struct loaded_image *loaded) {
  const struct heddle_image *image = loaded->image;
  const struct heddle_code *ir =
      code_of_kind(image, 1U << device->backend->ir_kind);
  const struct heddle_region *described =
      regions_in(device, loaded->module, image);
  struct loaded_region *regions =
      allocate_zeroed(image->region_count, sizeof *regions);
  for (uint32_t i = 0; i < image->region_count; i++)
    regions[i] =
        (struct loaded_region){&described[i], loaded,
                               allocate_zeroed(described[i].variant_count,
                                               sizeof(struct loaded_variant)),
                               ir, NULL};
  return regions;
}

void load_onto(struct device *device, struct loaded_image *loaded,
               const struct heddle_image *image, void *const *host_variables) {
  loaded->image = image;
  loaded->host_variables = host_variables;
  loaded->tuning = code_of_kind(image, 1U << HEDDLE_CODE_TUNING);
  loaded->module = device->backend->load(device, image);
  load_modules(device, loaded);
  loaded->regions = make_regions(device, loaded);
  loaded->region_count = image->region_count;
  introduce_device(device, image, loaded->module);
  share_lock_owners(device, image, loaded->module);
  if (device->backend == &gpu_backend)
    prepare_for_launches(device, loaded);
}

void store_addresses(struct device *device, const struct loaded_image *loaded) {
  size_t size = 0;
  void *table = find_runtime_variable(device, loaded->image, loaded->module,
                                      HEDDLE_BINDINGS_SYMBOL, &size);
  if (table)
    fill_unused_memory(device, table, loaded->addresses,
                       loaded->image->variable_count * sizeof(void *));
  void *list = find_runtime_variable(device, loaded->image, loaded->module,
                                     HEDDLE_RELOCATIONS_SYMBOL, &size);
  if (!list)
    return;
  struct heddle_relocation *relocations = allocate_zeroed(size, 1);
  copy_apart(device, plain_copy(TO_HOST, relocations, list, size));
  for (size_t i = 0; i < size / sizeof *relocations; i++) {
    char *address = (char *)loaded->addresses[relocations[i].variable] +
                    relocations[i].addend;
    fill_unused_memory(device, relocations[i].place, &address, sizeof address);
  }
  free(relocations);
}

void *locate_variable(struct device *device, const struct loaded_image *loaded,
                      const char *symbol) {
  for (uint32_t i = 0; i < loaded->image->variable_count; i++)
    if (loaded->image->variables[i].flags & HEDDLE_IS_BOUND &&
        strcmp(loaded->image->variables[i].symbol, symbol) == 0)
      return loaded->addresses[i];
  size_t size;
  return device->backend->find_variable(device, loaded->module, symbol, &size);
}

void run_constructors(struct device *device, const struct loaded_image *loaded,
                      uint32_t library) {
  if (!uses_host_variables(device, loaded->image))
    run_own_regions(device, loaded, HEDDLE_CONSTRUCTOR_PREFIX, library);
}

void run_destructors(struct device *device, const struct loaded_image *loaded) {
  run_own_regions(device, loaded, HEDDLE_DESTRUCTOR_NAME, 0);
}

void keep_tunings(struct device *device, const struct loaded_image *loaded) {
  if (device->is_lost)
    return;
  for (uint32_t i = 0; i < loaded->region_count; i++)
    conclude_tunings(device, loaded->regions[i].tunings);
  save_searches(device, true);
}

void forget_histories(struct device *device,
                      const struct loaded_image *loaded) {
  struct loaded_region *regions = loaded->regions;
  for (uint32_t i = 0; i < loaded->region_count; i++) {
    if (device)
      free_tunings(device, atomic_exchange(&regions[i].tunings, NULL));
    for (uint32_t j = 0; j < regions[i].region->variant_count; j++) {
      struct loaded_variant *variant = &regions[i].variants[j];
      forget_history(device, atomic_exchange(&variant->history, NULL));
      if (device)
        forget_limited(device, atomic_exchange(&variant->limited, NULL));
    }
  }
}

void free_loaded(const struct loaded_image *loaded) {
  struct loaded_region *regions = loaded->regions;
  forget_histories(NULL, loaded);
  for (uint32_t i = 0; i < loaded->region_count; i++) {
    for (uint32_t j = 0; j < regions[i].region->variant_count; j++)
      for (struct occupancy *known = regions[i].variants[j].occupancies, *next;
           known; known = next) {
        next = known->next;
        free(known);
      }
    free(regions[i].variants);
  }
  free(regions);
  free(loaded->others);
  free(loaded->addresses);
}
