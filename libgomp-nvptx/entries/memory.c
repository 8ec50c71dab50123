/* The device memory routines. */
#include "libgomp-nvptx/checks/checks.h"
#include "libgomp-nvptx/devices/recording.h"
#include "libgomp-nvptx/entries/entries.h"
#include "libgomp-nvptx/launch/launch.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

enum { LARGEST_FILL_BYTES = 4 << 20, DEPEND_HEADER_WORDS = 5 };

/* An omp_depend_t. */
struct depobj {
  void *words[2];
};

/* Like find_device, for a routine that will use it. */
static bool ready_device(int number, struct device **device) {
  return find_device(number, device) && (!*device || use_device(*device));
}

ENTRY(void *, omp_target_alloc, size_t size, int number) {
  struct device *device;
  if (!ready_device(number, &device))
    return NULL;
  if (!device)
    return malloc(size);
  void *memory = allocate_object(device, size);
  if (!memory) {
    await_releases(device);
    memory = allocate_object(device, size);
  }
  if (!memory)
    notice(NO_ROOM, device->backend->name, device->number, size);
  watch_allocation(device, memory, size, __builtin_return_address(0));
  return memory;
}

ENTRY(void, omp_target_free, void *memory, int number) {
  struct device *device;
  if (!memory || !ready_device(number, &device))
    return;
  if (!device) {
    free(memory);
    return;
  }
  /* A program that leaves out the wait must not damage the next owner's data.
   */
  struct client *client = own_client(device);
  EACH (stream, client->streams)
    if (!may_be_polling(*stream))
      await_event(last_of(*stream));
  if (!release_on_device(device, memory))
    fail("%p is not allocated on %s%d; pass omp_target_free what "
         "omp_target_alloc returned for that device, once",
         memory, device->backend->name, device->number);
}

ENTRY(void *, omp_get_mapped_ptr, const void *host, int number) {
  struct device *device;
  if (!ready_device(number, &device))
    return NULL;
  void *mapped = device ? mapped_address(device, host) : NULL;
  return !mapped && (!device || is_shared(device, host)) ? (void *)host
                                                         : mapped;
}

ENTRY(int, omp_target_is_present, const void *host, int number) {
  struct device *device;
  if (!host && libgomp()->finds_null_absent)
    return false;
  return ready_device(number, &device) &&
         (!device || !host || is_shared(device, host) ||
          presence_of(device, (struct span){(uintptr_t)host, 1}) != ABSENT);
}

static bool is_accessible(struct device *device, const void *address) {
  return is_shared(device, address) || is_device_address(device, address) ||
         device->backend->is_registered(device, address);
}

ENTRY(int, omp_target_is_accessible, const void *start, size_t size,
      int number) {
  struct device *device;
  if ((!start || !size) && libgomp()->finds_null_absent)
    return false;
  return ready_device(number, &device) &&
         (!device ||
          (start && is_accessible(device, start) &&
           is_accessible(device, (const char *)start + MAX(size, 1) - 1)));
}

ENTRY(int, omp_target_associate_ptr, const void *host, const void *memory,
      size_t size, size_t offset, int number) {
  struct device *device;
  has_associations = true;
  return ready_device(number, &device) && device &&
                 add_permanent(device,
                               (struct span){(uintptr_t)host, MAX(size, 1)},
                               (char *)memory + offset, true)
             ? 0
             : EINVAL;
}

ENTRY(int, omp_target_disassociate_ptr, const void *host, int number) {
  struct device *device;
  return ready_device(number, &device) && device &&
                 remove_permanent(device, host, true)
             ? 0
             : EINVAL;
}

/* Returns false if a number is wrong. Between two places on the host, the
   construct has no device. */
static bool begin_copy(struct construct *construct, enum direction *direction,
                       int to_number, int from_number) {
  struct device *to, *from;
  if (!ready_device(to_number, &to) || !ready_device(from_number, &from))
    return false;
  *construct = (struct construct){
      .kind = COPY, .device = to ? to : from, .call = programs_call()};
  *direction = !to ? TO_HOST : from ? BETWEEN_DEVICES : TO_DEVICE;
  return true;
}

/* COUNT is negative for a copy that is not asynchronous. Nor is one from a
   buffer of ours. */
static int end_copy(struct construct *construct, int count,
                    struct depobj *depobjs) {
  void *list[DEPEND_HEADER_WORDS + MAX(count, 0)];
  memset(list, 0, sizeof list);
  list[1] = (void *)(intptr_t)count;
  for (int i = 0; i < count; i++)
    list[DEPEND_HEADER_WORDS + i] = &depobjs[i];
  void **depend = count > 0 && depobjs ? list : NULL;
  construct->has_nowait = count >= 0 && !construct->buffers.count;
  if (construct->device) {
    start_construct(construct, depend);
  } else {
    await_dependences(depend);
    if (depend)
      libgomp()->GOMP_taskwait_depend(depend);
    EACH (copy, construct->copies)
      for (size_t row = 0; row < copy->rows; row++)
        memmove(copy->to + row * copy->to_pitch,
                copy->from + row * copy->from_pitch, copy->size);
  }
  free_construct(construct);
  return 0;
}

static int copy_bytes(void *to, const void *from, size_t size, int to_number,
                      int from_number, int count, struct depobj *depobjs) {
  struct construct construct;
  enum direction direction;
  if (!begin_copy(&construct, &direction, to_number, from_number))
    return EINVAL;
  if (size)
    APPEND(&construct.copies, plain_copy(direction, to, from, size));
  return end_copy(&construct, count, depobjs);
}

ENTRY(int, omp_target_memcpy, void *to, const void *from, size_t size,
      size_t to_offset, size_t from_offset, int to_number, int from_number) {
  return copy_bytes((char *)to + to_offset, (const char *)from + from_offset,
                    size, to_number, from_number, -1, NULL);
}

ENTRY(int, omp_target_memcpy_async, void *to, const void *from, size_t size,
      size_t to_offset, size_t from_offset, int to_number, int from_number,
      int count, struct depobj *depobjs) {
  return copy_bytes((char *)to + to_offset, (const char *)from + from_offset,
                    size, to_number, from_number, MAX(count, 0), depobjs);
}

struct rectangle {
  size_t element;
  int rank;
  const size_t *volume, *to_offsets, *from_offsets, *to_extents, *from_extents;
};

/* Adds those of the dimensions from FIRST on. Returns false if a size is too
   large. */
static bool add_rows(struct construct *construct, struct copy copy,
                     const struct rectangle *rectangle, int first) {
  size_t to_pitch = rectangle->element, from_pitch = rectangle->element;
  for (int i = first + 1; i < rectangle->rank; i++)
    if (__builtin_mul_overflow(to_pitch, rectangle->to_extents[i], &to_pitch) ||
        __builtin_mul_overflow(from_pitch, rectangle->from_extents[i],
                               &from_pitch))
      return false;
  size_t count = rectangle->volume[first], to_offset, from_offset;
  if (__builtin_mul_overflow(to_pitch, rectangle->to_offsets[first],
                             &to_offset) ||
      __builtin_mul_overflow(from_pitch, rectangle->from_offsets[first],
                             &from_offset))
    return false;
  copy.to += to_offset;
  copy.from += from_offset;
  if (first + 1 == rectangle->rank) {
    if (__builtin_mul_overflow(count, rectangle->element, &copy.size))
      return false;
    if (copy.size && copy.rows)
      APPEND(&construct->copies, copy);
    return true;
  }
  if (first + 2 == rectangle->rank)
    return add_rows(construct,
                    (struct copy){copy.direction, copy.to, copy.from, 0, count,
                                  to_pitch, from_pitch},
                    rectangle, first + 1);
  for (size_t i = 0; i < count;
       i++, copy.to += to_pitch, copy.from += from_pitch)
    if (!add_rows(construct, copy, rectangle, first + 1))
      return false;
  return true;
}

static int copy_rectangle(void *to, const void *from,
                          const struct rectangle *rectangle, int to_number,
                          int from_number, int count, struct depobj *depobjs) {
  struct construct construct;
  enum direction direction;
  if (!to && !from)
    return INT_MAX; /* the dimensions that it can take */
  if (!to || !from || rectangle->rank < 1 ||
      !begin_copy(&construct, &direction, to_number, from_number))
    return EINVAL;
  if (add_rows(&construct, plain_copy(direction, to, from, 0), rectangle, 0))
    return end_copy(&construct, count, depobjs);
  free_construct(&construct);
  return EINVAL;
}

ENTRY(int, omp_target_memcpy_rect, void *to, const void *from, size_t element,
      int rank, const size_t *volume, const size_t *to_offsets,
      const size_t *from_offsets, const size_t *to_extents,
      const size_t *from_extents, int to_number, int from_number) {
  struct rectangle rectangle = {element,     rank,         volume,
                                to_offsets,  from_offsets, to_extents,
                                from_extents};
  return copy_rectangle(to, from, &rectangle, to_number, from_number, -1, NULL);
}

ENTRY(int, omp_target_memcpy_rect_async, void *to, const void *from,
      size_t element, int rank, const size_t *volume, const size_t *to_offsets,
      const size_t *from_offsets, const size_t *to_extents,
      const size_t *from_extents, int to_number, int from_number, int count,
      struct depobj *depobjs) {
  struct rectangle rectangle = {element,     rank,         volume,
                                to_offsets,  from_offsets, to_extents,
                                from_extents};
  return copy_rectangle(to, from, &rectangle, to_number, from_number,
                        MAX(count, 0), depobjs);
}

/* It ends before it returns, as an asynchronous one may. */
ENTRY(void *, omp_target_memset_async, void *to, int value, size_t size,
      int number, int count, struct depobj *depobjs) {
  struct construct construct;
  enum direction direction;
  if (!begin_copy(&construct, &direction, number, -1))
    return NULL;
  size_t piece = MIN(size, LARGEST_FILL_BYTES);
  char *bytes = *APPEND(&construct.buffers,
                        memset(reallocate(NULL, piece, 1), value, piece));
  for (size_t done = 0; done < size; done += piece)
    APPEND(&construct.copies, plain_copy(direction, (char *)to + done, bytes,
                                         MIN(piece, size - done)));
  end_copy(&construct, count, depobjs);
  return to;
}

ENTRY(void *, omp_target_memset, void *to, int value, size_t size, int number) {
  return __wrap_omp_target_memset_async(to, value, size, number, 0, NULL);
}
