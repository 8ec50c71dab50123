#include "libgomp-nvptx/memory/pointers.h"

#include "libgomp-nvptx/devices/device.h"
#include "libgomp-nvptx/libgomp.h"

#include <link.h>

static bool is_mapped_before(const struct maps *maps, size_t end,
                             const void *address) {
  return is_held_before(maps, end, (struct span){(uintptr_t)address, 1});
}

static bool is_attachment(unsigned kind) {
  return kind == MAP_ATTACH || kind == MAP_ATTACH_EMPTY;
}

static bool is_device_address(const struct construct *construct,
                              const void *address) {
  return pool_holds(&device_numbered(construct->device)->pool, address, 0);
}

/* libgomp misplaces any data after an object that is mapped twice. */
static bool only_pointers_follow(const struct maps *maps, size_t i) {
  while (++i < maps->count)
    if (kind_of(maps, i) != MAP_EMPTY_SECTION &&
        !is_attachment(kind_of(maps, i)))
      return false;
  return true;
}

static void keep_variable(const struct construct *construct, size_t i) {
  const struct maps *maps = &construct->maps;
  void *target = maps->host_addresses[i];
  if (is_device_address(construct, target)) {
    maps->kinds[i] = MAP_FIRSTPRIVATE_INTEGER;
  } else if (only_pointers_follow(maps, i) &&
             is_mapped_before(maps, i, target)) {
    maps->kinds[i] = MAP_ALLOC;
    maps->sizes[i] = 1;
  }
}

/* A pointer or a descriptor has an entry of its own kind. */
static bool has_entry(const struct maps *maps, const void *address) {
  for (size_t i = 0; i < maps->count; i++)
    if (maps->host_addresses[i] == address &&
        kind_of(maps, i) != MAP_EMPTY_SECTION)
      return true;
  return is_mapped_before(maps, maps->count, address);
}

/* libgomp neither reads nor attaches any other pointer. Under nowait, one that
   is not mapped may lie in a frame that has ended. */
static bool is_mapped_pointer(const struct construct *construct,
                              const void *address) {
  const struct maps *maps = &construct->maps;
  for (size_t i = 0; i < maps->count; i++)
    if ((kind_of(maps, i) == MAP_DESCRIPTOR ||
         kind_of(maps, i) == MAP_POINTER) &&
        lies_in_object(maps, i, address))
      return true;
  return is_mapped_before(maps, maps->count, address) ||
         omp_target_is_present(address, construct->device);
}

/* libgomp stops the program at a null pointer. At one whose target it lacks, it
   does so too, unless the section is empty. */
static bool needs_no_attachment(const struct construct *construct, size_t i) {
  const struct maps *maps = &construct->maps;
  const char *pointer = *(char **)maps->host_addresses[i];
  if (!pointer || is_device_address(construct, pointer))
    return true;
  const char *target = pointer + maps->sizes[i];
  return construct->kind == TARGET && kind_of(maps, i) == MAP_ATTACH &&
         !has_entry(maps, target) &&
         !omp_target_is_present(target, construct->device);
}

/* A member that is mapped only to be attached has no value without that. */
static void keep_unattached(const struct maps *maps, size_t attachment) {
  for (size_t i = 0; i < attachment; i++)
    if (maps->host_addresses[i] == maps->host_addresses[attachment] &&
        kind_of(maps, i) == MAP_ALLOC && maps->sizes[i] == sizeof(void *))
      maps->kinds[i] |= MAP_TO_BIT;
  maps->host_addresses[attachment] = NULL;
}

/* GCC 14 asks whether a member pointer is present with a structure that has
   only that, and no size. libgomp 12 would map it, and then corrupt its table.
 */
static bool is_empty_structure(const struct construct *construct, size_t i) {
  const struct maps *maps = &construct->maps;
  return construct->kind != TARGET && kind_of(maps, i) == MAP_STRUCT &&
         maps->sizes[i] == 1 && maps->sizes[i + 1] == 0;
}

/* libgomp skips an entry whose address is null. */
void keep_pointers(const struct construct *construct) {
  const struct maps *maps = &construct->maps;
  for (size_t i = 0; i < maps->count; i++) {
    unsigned kind = kind_of(maps, i);
    if (!maps->host_addresses[i])
      continue;
    if (kind == MAP_EMPTY_SECTION && construct->kind == TARGET)
      keep_variable(construct, i);
    else if ((is_attachment(kind) || kind == MAP_DETACH) &&
             is_mapped_pointer(construct, maps->host_addresses[i]) &&
             needs_no_attachment(construct, i))
      keep_unattached(maps, i);
    else if (is_empty_structure(construct, i))
      maps->host_addresses[i] = maps->host_addresses[i + 1] = NULL;
  }
}

static int has_constant(struct dl_phdr_info *object, size_t size,
                        void *address) {
  (void)size;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if ((segment->p_type == PT_GNU_RELRO ||
         (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W))) &&
        (uintptr_t)address - object->dlpi_addr - segment->p_vaddr <
            segment->p_memsz)
      return true;
  }
  return false;
}

bool is_read_only(const void *address) {
  return dl_iterate_phdr(has_constant, (void *)address);
}
