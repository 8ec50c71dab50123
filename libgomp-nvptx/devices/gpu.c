/* The back end for NVIDIA GPUs. It works in each device's primary context,
   which it shares with the CUDA runtime and its libraries. */
#include "libgomp-nvptx/devices/gpu.h"

#include "libgomp-nvptx/devices/output.h"
#include "libgomp-nvptx/devices/replay.h"
#include "libgomp-nvptx/devices/streams.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/settings.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
  PLAIN_SHARED_BYTES = 48 * 1024, /* a kernel must ask for more */
  STACKS_SHARE = 8, /* of the memory, at most, for the sake of arrays */
  USUAL_FRAME_BYTES = 512,
  NAPS_IN_A_WAIT = 64,
  SHORTEST_NAP_NANOSECONDS = 20000,
  LONGEST_NAP_NANOSECONDS = 200000,
  TRAP_NANOSECONDS = 2000000000 /* for the driver to report one */
};

static void refuse_after_fork(const struct device *device) {
  if (device->is_lost)
    fail("gpu%d cannot be used after a fork, since CUDA was started in the "
         "parent; fork before the first use of a device, or exec",
         device->number);
}

/* CUDA's own exit handler may run before the last of ours. */
static bool check_unless_exiting(const struct device *device, int result,
                                 const char *action) {
  if (result != CUDA_ERROR_DEINITIALIZED)
    check_cuda(device, result, action);
  return result == CUDA_SUCCESS;
}

void *enter_context(const struct device *device) {
  static const char action[] = "switch to the GPU's context";
  const struct gpu *gpu = device->state;
  void *previous = NULL;
  refuse_after_fork(device);
  if (check_unless_exiting(device, cuda.cuCtxGetCurrent(&previous), action) &&
      previous != gpu->context &&
      check_unless_exiting(device, cuda.cuCtxSetCurrent(gpu->context), action))
    return previous;
  return gpu->context;
}

/* With no context, CUDA's runtime would choose the first GPU's anyway. */
int leave_context(const struct device *device, void *previous, int result) {
  const struct gpu *gpu = device->state;
  if (previous == gpu->context || (!previous && device->number == 0))
    return result;
  int error = cuda.cuCtxSetCurrent(previous);
  return error ? error : result;
}

static int device_attribute(const struct device *device, int handle, int name) {
  int value = 0;
  check_cuda(device, cuda.cuDeviceGetAttribute(&value, name, handle),
             "query the GPU");
  return value;
}

static void open_gpu(struct device *device) {
  struct gpu *gpu = device->state = allocate_zeroed(1, sizeof *gpu);
  int handle = 0;
  refuse_after_fork(device);
  check_cuda(device, cuda.cuDeviceGet(&handle, device->number), "open the GPU");
  check_cuda(device, cuda.cuDevicePrimaryCtxRetain(&gpu->context, handle),
             "open the GPU");
  check_cuda(device, cuda.cuDeviceTotalMem(&device->memory_bytes, handle),
             "query the GPU");
  check_cuda(device,
             cuda.cuDeviceGetName(device->model, sizeof device->model, handle),
             "query the GPU");
  device->multiprocessors = device_attribute(
      device, handle, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  device->can_cooperate =
      device_attribute(device, handle, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH);
  device->context = gpu->context;
  device->reaches_pageable_memory = device_attribute(
      device, handle, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS);
  int architecture = 0;
  check_cuda(device, read_architecture(handle, &architecture), "query the GPU");
  device->architecture = architecture;
  gpu->most_shared_bytes = device_attribute(
      device, handle, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  gpu->resident_threads =
      (size_t)device->multiprocessors *
      device_attribute(device, handle,
                       CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  pthread_mutex_init(&gpu->limit_lock, NULL);
  gpu->staging[TO_DEVICE] = create_staging(device, TO_DEVICE);
  gpu->staging[TO_HOST] = create_staging(device, TO_HOST);
}

/* CUDA waits for running kernels here, as it may to load a kernel or to free
   memory. So a nowait region that waits for the host can hang a launch that
   needs more stack for recursion. OpenMP does not promise that overlap, and the
   other way would be to reserve the stacks of every program in advance. */
int raise_limit(struct device *device, int limit, size_t value) {
  struct gpu *gpu = device->state;
  size_t current = 0;
  pthread_mutex_lock(&gpu->limit_lock);
  int result = TRY(device, cuCtxGetLimit(&current, limit));
  if (result == CUDA_SUCCESS && current < value) {
    pool_trim(&device->pool);
    result = TRY(device, cuCtxSetLimit(limit, value));
  }
  pthread_mutex_unlock(&gpu->limit_lock);
  return result;
}

static void unload(struct device *device, void *module) {
  forget_sequences();
  if (!device->is_lost)
    check_unless_exiting(device, TRY(device, cuModuleUnload(module)),
                         "unload the device code");
}

static void *find_kernel(struct device *device, void *module,
                         const char *symbol) {
  void *kernel = NULL;
  MUST(device, "load the region", cuModuleGetFunction(&kernel, module, symbol));
  return kernel;
}

static void *find_variable(struct device *device, void *module,
                           const char *symbol, size_t *size) {
  void *address = NULL;
  int result = TRY(device, cuModuleGetGlobal(&address, size, module, symbol));
  if (result == CUDA_ERROR_NOT_FOUND)
    return NULL;
  check_cuda(device, result, "find a device variable");
  return address;
}

static void *allocate(void *device, size_t size) {
  void *memory = NULL;
  if (size > ((struct device *)device)->memory_bytes)
    return NULL;
  int result = TRY(device, cuMemAlloc(&memory, size));
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    return NULL;
  check_cuda(device, result, "allocate memory");
  return memory;
}

static void release(void *device, void *memory, size_t size) {
  (void)size;
  MUST(device, "free memory", cuMemFree(memory));
}

static void *allocate_managed(struct device *device, size_t size) {
  void *memory = NULL;
  int result =
      TRY(device, cuMemAllocManaged(&memory, size, CU_MEM_ATTACH_GLOBAL));
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    return NULL;
  check_cuda(device, result, "allocate managed memory");
  return memory;
}

/* With unified addressing, which every 64-bit Linux process has, the device
   sees it at the host's address. */
static void *allocate_pinned(struct device *device, size_t size) {
  void *memory = NULL;
  MUST(device, "pin host memory",
       cuMemHostAlloc(&memory, size,
                      CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
  return memory;
}

static void *allocate_shared(struct device *device, size_t size,
                             void **on_device) {
  static const char action[] = "share host memory";
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    fail("the host is out of memory");
  MUST(device, action,
       cuMemHostRegister(memory, size, CU_MEMHOSTREGISTER_DEVICEMAP));
  MUST(device, action, cuMemHostGetDevicePointer(on_device, memory, 0));
  return memory;
}

/* Such a stream waits for the legacy default stream, where CUDA libraries work
   unless told otherwise, and that waits for it. */
static void *create_stream(struct device *device) {
  void *stream = NULL;
  MUST(device, "create a stream", cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  return stream;
}

static void destroy_stream(struct device *device, void *stream) {
  MUST(device, "destroy a stream", cuStreamDestroy(stream));
}

/* The driver waits by spinning, on a processor that the program may want. Naps
   in proportion to the time so far add little to it. */
static void nap(uint64_t waited) {
  long length = MIN((long)waited / NAPS_IN_A_WAIT, LONGEST_NAP_NANOSECONDS);
  if (length >= SHORTEST_NAP_NANOSECONDS)
    nanosleep(&(struct timespec){.tv_nsec = length}, NULL);
}

/* A kernel that stops the program says so in host memory, and traps. The
   program ends even if no trap is reported. */
static int watch(struct device *device, int (*query)(void *), void *work) {
  if (!is_worker &&
      (!current_region || current_region->traits & HEDDLE_NEVER_POLLS))
    return CUDA_SUCCESS;
  uint64_t start = nanoseconds(), seen_running = start;
  for (;;) {
    void *previous = enter_context(device);
    int result = leave_context(device, previous, query(work));
    if (result != CUDA_ERROR_NOT_READY)
      return result;
    uint64_t now = nanoseconds();
    if (device->stop->kind == HEDDLE_RUNNING)
      seen_running = now;
    else if (now - seen_running > TRAP_NANOSECONDS)
      obey_stop(device->stop);
    if (is_worker)
      nap(now - start);
  }
}

static void note_finished(struct device *device, int result) {
  check_cuda(device, result,
             current_region ? "finish the region" : "finish a copy");
  flush_device_output(false);
  if (*device->stop->full_heap)
    *device->stop->full_heap = '\0';
}

static void finish(struct device *device, void *stream) {
  int error = watch(device, cuda.cuStreamQuery, stream);
  note_finished(device,
                error ? error : TRY(device, cuStreamSynchronize(stream)));
}

static bool is_idle(struct device *device, void *stream) {
  int result = TRY(device, cuStreamQuery(stream));
  if (result != CUDA_ERROR_NOT_READY)
    note_finished(device, result);
  return result == CUDA_SUCCESS;
}

static void record(struct device *device, void *stream, void **event) {
  if (!*event)
    MUST(device, "create an event",
         cuEventCreate(event, CU_EVENT_DISABLE_TIMING));
  MUST(device, "order the GPU's work", cuEventRecord(*event, stream));
}

static void follow(struct device *device, void *stream, void *event) {
  MUST(device, "order the GPU's work", cuStreamWaitEvent(stream, event, 0));
}

static void await(struct device *device, void *event) {
  int error = watch(device, cuda.cuEventQuery, event);
  note_finished(device, error ? error : TRY(device, cuEventSynchronize(event)));
}

/* The driver knows only of memory that it allocated or pinned. Of the rest, the
   answer is 0. */
static unsigned pointer_attribute(struct device *device, const void *address,
                                  int attribute) {
  unsigned answer = 0;
  void *value = &answer;
  MUST(device, "look up an address",
       cuPointerGetAttributes(1, &attribute, &value, address));
  return answer;
}

static bool is_own_memory(struct device *device, const void *address) {
  return pointer_attribute(device, address, CU_POINTER_ATTRIBUTE_MEMORY_TYPE) ==
             CU_MEMORYTYPE_DEVICE &&
         !pointer_attribute(device, address, CU_POINTER_ATTRIBUTE_IS_MANAGED);
}

/* Registered memory may have another address on the device. */
static bool is_registered(struct device *device, const void *address) {
  int attribute = CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
  void *on_device = NULL, *value = &on_device;
  MUST(device, "look up an address",
       cuPointerGetAttributes(1, &attribute, &value, address));
  return on_device == address;
}

/* As nvidia-smi writes it. */
static char *identifier(const struct device *device) {
  unsigned char uuid[16];
  int handle = 0;
  check_cuda(device, cuda.cuDeviceGet(&handle, device->number), "open the GPU");
  check_cuda(device, cuda.cuDeviceGetUuid(uuid, handle), "query the GPU");
  char text[3 * sizeof uuid], *end = text;
  for (size_t i = 0; i < sizeof uuid; i++)
    end += sprintf(end, i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x",
                   uuid[i]);
  return format_text("GPU-%s", text);
}

/* A reset unpins the memory where kernels say why they stop. */
static bool was_reset(struct device *device) {
  int attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  unsigned type = 0;
  void *value = &type;
  return TRY(device, cuPointerGetAttributes(1, &attribute, &value,
                                            device->stop)) != CUDA_SUCCESS ||
         !type;
}

static void copy(struct device *device, void *stream, const struct copy *copy) {
  static const char *const actions[] = {[TO_DEVICE] = "copy to the GPU",
                                        [TO_HOST] = "copy from the GPU",
                                        [BETWEEN_DEVICES] = "copy on the GPU"};
  enum direction direction = copy->direction;
  const char *action = actions[direction];
  if (copy->rows > 1 && MAX(copy->to_pitch, copy->from_pitch) <= INT32_MAX) {
    struct cuda_rows rows = {
        .from = {.type = direction == TO_DEVICE ? CU_MEMORYTYPE_HOST
                                                : CU_MEMORYTYPE_UNIFIED,
                 .host = copy->from,
                 .device = copy->from,
                 .pitch = copy->from_pitch},
        .to = {.type = direction == TO_HOST ? CU_MEMORYTYPE_HOST
                                            : CU_MEMORYTYPE_UNIFIED,
               .host = copy->to,
               .device = copy->to,
               .pitch = copy->to_pitch},
        .bytes = copy->size,
        .count = copy->rows};
    MUST(device, action, cuMemcpy2DAsync(&rows, stream));
    return;
  }
  for (size_t row = 0, size = copy->size; row < copy->rows; row++) {
    char *to = copy->to + row * copy->to_pitch;
    const char *from = copy->from + row * copy->from_pitch;
    if (size >= LEAST_STAGED_BYTES && direction != BETWEEN_DEVICES &&
        !pointer_attribute(device, direction == TO_DEVICE ? from : to,
                           CU_POINTER_ATTRIBUTE_MEMORY_TYPE)) {
      finish(device, stream);
      if (copy_staged(((struct gpu *)device->state)->staging[direction], to,
                      from, size))
        continue;
    }
    if (direction == TO_DEVICE)
      MUST(device, action, cuMemcpyHtoDAsync(to, from, size, stream));
    else if (direction == TO_HOST)
      MUST(device, action, cuMemcpyDtoHAsync(to, from, size, stream));
    else
      MUST(device, action, cuMemcpyAsync(to, from, size, stream));
  }
}

static int kernel_attribute(struct device *device, void *kernel, int name) {
  int value = 0;
  MUST(device, "query the kernel", cuFuncGetAttribute(&value, name, kernel));
  return value;
}

/* Always asks for the most, so that concurrent launches agree. */
static void allow_shared_memory(struct device *device, void *kernel,
                                uint32_t shared_bytes) {
  if (shared_bytes <= PLAIN_SHARED_BYTES / 4)
    return;
  int name = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  if (shared_bytes <= (uint32_t)kernel_attribute(device, kernel, name))
    return;
  int most =
      ((struct gpu *)device->state)->most_shared_bytes -
      kernel_attribute(device, kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  MUST(device, "reserve shared memory", cuFuncSetAttribute(kernel, name, most));
}

/* A larger stack waits for all running kernels, and one may be waiting for the
   host, or for this launch. */
static bool reserve_for_arrays(struct device *device, size_t bytes) {
  struct gpu *gpu = device->state;
  if (bytes <= gpu->stack_for_arrays)
    return true;
  for (struct stream *stream = device->streams; stream; stream = stream->next)
    if (may_be_polling(stream))
      return false;
  if (bytes > device->memory_bytes / STACKS_SHARE / gpu->resident_threads ||
      raise_limit(device, CU_LIMIT_STACK_SIZE, bytes + USUAL_FRAME_BYTES) !=
          CUDA_SUCCESS)
    return false;
  gpu->stack_for_arrays = bytes;
  return true;
}

/* The driver sizes the stack itself where the call graph bounds it. */
static void reserve_stack(struct device *device,
                          const struct kernel_call *call) {
  size_t size = call->geometry->stack_bytes;
  if (call->variant->stack_bytes)
    size += device->stack_bytes + call->variant->stack_bytes -
            HEDDLE_USUAL_STACK_BYTES;
  size = size ? size + kernel_attribute(device, call->kernel,
                                        CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)
              : device->settings.stack_bytes;
  int result =
      size ? raise_limit(device, CU_LIMIT_STACK_SIZE, size) : CUDA_SUCCESS;
  if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_OUT_OF_MEMORY)
    fail("gpu%d has no room for a stack of %zu bytes for each thread; set "
         "OMP_STACKSIZE_DEV to less",
         device->number, size);
  check_cuda(device, result, "reserve the threads' stacks");
}

static int try_launch(struct device *device, void *stream,
                      const struct graph_node *node, bool cooperates) {
  const uint32_t *grid = node->grid, *block = node->block;
  void *parameters[node->parameter_count];
  for (size_t i = 0; i < node->parameter_count; i++)
    parameters[i] = &node->parameters[i];
  if (cooperates)
    return TRY(device, cuLaunchCooperativeKernel(node->kernel, grid[0], grid[1],
                                                 grid[2], block[0], block[1],
                                                 block[2], node->shared_bytes,
                                                 stream, parameters));
  return TRY(device,
             cuLaunchKernel(node->kernel, grid[0], grid[1], grid[2], block[0],
                            block[1], block[2], node->shared_bytes, stream,
                            parameters, NULL));
}

static void start_kernel(struct device *device, void *stream,
                         const struct graph_node *node, bool cooperates) {
  allow_shared_memory(device, node->kernel, node->shared_bytes);
  int result = try_launch(device, stream, node, cooperates);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) { /* for the threads' locals */
    pool_trim(&device->pool);
    result = try_launch(device, stream, node, cooperates);
  }
  check_cuda(device, result, "launch the region");
}

static void launch_node(struct device *device, void *stream,
                        const struct graph_node *node) {
  start_kernel(device, stream, node, false);
}

static void mark_time(struct device *device, void *stream, void **event) {
  if (!*event)
    MUST(device, "create an event", cuEventCreate(event, 0));
  record(device, stream, event);
}

static void launch(struct device *device, void *stream,
                   const struct kernel_call *call) {
  struct graph_node node = node_of(call);
  reserve_stack(device, call);
  if (call->timer)
    mark_time(device, stream, &call->timer->events[0]);
  start_kernel(device, stream, &node, call->geometry->cooperative);
  if (call->timer) {
    mark_time(device, stream, &call->timer->events[1]);
    call->timer->is_set = true;
  }
}

static bool read_timer(struct device *device, struct timer *timer, bool waits) {
  float milliseconds = 0;
  if (waits)
    await(device, timer->events[1]);
  int result = TRY(device, cuEventElapsedTime(&milliseconds, timer->events[0],
                                              timer->events[1]));
  if (result == CUDA_ERROR_NOT_READY)
    return false;
  timer->nanoseconds = (uint64_t)(milliseconds * 1e6);
  return check_unless_exiting(device, result, "finish the region");
}

static void free_timer(struct device *device, struct timer *timer) {
  for (size_t i = 0; i < sizeof timer->events / sizeof *timer->events; i++)
    if (timer->events[i])
      check_unless_exiting(device,
                           TRY(device, cuEventDestroy(timer->events[i])),
                           "free an event");
}

static uint32_t count_registers(struct device *device, void *kernel) {
  return kernel_attribute(device, kernel, CU_FUNC_ATTRIBUTE_NUM_REGS);
}

static uint32_t resident_blocks(struct device *device, void *kernel,
                                uint32_t threads, uint32_t shared_bytes) {
  int blocks = 0;
  allow_shared_memory(device, kernel, shared_bytes);
  MUST(device, "query the kernel",
       cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel,
                                                   (int)threads, shared_bytes));
  return blocks * device->multiprocessors;
}

const struct backend gpu_backend = {.name = "gpu",
                                    .spin_seconds = 3600,
                                    .ir_kind = HEDDLE_CODE_PTX_IR,
                                    .code_kind = HEDDLE_CODE_PTX,
                                    .open = open_gpu,
                                    .load = load_on_gpu,

                                    .load_assembled = load_assembled_on_gpu,
                                    .unload = unload,
                                    .find_kernel = find_kernel,
                                    .find_variable = find_variable,
                                    .allocate = allocate,
                                    .release = release,
                                    .is_own_memory = is_own_memory,
                                    .is_registered = is_registered,
                                    .identifier = identifier,
                                    .was_reset = was_reset,
                                    .allocate_managed = allocate_managed,
                                    .allocate_pinned = allocate_pinned,
                                    .allocate_shared = allocate_shared,
                                    .reserve_stack = reserve_for_arrays,
                                    .create_stream = create_stream,
                                    .destroy_stream = destroy_stream,
                                    .copy = copy,
                                    .launch = launch,
                                    .finish = finish,
                                    .is_idle = is_idle,
                                    .record = record,
                                    .follow = follow,
                                    .await = await,
                                    .read_timer = read_timer,
                                    .launch_node = launch_node,
                                    .build_graph = build_gpu_graph,
                                    .update_graph = update_gpu_graph,
                                    .launch_graph = launch_gpu_graph,
                                    .free_graph = free_gpu_graph,
                                    .free_timer = free_timer,
                                    .count_registers = count_registers,
                                    .resident_blocks = resident_blocks};
