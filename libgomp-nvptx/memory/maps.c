#include "libgomp-nvptx/memory/maps.h"

#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/report.h"

enum { VECTOR_LOG = 4, LINE_LOG = 7, DIRECTION_BITS = 0x03 };

/* Any more are components that gfortran has added, and do not repeat. */
enum { MOST_WRITTEN_MAPS = 4096 };

static unsigned basic_kind(unsigned kind) {
  kind &= MAP_KIND_MASK;
  if ((kind & ~DIRECTION_BITS) == MAP_ALWAYS_PRESENT && kind & DIRECTION_BITS)
    return MAP_ALWAYS_BIT | (kind & DIRECTION_BITS);
  return kind == MAP_UNORDERED_STRUCT ? MAP_STRUCT : kind;
}

unsigned kind_of(const struct maps *maps, size_t i) {
  return basic_kind(maps->kinds[i]);
}

bool is_plain_map(unsigned kind) {
  kind = basic_kind(kind);
  unsigned implicit = kind & MAP_IMPLICIT_BITS;
  return !(kind & MAP_SPECIAL_BITS) &&
         (implicit == 0 || implicit == MAP_IMPLICIT_BITS);
}

size_t object_size(const struct maps *maps, size_t i) {
  return kind_of(maps, i) == MAP_POINTER ? sizeof(void *) : maps->sizes[i];
}

bool lies_in_object(const struct maps *maps, size_t i, const void *address) {
  return (uintptr_t)address - (uintptr_t)maps->host_addresses[i] <
         object_size(maps, i);
}

struct span span_of(const struct maps *maps, size_t i) {
  return (struct span){(uintptr_t)maps->host_addresses[i],
                       object_size(maps, i)};
}

bool is_held_before(const struct maps *maps, size_t end, struct span span) {
  for (size_t i = 0; i < end; i++)
    if (maps->host_addresses[i] && is_plain_map(maps->kinds[i]) &&
        span_holds(span_of(maps, i), span))
      return true;
  return false;
}

enum { RANK_OFFSET = 28, BOUNDS_OFFSET = 40, DIMENSION_BYTES = 24 };
enum { HIGHEST_RANK = 15 };

bool is_descriptor_size(size_t size) {
  return size > BOUNDS_OFFSET &&
         size <= BOUNDS_OFFSET + HIGHEST_RANK * DIMENSION_BYTES &&
         (size - BOUNDS_OFFSET) % DIMENSION_BYTES == 0;
}

bool is_descriptor(const void *address, size_t size) {
  return is_descriptor_size(size) &&
         ((const unsigned char *)address)[RANK_OFFSET] ==
             (size - BOUNDS_OFFSET) / DIMENSION_BYTES;
}

size_t next_object(const size_t *sizes, const unsigned short *kinds, size_t i) {
  return i + 1 + (basic_kind(kinds[i]) == MAP_STRUCT ? sizes[i] : 0);
}

static void align_arrays(size_t count, const size_t *sizes,
                         unsigned short *kinds) {
  for (size_t i = 0; i < count; i = next_object(sizes, kinds, i)) {
    unsigned log = sizes[i] >> LINE_LOG     ? LINE_LOG
                   : sizes[i] >> VECTOR_LOG ? VECTOR_LOG
                                            : 0;
    if (is_plain_map(kinds[i]) && log > kinds[i] >> MAP_ALIGNMENT_SHIFT)
      kinds[i] = (kinds[i] & MAP_KIND_MASK) | log << MAP_ALIGNMENT_SHIFT;
  }
}

void follow_entries(const struct maps *from, const struct maps *to) {
  for (size_t i = 0; i < from->count; i++) {
    uintptr_t offset =
        (uintptr_t)from->host_addresses[i] - (uintptr_t)from->host_addresses;
    if (offset < i * sizeof(void *) && kind_of(from, i) == MAP_ATTACH)
      to->host_addresses[i] = (char *)to->host_addresses + offset;
  }
}

struct maps room_for_maps(size_t most) {
  struct maps maps = {0};
  maps.host_addresses =
      allocate_zeroed(most, sizeof *maps.host_addresses + sizeof *maps.sizes +
                                sizeof *maps.kinds);
  maps.sizes = (size_t *)(maps.host_addresses + most);
  maps.kinds = (unsigned short *)(maps.sizes + most);
  return maps;
}

struct maps aligned_copy(const struct maps *maps) {
  struct maps copy = room_for_maps(maps->count);
  copy.count = maps->count;
  for (size_t i = 0; i < copy.count; i++) {
    copy.host_addresses[i] = maps->host_addresses[i];
    copy.sizes[i] = maps->sizes[i];
    copy.kinds[i] = maps->kinds[i];
  }
  align_arrays(copy.count, copy.sizes, copy.kinds);
  follow_entries(maps, &copy);
  return copy;
}

void merge_repeated_maps(size_t count, void **addresses, const size_t *sizes,
                         unsigned short *kinds) {
  if (count > MOST_WRITTEN_MAPS)
    count = MOST_WRITTEN_MAPS;
  for (size_t i = 0; i < count; i = next_object(sizes, kinds, i)) {
    /* That kind of pointer takes its value from the entry before it. */
    if (!is_plain_map(kinds[i]) ||
        (i + 1 < count && (kinds[i + 1] & MAP_KIND_MASK) == MAP_ALWAYS_POINTER))
      continue;
    for (size_t first = 0; first < i; first = next_object(sizes, kinds, first))
      if (addresses[i] && addresses[first] == addresses[i] &&
          sizes[first] == sizes[i] &&
          !((kinds[first] ^ kinds[i]) & MAP_KIND_MASK & ~DIRECTION_BITS)) {
        kinds[first] |= kinds[i] & DIRECTION_BITS;
        addresses[i] = NULL;
      }
  }
}
