#include "libgomp-nvptx/memory/sizes.h"

#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/registry.h"
#include "libgomp-nvptx/report.h"

#include <string.h>

enum { ADDRESS_BITS = 47 };

static bool has_descriptor(const struct maps *maps, size_t i) {
  return i + 1 < maps->count && kind_of(maps, i + 1) == MAP_DESCRIPTOR &&
         maps->host_addresses[i + 1];
}

/* An array's data has no name, but the entry that points to it has. */
static const char *words_for(const struct construct *construct, size_t i) {
  const struct maps *maps = &construct->maps;
  if (has_descriptor(maps, i) ||
      (i + 1 < maps->count && kind_of(maps, i + 1) == MAP_POINTER))
    i++;
  const char *name = construct->names;
  for (; name && i; i--)
    name += strlen(name) + 1;
  return name && *name ? format_text("'%s'", name) : "an array";
}

static void name_place(const struct construct *construct) {
  if (construct->kind == TARGET)
    current_region = region_of(construct->region);
}

static bool is_pointers_target(const struct maps *maps, size_t i) {
  size_t next = i + 1 + has_descriptor(maps, i);
  return next < maps->count && kind_of(maps, next) == MAP_ALWAYS_POINTER;
}

/* A pointer that was never set has whatever its memory held. */
static bool is_suspect(const struct maps *maps, size_t i) {
  return maps->sizes[i] >> ADDRESS_BITS ||
         (maps->sizes[i] && maps->kinds[i] & (MAP_TO_BIT | MAP_FROM_BIT) &&
          is_pointers_target(maps, i));
}

void check_sizes(const struct construct *construct) {
  if (construct->kind == TARGET_UPDATE || construct->flags & GOMP_EXIT_DATA)
    return; /* They skip what is not mapped. */
  const struct maps *maps = &construct->maps;
  for (size_t i = 0; i < maps->count; i++) {
    const void *address = maps->host_addresses[i];
    if (!address || !is_plain_map(maps->kinds[i]) || !is_suspect(maps, i) ||
        omp_target_is_present(address, construct->device) ||
        is_host_memory(address, maps->sizes[i]))
      continue;
    name_place(construct);
    fail("%s is mapped as %td bytes at %p, which the program does not have; %s",
         words_for(construct, i), (ptrdiff_t)maps->sizes[i], address,
         is_pointers_target(maps, i)
             ? "if it is a pointer, nullify or associate it first"
             : "check the bounds in its map clause");
  }
}

void blame_largest_object(const struct construct *construct,
                          const char *problem) {
  const struct maps *maps = &construct->maps;
  size_t largest = 0, size = 0;
  for (size_t i = 0; i < maps->count; i++)
    if (maps->host_addresses[i] && is_plain_map(maps->kinds[i]) &&
        maps->sizes[i] > size)
      size = maps->sizes[largest = i];
  name_place(construct);
  if (!size)
    fail("%s", problem);
  fail("%s. The largest object here is %s, with %zu bytes", problem,
       words_for(construct, largest), size);
}
