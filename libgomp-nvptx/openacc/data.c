/* The data routines. Each that stands for a directive is that construct, with
   one item. */
#include "libgomp-nvptx/checks/checks.h"
#include "libgomp-nvptx/devices/recording.h"
#include "libgomp-nvptx/launch/launch.h"
#include "libgomp-nvptx/map/map.h"
#include "libgomp-nvptx/map/table.h"
#include "libgomp-nvptx/openacc/openacc.h"

#include <stdlib.h>

enum { MALLOC_ALIGNMENT_LOG = 4 };

int __wrap_acc_is_present(void *host, size_t size);
void *__wrap_omp_target_alloc(size_t size, int number);
void __wrap_omp_target_free(void *memory, int number);

static struct construct new_construct(enum construct_kind kind, int word) {
  return (struct construct){.kind = kind,
                            .device = ready_current_device(),
                            .openacc = word,
                            .call = programs_call()};
}

/* Returns the device's address, if the construct has mapped one. */
static void *move(enum construct_kind kind, unsigned short map, int word,
                  void *host, size_t size) {
  struct construct construct = new_construct(kind, word);
  if (!construct.device)
    return host;
  if (!host || !size)
    return NULL;
  if (kind == EXIT_DATA && map == MAP_FROM &&
      presence_of(construct.device, (struct span){(uintptr_t)host, size}) !=
          ABSENT &&
      !__wrap_acc_is_present(host, size))
    fail("acc_copyout was given %zu bytes at %p, and only some of them are on "
         "the device; give it the size that they were mapped with",
         size, host);
  map |= MALLOC_ALIGNMENT_LOG << MAP_ALIGNMENT_SHIFT;
  read_clauses(&construct, (struct slots){1, &host, &size, &map});
  construct.items.items->name = "the data of an OpenACC routine";
  apply_openacc_rules(&construct);
  run_on_queue(&construct);
  void *address = construct.items.items->device;
  free_construct(&construct);
  return address;
}

static size_t bytes_in(const struct heddle_descriptor *array) {
  size_t bytes = array->element_bytes;
  for (int i = 0; i < array->dtype.rank; i++) {
    int64_t extent =
        array->dimensions[i].upper - array->dimensions[i].lower + 1;
    bytes *= extent > 0 ? extent : 0;
  }
  return bytes;
}

/* clang-format off */
#define DEFINE_MOVE(name, kind, map, flags) \
  ROUTINE(void *, name, void *host, size_t size) { \
    return move(kind, map, HEDDLE_OPENACC | (flags), host, size); \
  } \
  ROUTINE(void, name##_32_h_, void *host, const int32_t *size) { \
    __wrap_##name(host, *size); \
  } \
  ROUTINE(void, name##_64_h_, void *host, const int64_t *size) { \
    __wrap_##name(host, *size); \
  } \
  ROUTINE(void, name##_array_h_, const struct heddle_descriptor *array) { \
    __wrap_##name(array->data, bytes_in(array)); \
  } \
  ROUTINE(void, name##_async, void *host, size_t size, int async) { \
    move(kind, map, word_for(async) | (flags), host, size); \
  } \
  ROUTINE(void, name##_async_32_h_, void *host, const int32_t *size, \
          const int *async) { \
    __wrap_##name##_async(host, *size, *async); \
  } \
  ROUTINE(void, name##_async_64_h_, void *host, const int64_t *size, \
          const int *async) { \
    __wrap_##name##_async(host, *size, *async); \
  } \
  ROUTINE(void, name##_async_array_h_, const struct heddle_descriptor *array, \
          const int *async) { \
    __wrap_##name##_async(array->data, bytes_in(array), *async); \
  }
/* clang-format on */

DEFINE_MOVE(acc_copyin, ENTER_DATA, MAP_TO, 0)
DEFINE_MOVE(acc_present_or_copyin, ENTER_DATA, MAP_TO, 0)
DEFINE_MOVE(acc_create, ENTER_DATA, MAP_ALLOC, 0)
DEFINE_MOVE(acc_present_or_create, ENTER_DATA, MAP_ALLOC, 0)
DEFINE_MOVE(acc_copyout, EXIT_DATA, MAP_FROM, 0)
DEFINE_MOVE(acc_copyout_finalize, EXIT_DATA, MAP_FROM, HEDDLE_FINALIZE)
DEFINE_MOVE(acc_delete, EXIT_DATA, MAP_RELEASE, 0)
DEFINE_MOVE(acc_delete_finalize, EXIT_DATA, MAP_RELEASE, HEDDLE_FINALIZE)
DEFINE_MOVE(acc_update_device, UPDATE, MAP_TO, 0)
DEFINE_MOVE(acc_update_self, UPDATE, MAP_FROM, 0)

ROUTINE(void *, acc_pcopyin, void *host, size_t size) {
  return __wrap_acc_copyin(host, size);
}

ROUTINE(void *, acc_pcreate, void *host, size_t size) {
  return __wrap_acc_create(host, size);
}

ROUTINE(int, acc_is_present, void *host, size_t size) {
  struct device *device = ready_current_device();
  if (!device || !host)
    return host != NULL;
  struct span wanted = {(uintptr_t)host, size ? size : 1};
  size_t present = 0;
  struct table *table = lock_table_as_is(device);
  EACH_STORAGE (storage, table, wanted)
    EACH_WITHIN (entry, storage->entries, wanted)
      present += intersection(entry->span, wanted).size;
  pthread_mutex_unlock(&table->lock);
  return present == wanted.size;
}

ROUTINE(int, acc_is_present_32_h_, void *host, const int32_t *size) {
  return __wrap_acc_is_present(host, *size);
}

ROUTINE(int, acc_is_present_64_h_, void *host, const int64_t *size) {
  return __wrap_acc_is_present(host, *size);
}

ROUTINE(int, acc_is_present_array_h_, const struct heddle_descriptor *array) {
  return __wrap_acc_is_present(array->data, bytes_in(array));
}

ROUTINE(void *, acc_deviceptr, void *host) {
  struct device *device = ready_current_device();
  return device ? mapped_address(device, host) : host;
}

ROUTINE(void *, acc_hostptr, void *address) {
  struct device *device = ready_current_device();
  if (!device)
    return address;
  void *host = NULL;
  struct table *table = lock_table_as_is(device);
  EACH_STORAGE (storage, table, span_between(0, UINTPTR_MAX))
    if (entry_at(storage, (uintptr_t)address - storage->shift))
      host = (char *)address - storage->shift;
  pthread_mutex_unlock(&table->lock);
  return host;
}

static int current_number(void) {
  struct device *device = current_device(false);
  return device ? device->openmp_number : count_devices();
}

ROUTINE(void *, acc_malloc, size_t size) {
  return size ? __wrap_omp_target_alloc(size, current_number()) : NULL;
}

ROUTINE(void, acc_free, void *memory) {
  if (memory && current_device(false) && __wrap_acc_hostptr(memory))
    fail("acc_free was given %p, which is mapped; unmap it first", memory);
  __wrap_omp_target_free(memory, current_number());
}

ROUTINE(void, acc_map_data, void *host, void *memory, size_t size) {
  struct device *device = ready_current_device();
  struct span span = {(uintptr_t)host, size};
  if (!device)
    return;
  if (!host || !memory || !size)
    fail("acc_map_data was given a null address, or no bytes");
  if (__wrap_acc_hostptr(memory))
    fail("acc_map_data was given the device's address %p, which is mapped "
         "already",
         memory);
  has_associations = true;
  if (presence_of(device, span) != ABSENT ||
      !add_permanent(device, span, memory, true))
    fail("acc_map_data was given %zu bytes at %p, which are mapped already",
         size, host);
}

ROUTINE(void, acc_unmap_data, void *host) {
  struct device *device = ready_current_device();
  if (device && !remove_permanent(device, host, true))
    fail("acc_unmap_data was given %p, which acc_map_data has not mapped",
         host);
}

static void copy(enum direction direction, void *to, const void *from,
                 size_t size, int async) {
  struct construct construct = new_construct(COPY, word_for(async));
  if (!size || to == from)
    return;
  if (!to || !from)
    fail("an acc_memcpy routine was given a null address");
  if (!construct.device) {
    memmove(to, from, size);
    return;
  }
  APPEND(&construct.copies, plain_copy(direction, to, from, size));
  run_on_queue(&construct);
  free_construct(&construct);
}

/* clang-format off */
#define DEFINE_COPY(name, direction) \
  ROUTINE(void, name, void *to, void *from, size_t size) { \
    copy(direction, to, from, size, HEDDLE_SYNCHRONOUS); \
  } \
  ROUTINE(void, name##_async, void *to, void *from, size_t size, int async) { \
    copy(direction, to, from, size, async); \
  }
/* clang-format on */

DEFINE_COPY(acc_memcpy_to_device, TO_DEVICE)
DEFINE_COPY(acc_memcpy_from_device, TO_HOST)
DEFINE_COPY(acc_memcpy_device, BETWEEN_DEVICES)

static void move_pointer(enum construct_kind kind, unsigned short map, int word,
                         void *pointer) {
  struct construct construct = new_construct(kind, word);
  if (!construct.device)
    return;
  read_clauses(&construct, (struct slots){1, &pointer, &(size_t){0}, &map});
  run_on_queue(&construct);
  free_construct(&construct);
}

ROUTINE(void, acc_attach_async, void **pointer, int async) {
  move_pointer(ENTER_DATA, MAP_ATTACH_ZERO_LENGTH_ARRAY_SECTION,
               word_for(async), pointer);
}

ROUTINE(void, acc_detach_async, void **pointer, int async) {
  move_pointer(EXIT_DATA, MAP_DETACH, word_for(async), pointer);
}

ROUTINE(void, acc_detach_finalize_async, void **pointer, int async) {
  move_pointer(EXIT_DATA, MAP_DETACH, word_for(async) | HEDDLE_FINALIZE,
               pointer);
}

ROUTINE(void, acc_attach, void **pointer) {
  __wrap_acc_attach_async(pointer, HEDDLE_SYNCHRONOUS);
}

ROUTINE(void, acc_detach, void **pointer) {
  __wrap_acc_detach_async(pointer, HEDDLE_SYNCHRONOUS);
}

ROUTINE(void, acc_detach_finalize, void **pointer) {
  __wrap_acc_detach_finalize_async(pointer, HEDDLE_SYNCHRONOUS);
}
