/* libgomp's plugin ABI. Errors end the program where they are found, so these
   return success. */
#include "emulator/emulator.h"
#include "libgomp-nvptx/launch.h"
#include "libgomp-nvptx/memory/isolate.h"
#include "libgomp-nvptx/memory/pointers.h"
#include "libgomp-nvptx/memory/sizes.h"
#include "libgomp-nvptx/memory/transfers.h"
#include "libgomp-nvptx/nowait/nowait.h"
#include "libgomp-nvptx/recording.h"
#include "libgomp-nvptx/registry.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/scope.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { LARGEST_FILL_BYTES = 4 << 20 };

#define OUT_OF_MEMORY                                                          \
  "%s%d has no room for %zu more bytes; map less data at a time, or end "      \
  "other programs that use the device"

/* libgomp takes only its own version, which its symbols give away. */
unsigned GOMP_OFFLOAD_version(void) {
  if (dlvsym(RTLD_DEFAULT, "GOMP_target_map_indirect_ptr", "GOMP_5.1.2"))
    return 3;
  return dlvsym(RTLD_DEFAULT, "omp_in_explicit_task", "OMP_5.2") ? 2 : 1;
}

const char *GOMP_OFFLOAD_get_name(void) { return "nvptx"; }

unsigned GOMP_OFFLOAD_get_caps(void) { return GOMP_CAPABILITY_OPENMP; }

int GOMP_OFFLOAD_get_type(void) { return GOMP_TYPE_NVPTX; }

/* Here and in load_image, newer libgomps pass further arguments, for features
   that our images do not claim. */
int GOMP_OFFLOAD_get_num_devices(void) { return choose_devices(); }

bool GOMP_OFFLOAD_init_device(int number) {
  open_device(device_numbered(number));
  return true;
}

/* Called at exit. CUDA libraries may still need the context. */
bool GOMP_OFFLOAD_fini_device(int number) {
  destroy_objects(device_numbered(number));
  return true;
}

int GOMP_OFFLOAD_load_image(int number, unsigned version, const void *data,
                            struct gomp_range **ranges) {
  (void)version;
  size_t count = 1;
  if (data == proxy_image) {
    *ranges = allocate_zeroed(1, sizeof **ranges);
    **ranges = (struct gomp_range){(uintptr_t)data, (uintptr_t)data + 1};
  } else {
    count = load_image(device_numbered(number), data, ranges);
  }
  /* libgomp 15 insists on one for its control variables; it may be empty. */
  *ranges = reallocarray(*ranges, count + 1, sizeof **ranges);
  if (!*ranges)
    fail("the host is out of memory");
  (*ranges)[count] = (struct gomp_range){0};
  return (int)count + 1;
}

bool GOMP_OFFLOAD_unload_image(int number, unsigned version, const void *data) {
  (void)version;
  if (data != proxy_image)
    unload_image(device_numbered(number), data);
  return true;
}

/* Outside a construct the caller may be omp_target_alloc, which may fail. */
void *GOMP_OFFLOAD_alloc(int number, size_t size) {
  struct device *device = device_numbered(number);
  size_t room = emulator_room_for(size);
  void *memory = allocate_block(device, own_queue(device), room);
  if (!memory) {
    complete_transfers(device, NULL); /* which may release some */
    memory = allocate_block(device, own_queue(device), room);
  }
  if (memory)
    note_allocation(device, memory, size);
  if (!memory && own_construct())
    blame_largest_object(
        own_construct(),
        format_text(OUT_OF_MEMORY, device->backend->name, number, size));
  if (!memory)
    notice(OUT_OF_MEMORY, device->backend->name, number, size);
  return memory;
}

bool GOMP_OFFLOAD_free(int number, void *memory) {
  struct device *device = device_numbered(number);
  note_release(device, memory);
  if (!put_off_release(device, own_construct(), memory))
    release_block(device, own_queue(device), memory);
  return true;
}

static bool copy(int number, enum direction direction, void *to,
                 const void *from, size_t size) {
  struct device *device = device_numbered(number);
  const struct construct *owner = own_construct();
  if (direction == TO_DEVICE)
    emulator_note_copy(to, from, size);
  if (!size || put_off_copy(device, owner, direction, to, from, size))
    return true;
  if (direction == TO_DEVICE && owner && owner->may_run_ahead &&
      owner->kind != TARGET) {
    upload_ahead(device, to, from, size);
    return true;
  }
  uint64_t start = begin_event();
  (direction == TO_HOST ? read_device : write_device)(device, own_queue(device),
                                                      to, from, size);
  record_copy(device, owner, direction, direction == TO_HOST ? to : from, size,
              start);
  return true;
}

bool GOMP_OFFLOAD_host2dev(int number, void *to, const void *from,
                           size_t size) {
  return copy(number, TO_DEVICE, to, from, size);
}

bool GOMP_OFFLOAD_dev2host(int number, void *to, const void *from,
                           size_t size) {
  return (own_construct() && is_read_only(to)) ||
         copy(number, TO_HOST, to, from, size);
}

bool GOMP_OFFLOAD_dev2dev(int number, void *to, const void *from, size_t size) {
  struct device *device = device_numbered(number);
  emulator_note_copy(to, from, size);
  if (size && !put_off_copy(device, NULL, WITHIN_DEVICE, to, from, size))
    copy_now(device, WITHIN_DEVICE, to, from, size);
  return true;
}

/* libgomp 16 insists on this. */
bool GOMP_OFFLOAD_memset(int number, void *to, int value, size_t size) {
  size_t piece = MIN(size, LARGEST_FILL_BYTES);
  char *bytes = memset(allocate_zeroed(piece, 1), value, piece);
  for (size_t done = 0; done < size; done += piece)
    copy(number, TO_DEVICE, (char *)to + done, bytes, MIN(piece, size - done));
  free(bytes);
  return true;
}

void GOMP_OFFLOAD_run(int number, void *region, void *slots, void **arguments) {
  struct device *device = device_numbered(number);
  const struct construct *construct = own_construct();
  complete_uploads(device, construct ? &construct->maps : NULL);
  struct queue *queue =
      construct ? own_queue(device) : take_queue(device, NULL);
  launch_region(queue, region, slots, arguments);
  if (construct)
    note_launch();
  else
    return_queue(queue);
}

void GOMP_OFFLOAD_async_run(int number, void *region, void *slots,
                            void **arguments, void *task) {
  if (start_proxy(arguments, task))
    return;
  GOMP_OFFLOAD_run(number, region, slots, arguments);
  GOMP_PLUGIN_target_task_completion(task);
}
