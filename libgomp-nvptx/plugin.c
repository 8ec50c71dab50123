/* The entry points: libgomp's plugin ABI, and heddle_target. Errors end the
   program where they are found, so these return success. */
#include "libgomp-nvptx/launch.h"
#include "libgomp-nvptx/maps.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/settings.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define OUT_OF_MEMORY                                                          \
  "%s%d has no room for %zu more bytes; map less data at a time, or end "      \
  "other programs that use the device"

/* A call of heddle_target. What libgomp asks of us on this thread meanwhile
   belongs to that launch. */
struct scope {
  struct maps maps;
  struct queue *queue;
  bool has_run;
};

static _Thread_local struct scope *scope;

static struct queue *own_queue(int number) {
  if (scope && !scope->queue)
    scope->queue = take_queue(device_numbered(number), &scope->maps);
  return scope ? scope->queue : NULL;
}

static bool goes_to_our_device(int device) {
  if (device == GOMP_DEFAULT_DEVICE)
    device = omp_get_default_device();
  if (device < 0)
    return false;
  omp_get_num_devices(); /* makes libgomp load its plugins */
  if (chosen_device_count() < 0 && !offload_is_disabled())
    fall_back_to_host("this libgomp was built without offloading; use one that "
                      "has it, such as your distribution's");
  return device < chosen_device_count();
}

/* libgomp would wait inside the scope, and run other tasks there. They may also
   change firstprivate variables, so this returns memory with copies. */
static void *await_dependences(const struct maps *maps, void **depend) {
  size_t size = 0;
  for (size_t i = 0; i < maps->count; i++)
    if ((maps->kinds[i] & MAP_KIND_MASK) == MAP_FIRSTPRIVATE)
      size += maps->sizes[i] +
              ((size_t)1 << (maps->kinds[i] >> MAP_ALIGNMENT_SHIFT));
  char *copies = allocate_zeroed(size, 1), *next = copies;
  for (size_t i = 0; i < maps->count; i++)
    if ((maps->kinds[i] & MAP_KIND_MASK) == MAP_FIRSTPRIVATE &&
        maps->host_addresses[i]) {
      size_t alignment = (size_t)1 << (maps->kinds[i] >> MAP_ALIGNMENT_SHIFT);
      next += -(uintptr_t)next & (alignment - 1);
      maps->host_addresses[i] =
          memcpy(next, maps->host_addresses[i], maps->sizes[i]);
      next += maps->sizes[i];
    }
  GOMP_taskwait_depend(depend);
  return copies;
}

void heddle_target(int device, void (*region)(void *), size_t slot_count,
                   void **host_addresses, size_t *sizes, unsigned short *kinds,
                   unsigned flags, void **depend, void **arguments) {
  if (!goes_to_our_device(device)) {
    GOMP_target_ext(device, region, slot_count, host_addresses, sizes, kinds,
                    flags, depend, arguments);
    return;
  }
  struct scope launch = {.maps = {slot_count, host_addresses, sizes, kinds}};
  void *copies = depend ? await_dependences(&launch.maps, depend) : NULL;
  /* Newer libgomps overwrite some of these with device addresses. */
  void *addresses[slot_count + 1];
  for (size_t i = 0; i < slot_count; i++)
    addresses[i] = host_addresses[i];
  unsigned short aligned[slot_count + 1];
  align_arrays(slot_count, sizes, kinds, aligned);
  scope = &launch;
  GOMP_target_ext(device, region, slot_count, addresses, sizes, aligned, flags,
                  NULL, arguments);
  scope = NULL;
  if (launch.queue)
    return_queue(launch.queue);
  free(copies);
  if (!launch.has_run)
    fall_back_to_host("a region ran while its device code was not loaded; link "
                      "with Heddle, and offload only before libgomp shuts down "
                      "at exit");
}

/* The link step sends the program's calls of these two here. */
// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for it
void __wrap_GOMP_target_data_ext(int device, size_t count,
                                 void **host_addresses, size_t *sizes,
                                 const unsigned short *kinds) {
  unsigned short aligned[count + 1];
  align_arrays(count, sizes, kinds, aligned);
  merge_repeated_maps(count, host_addresses, sizes, aligned);
  GOMP_target_data_ext(device, count, host_addresses, sizes, aligned);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for it
int __wrap_omp_target_associate_ptr(const void *host, const void *memory,
                                    size_t size, size_t offset, int device) {
  note_association();
  return omp_target_associate_ptr(host, memory, size, offset, device);
}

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
  return load_image(device_numbered(number), data, ranges);
}

bool GOMP_OFFLOAD_unload_image(int number, unsigned version, const void *data) {
  (void)version;
  unload_image(device_numbered(number), data);
  return true;
}

/* Outside a launch the caller may be omp_target_alloc, which may fail. */
void *GOMP_OFFLOAD_alloc(int number, size_t size) {
  struct device *device = device_numbered(number);
  void *memory = allocate_block(device, own_queue(number), size);
  if (!memory && scope)
    fail(OUT_OF_MEMORY, device->backend->name, number, size);
  if (!memory)
    notice(OUT_OF_MEMORY, device->backend->name, number, size);
  return memory;
}

bool GOMP_OFFLOAD_free(int number, void *memory) {
  release_block(device_numbered(number), own_queue(number), memory);
  return true;
}

bool GOMP_OFFLOAD_host2dev(int number, void *to, const void *from,
                           size_t size) {
  if (size)
    write_device(device_numbered(number), own_queue(number), to, from, size);
  return true;
}

bool GOMP_OFFLOAD_dev2host(int number, void *to, const void *from,
                           size_t size) {
  if (size)
    read_device(device_numbered(number), own_queue(number), to, from, size);
  return true;
}

bool GOMP_OFFLOAD_dev2dev(int number, void *to, const void *from, size_t size) {
  if (size)
    copy_now(device_numbered(number), WITHIN_DEVICE, to, from, size);
  return true;
}

void GOMP_OFFLOAD_run(int number, void *region, void *slots, void **arguments) {
  if (scope) {
    launch_region(own_queue(number), region, slots, arguments);
    scope->has_run = true;
    return;
  }
  struct queue *queue = take_queue(device_numbered(number), NULL);
  launch_region(queue, region, slots, arguments);
  return_queue(queue);
}
