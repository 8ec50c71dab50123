#include "libgomp-nvptx/devices/recording.h"

#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/settings.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { DEEPEST_CALL = 16 };

static int events = -1;
static char executable[PATH_MAX];

bool is_profiled(void) { return settings()->events_path; }

static void open_events(void) {
  events = open(settings()->events_path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (events < 0 || readlink("/proc/self/exe", executable, PATH_MAX - 1) < 0)
    notice("this process cannot be profiled: %s", strerror(errno));
}

static const struct link_map *object_at(const void *address) {
  Dl_info unused;
  struct link_map *object = NULL;
  dladdr1(address, &unused, (void **)&object, RTLD_DL_LINKMAP);
  return object;
}

const void *programs_call(void) {
  if (!is_profiled())
    return NULL;
  void *frames[DEEPEST_CALL];
  int count = backtrace(frames, DEEPEST_CALL);
  const struct link_map *ours = object_at(&events);
  for (int i = 1; i < count; i++) {
    const struct link_map *object = object_at(frames[i]);
    if (object && object != ours && !strstr(object->l_name, "/libgomp.so"))
      return (char *)frames[i] - 1;
  }
  return NULL;
}

/* The place is REGION's, or else CALL's. */
static void record(struct heddle_event *event, const struct device *device,
                   const struct heddle_region *region, const void *call) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static const char zeros[sizeof(uint64_t)];
  pthread_once(&once, open_events);
  const struct link_map *object = region ? NULL : object_at(call);
  const char *file = region                      ? region->file
                     : object && *object->l_name ? object->l_name
                                                 : executable;
  size_t length = strlen(file), padding = sizeof zeros - length % sizeof zeros;
  event->version = HEDDLE_PROFILE_VERSION;
  event->file_bytes = length + padding;
  event->process = getpid();
  event->thread = (pid_t)syscall(SYS_gettid);
  event->line = region ? region->line : 0;
  event->code_address = object ? (uintptr_t)call - object->l_addr : 0;
  snprintf(event->device, sizeof event->device, "%s%d", device->backend->name,
           device->number);
  struct iovec parts[] = {
      {event, sizeof *event}, {(char *)file, length}, {(char *)zeros, padding}};
  errno = ENOSPC; /* A short write gives no cause. */
  if (events >= 0 && writev(events, parts, sizeof parts / sizeof *parts) !=
                         (ssize_t)(sizeof *event + event->file_bytes))
    fail("cannot record the profile: %s", strerror(errno));
}

void record_copy(const struct device *device, const void *call,
                 enum direction direction, struct span object, uint64_t start) {
  struct heddle_event event = {.kind = direction == TO_HOST
                                           ? HEDDLE_EVENT_TO_HOST
                                           : HEDDLE_EVENT_TO_DEVICE,
                               .start = start,
                               .duration = nanoseconds() - start,
                               .copy = {object.start, object.size}};
  record(&event, device, current_region, call);
}

void record_tuning(const struct device *device,
                   const struct heddle_region *region, bool is_choice,
                   const struct heddle_tuning_event *tuning) {
  struct heddle_event event = {.kind = is_choice ? HEDDLE_EVENT_CHOICE
                                                 : HEDDLE_EVENT_TRY,
                               .start = nanoseconds(),
                               .tuning = *tuning};
  if (is_profiled())
    record(&event, device, region, NULL);
}

void launch_and_record(struct device *device, void *stream,
                       const struct kernel_call *call, uint32_t constants) {
  const struct backend *backend = device->backend;
  if (!is_profiled()) {
    backend->launch(device, stream, call);
    return;
  }
  struct heddle_event event = {.kind = HEDDLE_EVENT_KERNEL,
                               .kernel.constants = constants};
  struct timer own = {0};
  struct kernel_call timed = *call;
  timed.timer = call->timer ? call->timer : &own;
  backend->launch(device, stream, &timed);
  backend->read_timer(device, timed.timer, true);
  event.duration = timed.timer->nanoseconds;
  event.start = nanoseconds() - event.duration;
  if (backend->free_timer)
    backend->free_timer(device, &own);
  if (backend->count_registers)
    event.kernel.registers = backend->count_registers(device, call->kernel);
  snprintf(event.kernel.scheme, sizeof event.kernel.scheme, "%s",
           call->variant->scheme);
  memcpy(event.kernel.grid, call->geometry->grid, sizeof event.kernel.grid);
  memcpy(event.kernel.block, call->geometry->block, sizeof event.kernel.block);
  record(&event, device, current_region, NULL);
}
