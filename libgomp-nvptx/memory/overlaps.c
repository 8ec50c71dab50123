#include "libgomp-nvptx/memory/overlaps.h"

#include "libgomp-nvptx/libgomp.h"

#include <sys/param.h>

/* Bounds the work on the components that gfortran adds. */
enum { MOST_COMPARED_MAPS = 512 };

static bool is_data(const struct maps *maps, size_t i) {
  return maps->sizes[i] && maps->host_addresses[i] &&
         is_plain_map(maps->kinds[i]);
}

static bool needs_room(const struct maps *maps, size_t i) {
  unsigned kind = kind_of(maps, i);
  if (!is_data(maps, i) && kind != MAP_POINTER && kind != MAP_DESCRIPTOR)
    return kind == MAP_FIRSTPRIVATE;
  return !is_held_before(maps, i, span_of(maps, i));
}

/* Fills OBJECTS. libgomp copes with a structure's members, and with the parts
   of earlier objects that come last. */
static size_t list_objects(const struct maps *maps, struct span *objects) {
  size_t end = MIN(maps->count, MOST_COMPARED_MAPS), count = 0;
  while (end && !needs_room(maps, end - 1))
    end--;
  for (size_t i = 0; i < end; i = next_object(maps->sizes, maps->kinds, i))
    if (is_data(maps, i))
      objects[count++] = span_of(maps, i);
  return count;
}

/* Takes out the last of the OBJECTS and those that are joined to it, and
   returns what they cover. That is nothing if it stands alone. */
static struct span take_group(struct span *objects, size_t *count) {
  struct span group = objects[--*count];
  size_t others = *count;
  for (size_t i = 0; i < *count;) {
    struct span other = objects[i];
    if (!spans_overlap(group, other)) {
      i++;
      continue;
    }
    uintptr_t end = MAX(group.start + group.size, other.start + other.size);
    group.start = MIN(group.start, other.start);
    group.size = end - group.start;
    objects[i] = objects[--*count];
    i = 0; /* It has grown, and may now reach those that it missed. */
  }
  return *count < others ? group : (struct span){0};
}

/* As an implicit map, it makes do with a part that is present already. */
static void add(struct maps *maps, struct span span, unsigned direction) {
  maps->host_addresses[maps->count] = (void *)span.start;
  maps->sizes[maps->count] = span.size;
  maps->kinds[maps->count++] = MAP_IMPLICIT_BITS | direction;
}

/* Only what the construct would copy back is copied back. */
static void take_over_copies(struct maps *groups, size_t i,
                             const struct maps *maps) {
  struct span group = span_of(groups, i);
  unsigned alignment = 0;
  for (size_t j = 0; j < maps->count; j++) {
    if (!is_data(maps, j) || !span_holds(group, span_of(maps, j)))
      continue;
    alignment = MAX(alignment, maps->kinds[j] & ~(unsigned)MAP_KIND_MASK);
    groups->kinds[i] |= maps->kinds[j] & MAP_TO_BIT;
    if (maps->sizes[j] == group.size)
      groups->kinds[i] |= maps->kinds[j] & MAP_FROM_BIT;
  }
  groups->kinds[i] |= alignment;
  for (size_t j = 0; !(groups->kinds[i] & MAP_FROM_BIT) && j < maps->count; j++)
    if (is_data(maps, j) && maps->kinds[j] & MAP_FROM_BIT &&
        span_holds(group, span_of(maps, j)))
      add(groups, span_of(maps, j), MAP_FROM_BIT);
}

struct construct region_for_overlaps(const struct construct *construct) {
  const struct maps *maps = &construct->maps;
  struct construct region = {.kind = TARGET_DATA,
                             .device = construct->device,
                             .call = construct->call,
                             .region = construct->region};
  struct span objects[MOST_COMPARED_MAPS];
  size_t count = construct->kind == TARGET ? list_objects(maps, objects) : 0;
  while (count > 1) {
    struct span group = take_group(objects, &count);
    if (!group.size ||
        omp_target_is_present((void *)group.start, construct->device))
      continue;
    if (!region.maps.count)
      region.maps = room_for_maps(2 * maps->count);
    add(&region.maps, group, MAP_ALLOC);
  }
  for (size_t i = 0, groups = region.maps.count; i < groups; i++)
    take_over_copies(&region.maps, i, maps);
  return region;
}
