/* The back end for the emulator, where all work is done when it is queued. */
#include "emulator/emulator.h"
#include "libgomp-nvptx/checks/checks.h"
#include "libgomp-nvptx/devices/device.h"
#include "libgomp-nvptx/devices/output.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/settings.h"

#include <stdio.h>
#include <string.h>

/* Limits what the pool keeps idle, and the rooms for arrays. */
enum { NOMINAL_MEMORY_BYTES = 1 << 30 };
enum { LARGEST_STACK_BYTES = 6 * 1024 };

static void open_emulator(struct device *device) {
  device->multiprocessors = EMULATOR_MULTIPROCESSORS;
  strcpy(device->model, "the emulator");
  device->can_cooperate = device->reaches_pageable_memory = true;
  device->context = device;
  device->memory_bytes = NOMINAL_MEMORY_BYTES;
  device->stack_bytes = emulator_widen_stacks(device->stack_bytes);
  catch_host_faults();
}

static void *load(struct device *device, const struct heddle_image *image) {
  (void)device;
  const struct heddle_code *code = image->codes;
  for (; code->kind != HEDDLE_CODE_EMULATOR; code++)
    if (code->kind == HEDDLE_CODE_END)
      fail("the program or one of its libraries has no code for the emulator; "
           "link it with -foffload=nvptx,emulator");
  const char *why;
  struct emulator_module *module = emulator_load(code->bytes, code->size, &why);
  if (!module)
    fail("cannot load the emulator's code: %s", why);
  return module;
}

static void unload(struct device *device, void *module) {
  (void)device;
  emulator_unload(module);
}

static void *find_variable(struct device *device, void *module,
                           const char *symbol, size_t *size) {
  (void)device;
  return emulator_find(module, symbol, size);
}

static void *find_kernel(struct device *device, void *module,
                         const char *symbol) {
  size_t size;
  void *kernel = find_variable(device, module, symbol, &size);
  if (!kernel)
    fail("the emulator's code has no kernel '%s'; link the program again",
         symbol);
  return kernel;
}

static void *allocate(void *device, size_t size) {
  (void)device;
  return emulator_map_hidden(size);
}

static void release(void *device, void *memory, size_t size) {
  (void)device;
  if (!emulator_is_hidden(memory))
    emulator_remove_section(memory);
  emulator_unmap(memory, size);
}

static void spoil(void *memory, size_t size) {
  memset(emulator_translate(memory), EMULATOR_RUBBISH, size);
}

static void *allocate_managed(struct device *device, size_t size) {
  (void)device;
  void *memory = emulator_map(size);
  if (memory)
    emulator_add_section(memory, size, true);
  return memory;
}

static bool is_registered(struct device *device, const void *address) {
  (void)device;
  return emulator_is_visible(address);
}

static void *allocate_pinned(struct device *device, size_t size) {
  void *memory = allocate_managed(device, size);
  if (!memory)
    fail("the host is out of memory");
  return memory;
}

static void *allocate_shared(struct device *device, size_t size,
                             void **on_device) {
  return *on_device = memset(allocate_pinned(device, size), 0, size);
}

/* A fiber's stack is copied whenever it gives way. */
static bool reserve_stack(struct device *device, size_t bytes) {
  (void)device;
  return bytes <= LARGEST_STACK_BYTES;
}

/* Any address will do for a handle. */
static void *create_stream(struct device *device) { return device; }

static void destroy_stream(struct device *device, void *stream) {
  (void)device, (void)stream;
}

static void copy(struct device *device, void *stream, const struct copy *copy) {
  (void)stream;
  for (size_t row = 0; row < copy->rows; row++) {
    char *to = copy->to + row * copy->to_pitch;
    const char *from = copy->from + row * copy->from_pitch;
    if (copy->direction != TO_DEVICE)
      from = emulator_translate(from);
    if (copy->direction != TO_HOST) {
      to = emulator_translate(to);
      emulator_note_copy(to, from, copy->size);
    }
    watch_copy(device, plain_copy(copy->direction, to, from, copy->size));
    memmove(to, from, copy->size);
  }
}

static bool is_idle(struct device *device, void *stream) {
  (void)device, (void)stream;
  return true;
}

static void record(struct device *device, void *stream, void **event) {
  (void)device, (void)stream, (void)event;
}

static void follow(struct device *device, void *stream, void *event) {
  (void)device, (void)stream, (void)event;
}

enum { LONGEST_NOTE = 1024 };

/* The error is at the thread's own line, where that is known, and a note then
   names the region. */
static _Noreturn void report_fault(const struct device *device,
                                   const struct emulator_fault *fault) {
  const struct heddle_stop *stop = device->stop;
  if (stop->kind != HEDDLE_STOP_ERROR)
    obey_stop(stop);
  if (stop->kind == HEDDLE_RUNNING)
    blame_full_heap(stop);
  char other[LONGEST_NOTE] = "", region[LONGEST_NOTE] = "";
  if (fault->other_place)
    snprintf(other, sizeof other, "\nheddle: %s:%u: note: %s",
             fault->other_place->file, fault->other_place->line,
             fault->other_text);
  if (current_region && *fault->thread)
    snprintf(region, sizeof region,
             "\nheddle: %s:%u: note: in this target region, on emulator%d, %s",
             current_region->file, current_region->line, device->number,
             fault->thread);
  static _Thread_local struct heddle_region line;
  if (fault->place) {
    line.file = fault->place->file;
    line.line = fault->place->line;
    current_region = &line;
  }
  const char *text = stop->kind == HEDDLE_RUNNING ? fault->text : stop->message;
  int length = (int)strlen(text);
  if (length && text[length - 1] == '\n')
    length--;
  fail("%.*s%s%s", length, text, other, region);
}

static void launch(struct device *device, void *stream,
                   const struct kernel_call *call) {
  (void)stream;
  unfinished.count = 0; /* Each kernel ends before the next is launched. */
  const struct heddle_geometry *geometry = call->geometry;
  struct emulator_launch launch = {.kernel = call->kernel,
                                   .parameters = call->parameters,
                                   .shared_bytes = geometry->shared_bytes,
                                   .cooperative = geometry->cooperative,
                                   .spin_seconds = device->spin_seconds,
                                   .seed = settings()->emulator_seed,
                                   .heap_bytes = settings()->heap_bytes};
  launch.scratch_bytes = HEDDLE_COUNTER_BYTES + geometry->scratch_bytes;
  memcpy(launch.grid, geometry->grid, sizeof launch.grid);
  memcpy(launch.block, geometry->block, sizeof launch.block);
  watch_launch(device, &launch);
  struct emulator_fault fault;
  uint64_t start = call->timer ? nanoseconds() : 0;
  if (!emulator_run(&launch, &fault))
    report_fault(device, &fault);
  if (call->timer) {
    call->timer->nanoseconds = nanoseconds() - start;
    call->timer->is_set = true;
  }
}

static bool read_timer(struct device *device, struct timer *timer, bool waits) {
  (void)device, (void)timer, (void)waits;
  return true;
}

/* What kernels printed comes out before the host's next words on stderr. */
static void finish(struct device *device, void *stream) {
  (void)stream;
  flush_device_output(false);
  fflush(stdout);
  *device->stop->full_heap = '\0';
}

static uint32_t resident_blocks(struct device *device, void *kernel,
                                uint32_t threads, uint32_t shared_bytes) {
  (void)device, (void)kernel;
  return emulator_resident_blocks(threads, shared_bytes);
}

const struct backend emulator_backend = {.name = "emulator",
                                         .launch_waits = true,
                                         .spin_seconds = 60,
                                         .ir_kind = HEDDLE_CODE_EMULATOR_IR,
                                         .code_kind = HEDDLE_CODE_EMULATOR,
                                         .open = open_emulator,
                                         .load = load,
                                         .unload = unload,
                                         .find_kernel = find_kernel,
                                         .find_variable = find_variable,
                                         .allocate = allocate,
                                         .release = release,
                                         .spoil = spoil,
                                         .share_memory = emulator_share_memory,
                                         .is_registered = is_registered,
                                         .allocate_managed = allocate_managed,
                                         .allocate_pinned = allocate_pinned,
                                         .allocate_shared = allocate_shared,
                                         .reserve_stack = reserve_stack,
                                         .create_stream = create_stream,
                                         .destroy_stream = destroy_stream,
                                         .copy = copy,
                                         .launch = launch,
                                         .finish = finish,
                                         .is_idle = is_idle,
                                         .record = record,
                                         .follow = follow,
                                         .await = finish,
                                         .read_timer = read_timer,
                                         .resident_blocks = resident_blocks};
