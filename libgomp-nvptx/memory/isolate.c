#include "libgomp-nvptx/memory/isolate.h"

#include "emulator/emulator.h"
#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/scope.h"

static bool needs_isolation(int device) {
  if (device_numbered(device)->backend != &emulator_backend)
    return false;
  omp_target_is_present(&device, device); /* makes libgomp load the images */
  return emulator_is_checking();
}

/* The bytes that an entry needs on the device. */
static size_t extent_of(const struct maps *maps, size_t i) {
  unsigned kind = kind_of(maps, i);
  if (is_plain_map(kind) || kind == MAP_DESCRIPTOR)
    return maps->sizes[i];
  return kind == MAP_POINTER || kind == MAP_ALWAYS_POINTER ? sizeof(void *) : 0;
}

/* Objects that overlap, and a structure's members, must stay together. */
static bool stands_alone(const struct maps *maps, size_t i) {
  uintptr_t start = (uintptr_t)maps->host_addresses[i];
  if (!is_plain_map(kind_of(maps, i)) || !start || !maps->sizes[i])
    return false;
  for (size_t j = 0; j < maps->count; j++) {
    uintptr_t other = (uintptr_t)maps->host_addresses[j];
    if (kind_of(maps, j) == MAP_STRUCT && j < i && i <= j + maps->sizes[j])
      return false;
    if (j != i && extent_of(maps, j) &&
        (other - start < maps->sizes[i] || start - other < extent_of(maps, j)))
      return false;
  }
  return true;
}

/* A profile gives the copy to CONSTRUCT's place. */
static void move(const struct construct *construct, size_t i,
                 unsigned short kind, unsigned flags) {
  const struct maps *maps = &construct->maps;
  struct maps one = {1, &maps->host_addresses[i], &maps->sizes[i], &kind};
  run_construct(&(struct construct){.kind = TARGET_ENTER_OR_EXIT_DATA,
                                    .device = construct->device,
                                    .maps = one,
                                    .flags = flags,
                                    .call = construct->call,
                                    .region = construct->region});
}

static bool packs_objects(const struct construct *construct) {
  return construct->kind == TARGET || construct->kind == TARGET_DATA;
}

void isolate_objects(const struct construct *construct) {
  const struct maps *maps = &construct->maps;
  if (!needs_isolation(construct->device))
    return;
  for (size_t i = 0; i < maps->count; i++) {
    if (!stands_alone(maps, i))
      continue;
    /* 'enter data' maps each alone anyway, but pads it for its alignment. */
    if (packs_objects(construct))
      move(construct, i, maps->kinds[i], 0);
    else if (1UL << (maps->kinds[i] >> MAP_ALIGNMENT_SHIFT) <= POOL_ALIGNMENT)
      maps->kinds[i] &= MAP_KIND_MASK;
  }
}

/* A region has ended by now, so the last reference is ours, and so is the copy
   back. 'target data' still holds one. */
void release_isolated(const struct construct *construct) {
  const struct maps *maps = &construct->maps;
  if (!packs_objects(construct) || !needs_isolation(construct->device))
    return;
  for (size_t i = 0; i < maps->count; i++)
    if (stands_alone(maps, i))
      move(construct, i,
           construct->kind == TARGET && maps->kinds[i] & MAP_FROM_BIT
               ? MAP_FROM_BIT
               : MAP_RELEASE,
           GOMP_EXIT_DATA);
}

/* libgomp asks for enough to align a construct's block to a word, at least. */
void note_allocation(const struct device *device, const void *memory,
                     size_t size) {
  size_t slack = own_construct() ? sizeof(void *) - 1 : 0;
  if (device->backend == &emulator_backend)
    emulator_add_section(memory, size > slack ? size - slack : size, false);
}

void note_release(const struct device *device, const void *memory) {
  if (device->backend == &emulator_backend)
    emulator_remove_section(memory);
}
