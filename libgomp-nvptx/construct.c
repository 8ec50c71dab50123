#include "libgomp-nvptx/construct.h"

#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/report.h"

#include <string.h>

void pass_to_libgomp(const struct construct *construct, void **depend) {
  const struct maps *maps = &construct->maps;
  if (construct->kind == TARGET)
    GOMP_target_ext(construct->device, construct->region, maps->count,
                    maps->host_addresses, maps->sizes, maps->kinds,
                    construct->flags, depend, construct->arguments);
  else if (construct->kind == TARGET_DATA)
    GOMP_target_data_ext(construct->device, maps->count, maps->host_addresses,
                         maps->sizes, maps->kinds);
  else
    (construct->kind == TARGET_UPDATE ? GOMP_target_update_ext
                                      : GOMP_target_enter_exit_data)(
        construct->device, maps->count, maps->host_addresses, maps->sizes,
        maps->kinds, construct->flags, depend);
}

/* gfortran maps the bounds that it has worked out in this way. */
static bool is_implicit_constant(const struct maps *maps, size_t i) {
  return kind_of(maps, i) == (MAP_IMPLICIT_BITS | MAP_TO_BIT) &&
         maps->sizes[i] <= sizeof(uint64_t);
}

/* Parts of other mapped objects have to stay where they are. */
static bool is_temporary(const struct maps *maps, size_t i) {
  const void *address = maps->host_addresses[i];
  if ((kind_of(maps, i) != MAP_POINTER && kind_of(maps, i) != MAP_DESCRIPTOR &&
       !is_implicit_constant(maps, i)) ||
      !is_in_span(own_stack(), address))
    return false;
  for (size_t j = 0; j < maps->count; j++) {
    unsigned kind = kind_of(maps, j);
    if (kind == MAP_STRUCT && j < i && i <= j + maps->sizes[j])
      return false;
    if (((is_plain_map(kind) && j != i) || (kind == MAP_DESCRIPTOR && j < i)) &&
        lies_in_object(maps, j, address))
      return false;
  }
  return true;
}

bool maps_temporaries(const struct maps *maps) {
  for (size_t i = 0; i < maps->count; i++)
    if (is_temporary(maps, i))
      return true;
  return false;
}

static bool is_kept(const struct construct *construct, size_t i) {
  const struct maps *maps = &construct->maps;
  if (construct->kind != TARGET || !maps->host_addresses[i])
    return false;
  if (!is_temporary(maps, i))
    return kind_of(maps, i) == MAP_FIRSTPRIVATE;
  return !is_implicit_constant(maps, i) ||
         !omp_target_is_present(maps->host_addresses[i], construct->device);
}

bool copies_objects(const struct construct *construct) {
  const struct maps *maps = &construct->maps;
  for (size_t i = 0; i < maps->count; i++) {
    unsigned kind = kind_of(maps, i);
    if (is_plain_map(kind) && maps->sizes[i] &&
        !is_implicit_constant(maps, i) &&
        (kind & MAP_ALWAYS_BIT ||
         !omp_target_is_present(maps->host_addresses[i], construct->device)))
      return true;
  }
  return false;
}

static size_t arguments_size(void **arguments) {
  size_t count = 0;
  while (arguments && arguments[count])
    count += (intptr_t)arguments[count] & ARGUMENT_VALUE_FOLLOWS ? 2 : 1;
  return arguments ? (count + 1) * sizeof *arguments : 0;
}

static size_t alignment_of(const struct maps *maps, size_t i) {
  size_t alignment = (size_t)1 << (maps->kinds[i] >> MAP_ALIGNMENT_SHIFT);
  return alignment > sizeof(void *) ? alignment : sizeof(void *);
}

static void *append(char **end, const void *bytes, size_t size,
                    size_t alignment) {
  char *start = *end + (-(uintptr_t)*end & (alignment - 1));
  *end = start + size;
  return size ? memcpy(start, bytes, size) : start;
}

/* Makes *POINTER follow entry I of FROM to its place in TO. */
static void follow(void **pointer, const struct maps *from,
                   const struct maps *to, size_t i) {
  if (lies_in_object(from, i, *pointer))
    *pointer = (char *)to->host_addresses[i] +
               ((char *)*pointer - (char *)from->host_addresses[i]);
}

/* A descriptor's data pointer is an entry too, and a dummy argument points to
   its descriptor. */
static void follow_temporary(const struct maps *from, const struct maps *to,
                             size_t i) {
  for (size_t j = 0; j < from->count; j++) {
    unsigned kind = kind_of(from, j);
    if (kind == MAP_POINTER && is_temporary(from, j))
      follow(to->host_addresses[j], from, to, i);
    else if (kind == MAP_POINTER || kind == MAP_ALWAYS_POINTER ||
             kind == MAP_DESCRIPTOR)
      follow(&to->host_addresses[j], from, to, i);
  }
}

struct construct *keep_construct(const struct construct *construct) {
  const struct maps *maps = &construct->maps;
  size_t words = maps->count * sizeof(void *);
  size_t size =
      sizeof *construct + 3 * words + arguments_size(construct->arguments);
  bool keeps[maps->count + 1];
  for (size_t i = 0; i < maps->count; i++)
    if ((keeps[i] = is_kept(construct, i)))
      size += object_size(maps, i) + alignment_of(maps, i);
  char *end = allocate_zeroed(size, 1);
  struct construct *kept = append(&end, construct, sizeof *construct, 1);
  if (construct->arguments)
    kept->arguments = append(&end, construct->arguments,
                             arguments_size(construct->arguments), 1);
  kept->maps.host_addresses = append(&end, maps->host_addresses, words, 1);
  kept->maps.sizes = append(&end, maps->sizes, words, 1);
  kept->maps.kinds =
      append(&end, maps->kinds, maps->count * sizeof *maps->kinds, 1);
  for (size_t i = 0; i < maps->count; i++)
    if (keeps[i])
      kept->maps.host_addresses[i] =
          append(&end, maps->host_addresses[i], object_size(maps, i),
                 alignment_of(maps, i));
  for (size_t i = 0; i < maps->count; i++)
    if (keeps[i] && kind_of(maps, i) != MAP_FIRSTPRIVATE)
      follow_temporary(maps, &kept->maps, i);
  follow_entries(maps, &kept->maps);
  return kept;
}
