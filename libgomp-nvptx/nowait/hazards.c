#include "libgomp-nvptx/nowait/hazards.h"

#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/registry.h"

/* Bounds the work on the components that gfortran adds. */
enum { MOST_COMPARED_MAPS = 256 };

static const struct heddle_region *
region_in(const struct construct *construct) {
  if (construct->described)
    return construct->described;
  return construct->region ? region_of(construct->region) : NULL;
}

bool may_wait_for_others(const struct construct *construct) {
  const struct heddle_region *region = region_in(construct);
  return region && !(region->traits & HEDDLE_NEVER_POLLS);
}

/* A pointer stands for the byte that it points to. */
static struct span data_of(const struct maps *maps, size_t i) {
  unsigned kind = kind_of(maps, i);
  uintptr_t start = (uintptr_t)maps->host_addresses[i];
  if (!start)
    return (struct span){0};
  if (is_plain_map(kind) && maps->sizes[i])
    return (struct span){start, maps->sizes[i]};
  bool is_data = is_plain_map(kind) || kind == MAP_EMPTY_SECTION ||
                 kind == MAP_DELETE || kind == MAP_RELEASE;
  return (struct span){is_data ? start : 0, is_data};
}

static bool may_change(const struct heddle_region *region, size_t slot) {
  return !region || slot >= region->slot_count ||
         region->slot_uses[slot] > HEDDLE_SLOT_READ;
}

bool is_hazard(const struct construct *first, const struct construct *second) {
  if (first->device != second->device)
    return false;
  const struct heddle_region *one = region_in(first),
                             *other = region_in(second);
  for (size_t i = 0; i < first->maps.count && i < MOST_COMPARED_MAPS; i++) {
    struct span data = data_of(&first->maps, i);
    for (size_t j = 0;
         data.size && j < second->maps.count && j < MOST_COMPARED_MAPS; j++)
      if (spans_overlap(data, data_of(&second->maps, j)) &&
          (may_change(one, i) || may_change(other, j)))
        return true;
  }
  return false;
}
