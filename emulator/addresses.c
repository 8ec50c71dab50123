/* Says what is wrong with an address that is not the device's. */
#include "emulator/machine.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Linux maps nothing below this. */
enum { NEAR_NULL_BYTES = 65536 };

static _Atomic bool shares_memory;

void emulator_share_memory(void) { shares_memory = true; }

static bool is_on_launchers_stack(const void *address) {
  pthread_attr_t attributes;
  void *start = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return false;
  pthread_attr_getstack(&attributes, &start, &size);
  pthread_attr_destroy(&attributes);
  return (uintptr_t)address - (uintptr_t)start < size;
}

/* Null if the host has nothing there either. */
static const char *host_area_of(const void *address) {
  uintptr_t page = (uintptr_t)address & -(uintptr_t)sysconf(_SC_PAGESIZE);
  unsigned char is_resident;
  Dl_info object;
  if (mincore((void *)page, 1, &is_resident) != 0)
    return NULL;
  if (dladdr(address, &object))
    return "static memory";
  return is_on_launchers_stack(address) ? "stack" : "heap";
}

void stop_at_address(const void *address, const char *action) {
  uintmax_t number = (uintptr_t)address;
  /* A negative index leads to just below null. */
  if (number + NEAR_NULL_BYTES < 2 * (uintmax_t)NEAR_NULL_BYTES)
    stop_launch("%s uses a null pointer (address %#jx); a pointer is null in a "
                "region unless its target is mapped",
                action, number);
  if (is_in_device_range(number))
    stop_launch("%s is outside all device memory (address %#jx); check that "
                "indices are in bounds, and that the data still is mapped",
                action, number);
  const char *area = host_area_of(address);
  if (area)
    stop_launch("%s uses a pointer to the host's %s (address %#jx), which a "
                "GPU cannot reach; check that its target is mapped, after the "
                "structure that holds it",
                action, area, number);
  stop_launch("%s uses a wild pointer (address %#jx); check that it was set, "
              "that indices are in bounds, and that its target is mapped",
              action, number);
}

static bool is_device_address(const void *address) {
  return is_in_device_range((uintptr_t)address) ||
         emulator_is_in_module(address);
}

void heddle_port_check_address(const void *address, uint64_t size,
                               const char *action) {
  static const char call[] = "a " HEDDLE_CALL_VERB;
  bool is_call = strncmp(action, call, sizeof call - 1) == 0;
  if (shares_memory && !is_call)
    return;
  if (is_call && !is_device_address(address) && host_area_of(address))
    stop_launch("%s uses a pointer to a host function that has no device "
                "version (address %p); put that under 'declare target', and "
                "take its address in a file compiled with -fopenmp",
                action, address);
  if (size && !is_device_address(address))
    stop_at_address(address, action);
  if (is_call && emulator_is_in_module(address))
    stop_launch("%s uses a pointer to a function of another executable or "
                "library, which a GPU cannot call; name both when Heddle links "
                "the program",
                action);
}
