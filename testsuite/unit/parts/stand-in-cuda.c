/* Work is done as late as CUDA allows, when something waits for it, so that a
   missing wait shows as a wrong result. Any thread may make any call, as with
   CUDA, so whatever calls share is atomic or locked. */
#include "testsuite/unit/parts/stand-in-cuda.h"

#include "libgomp-nvptx/devices/cuda-calls.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

#define DECLARE(name, suffix, ...) int name##suffix(__VA_ARGS__);
CUDA_CALLS(DECLARE)

enum {
  INVALID_CONTEXT = 201,
  PINNED_BYTES = 256 << 20,
  PAGE = 4096,
  MOST_KERNELS = 1024,
  MOST_NODES = 256,
  MOST_MODULES = 256
};

struct kernel {
  void (*function)(const uint64_t *);
  _Atomic int shared_bytes;
};

struct event {
  struct stream *stream;
  uint64_t count; /* of its work so far */
};

struct work {
  struct work *next;
  void *to;
  const void *from;
  size_t size;
  struct event after; /* that it only waits for, if that has a stream */
  struct kernel *kernel;
  uint64_t parameters[STAND_IN_PARAMETERS];
};

struct stream {
  void *context;
  struct work *first, *last;
  _Atomic uint64_t added, done;
  pthread_mutex_t lock; /* CUDA lets threads share a stream */
};

static struct stand_in_log record = {.limits = {1024, 1 << 20, 8 << 20}};
static _Atomic size_t used_bytes, pinned_used;
static _Alignas(PAGE) char pinned[PINNED_BYTES];
static char contexts[2];
static _Thread_local void *current;

struct stand_in_log *stand_in_log(void) { return &record; }

static int planned_error(const char *name) {
  static _Atomic int matches;
  const char *plan = getenv("STAND_IN_CUDA_FAIL");
  if (!plan)
    return CUDA_SUCCESS;
  size_t length = strcspn(plan, ":");
  bool is_meant = (length == strlen(name) && memcmp(plan, name, length) == 0) ||
                  strncmp(plan, "any:", strlen("any:")) == 0;
  if (!is_meant || !plan[length])
    return CUDA_SUCCESS;
  char *rest;
  int error = (int)strtol(plan + length + 1, &rest, 10);
  if (*rest && ++matches != strtol(rest + 1, NULL, 10))
    return CUDA_SUCCESS;
  record.failures++;
  return error;
}

/* A call that fails does nothing. */
#define MAY_FAIL_IF(is_ready)                                                  \
  do {                                                                         \
    int error = (is_ready) ? planned_error(__func__) : INVALID_CONTEXT;        \
    if (error)                                                                 \
      return error;                                                            \
  } while (0)
#define MAY_FAIL() MAY_FAIL_IF(true)
#define NEEDS_CONTEXT() MAY_FAIL_IF(current)

static bool is_pinned(const void *address) {
  return (uintptr_t)address - (uintptr_t)pinned < PINNED_BYTES;
}

static void append(struct stream *stream, struct work work) {
  if (stream->context != current)
    abort();
  struct work *copy = memcpy(malloc(sizeof work), &work, sizeof work);
  pthread_mutex_lock(&stream->lock);
  *(stream->first ? &stream->last->next : &stream->first) = copy;
  stream->last = copy;
  stream->added++;
  pthread_mutex_unlock(&stream->lock);
}

static int drain(struct stream *stream, uint64_t count) {
  int result = CUDA_SUCCESS;
  pthread_mutex_lock(&stream->lock);
  while (stream->first && stream->done < count && !result) {
    struct work *work = stream->first;
    struct event after = work->after;
    if (after.stream && after.stream->done < after.count) {
      pthread_mutex_unlock(&stream->lock);
      result = drain(after.stream, after.count);
      pthread_mutex_lock(&stream->lock);
      continue;
    }
    if (work->size)
      memcpy(work->to, work->from, work->size);
    else if (work->kernel && !(result = planned_error("kernel")) &&
             work->kernel->function)
      work->kernel->function(work->parameters);
    __atomic_fetch_sub(&record.unfinished, work->kernel != NULL,
                       __ATOMIC_RELAXED);
    stream->first = work->next;
    stream->done++;
    free(work);
  }
  pthread_mutex_unlock(&stream->lock);
  return result;
}

int cuInit(unsigned flags) {
  MAY_FAIL();
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  return visible && !*visible ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

int cuGetErrorName(int error, const char **name) {
  *name = "CUDA_ERROR_STAND_IN";
  return CUDA_SUCCESS;
}

int cuGetErrorString(int error, const char **text) {
  *text = "the driver's words";
  return CUDA_SUCCESS;
}

int cuDeviceGetCount(int *count) {
  MAY_FAIL();
  *count = sizeof contexts;
  return CUDA_SUCCESS;
}

int cuDeviceGet(int *device, int ordinal) {
  MAY_FAIL();
  *device = ordinal;
  return CUDA_SUCCESS;
}

static int most_shared_bytes(void) {
  const char *kibibytes = getenv("STAND_IN_CUDA_SHARED");
  return (kibibytes ? (int)strtol(kibibytes, NULL, 10) : 227) * 1024;
}

int cuDeviceGetName(char *name, int size, int device) {
  MAY_FAIL();
  strncpy(name, "Stand-in", size);
  return CUDA_SUCCESS;
}

int cuDeviceGetUuid(unsigned char *uuid, int device) {
  MAY_FAIL();
  for (int i = 0; i < 16; i++)
    uuid[i] = 16 * device + i;
  return CUDA_SUCCESS;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  MAY_FAIL();
  const int values[] = {[CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 132,
                        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] =
                            2048,
                        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] =
                            getenv("STAND_IN_CUDA_OLD") ? 7 : 9,
                        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = 0};
  *value = attribute == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
               ? most_shared_bytes()
           : attribute == CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH
               ? !getenv("STAND_IN_CUDA_UNCOOPERATIVE")
           : attribute == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS
               ? getenv("STAND_IN_CUDA_PAGEABLE") != NULL
               : values[attribute];
  return CUDA_SUCCESS;
}

static size_t memory_bytes(void) {
  const char *mebibytes = getenv("STAND_IN_CUDA_MEMORY");
  return mebibytes ? strtoul(mebibytes, NULL, 10) << 20 : STAND_IN_MEMORY_BYTES;
}

int cuDriverGetVersion(int *version) {
  *version = 13000;
  return CUDA_SUCCESS;
}

int cuMemGetInfo_v2(size_t *unused, size_t *total) {
  int result = cuDeviceTotalMem_v2(total, 0);
  *unused = *total - used_bytes;
  return result;
}

int cuDeviceTotalMem_v2(size_t *size, int device) {
  MAY_FAIL();
  *size = memory_bytes();
  return CUDA_SUCCESS;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
  MAY_FAIL();
  *context = &contexts[device];
  return CUDA_SUCCESS;
}

int cuCtxGetCurrent(void **context) {
  MAY_FAIL();
  *context = current;
  return CUDA_SUCCESS;
}

int cuCtxSetCurrent(void *context) {
  MAY_FAIL();
  current = context;
  return CUDA_SUCCESS;
}

int cuCtxGetLimit(size_t *value, int limit) {
  NEEDS_CONTEXT();
  *value = record.limits[limit];
  return CUDA_SUCCESS;
}

int cuCtxSetLimit(int limit, size_t value) {
  NEEDS_CONTEXT();
  record.limits[limit] = value;
  return CUDA_SUCCESS;
}

int cuModuleLoadDataEx(void **module, const void *image, unsigned option_count,
                       int *options, void **values) {
  NEEDS_CONTEXT();
  /* A module is the memory of its variables, which no kernel reads. */
  static _Alignas(PAGE) char modules[MOST_MODULES][PAGE];
  static _Atomic int count;
  *module = modules[count++ % MOST_MODULES];
  record.loaded = image;
  if (strstr(image, "__cudaCDP2"))
    return CUDA_ERROR_INVALID_PTX;
  return strcmp(image, "too new") == 0 ? CUDA_ERROR_INVALID_IMAGE
                                       : CUDA_SUCCESS;
}

int cuLinkCreate_v2(unsigned option_count, int *options, void **values,
                    void **linker) {
  NEEDS_CONTEXT();
  *linker = calloc(1, sizeof(unsigned));
  return CUDA_SUCCESS;
}

int cuLinkAddData_v2(void *linker, int type, const void *bytes, size_t size,
                     const char *name, unsigned option_count, int *options,
                     void **values) {
  NEEDS_CONTEXT();
  if (type == CU_JIT_INPUT_PTX ? strlen(bytes) == size - 1
                               : memcmp(bytes, "!<arch>", 7) == 0)
    *(unsigned *)linker |= 1U << type;
  return CUDA_SUCCESS;
}

int cuLinkComplete(void *linker, void **cubin, size_t *size) {
  NEEDS_CONTEXT();
  *cubin = "linked";
  return *(unsigned *)linker ==
                 (1U << CU_JIT_INPUT_PTX | 1U << CU_JIT_INPUT_LIBRARY)
             ? CUDA_SUCCESS
             : CUDA_ERROR_INVALID_IMAGE;
}

int cuLinkDestroy(void *linker) {
  NEEDS_CONTEXT();
  free(linker);
  return CUDA_SUCCESS;
}

int cuModuleUnload(void *module) {
  NEEDS_CONTEXT();
  return CUDA_SUCCESS;
}

int cuModuleGetFunction(void **kernel, void *module, const char *name) {
  NEEDS_CONTEXT();
  static struct kernel kernels[MOST_KERNELS];
  static _Atomic int count;
  struct kernel found = {dlsym(RTLD_DEFAULT, name), 48 * 1024};
  *kernel = memcpy(&kernels[count++ % MOST_KERNELS], &found, sizeof found);
  return CUDA_SUCCESS;
}

int cuModuleGetGlobal_v2(void **address, size_t *size, void *module,
                         const char *name) {
  NEEDS_CONTEXT();
  *address = dlsym(RTLD_DEFAULT, name);
  if (!*address)
    *address = module;
  *size = PAGE;
  return CUDA_SUCCESS;
}

int cuFuncGetAttribute(int *value, int attribute, void *kernel) {
  NEEDS_CONTEXT();
  *value = attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
               ? ((struct kernel *)kernel)->shared_bytes
           : attribute == CU_FUNC_ATTRIBUTE_NUM_REGS
               ? (getenv("STAND_IN_CUDA_HEAVY") ? 100 : 24)
               : 0;
  return CUDA_SUCCESS;
}

int cuFuncSetAttribute(void *kernel, int attribute, int value) {
  NEEDS_CONTEXT();
  if (value > most_shared_bytes())
    return CUDA_ERROR_INVALID_VALUE;
  ((struct kernel *)kernel)->shared_bytes = value;
  return CUDA_SUCCESS;
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *kernel,
                                                int threads,
                                                size_t shared_bytes) {
  NEEDS_CONTEXT();
  record.occupancy_queries++;
  *blocks = (int)shared_bytes > most_shared_bytes() ? 0 : 2048 / threads;
  return CUDA_SUCCESS;
}

int cuMemAlloc_v2(void **address, size_t size) {
  NEEDS_CONTEXT();
  if (used_bytes + size > memory_bytes())
    return CUDA_ERROR_OUT_OF_MEMORY;
  *address = memset(aligned_alloc(POOL_ALIGNMENT, size), 0xcd, size);
  used_bytes += malloc_usable_size(*address);
  record.allocations++;
  return CUDA_SUCCESS;
}

int cuMemAllocManaged(void **address, size_t size, unsigned flags) {
  return cuMemAlloc_v2(address, size);
}

int cuMemFree_v2(void *address) {
  NEEDS_CONTEXT();
  used_bytes -= malloc_usable_size(address);
  free(address);
  return CUDA_SUCCESS;
}

int cuMemHostAlloc(void **address, size_t size, unsigned flags) {
  NEEDS_CONTEXT();
  size = (size + PAGE - 1) / PAGE * PAGE;
  size_t end = pinned_used += size;
  if (end > PINNED_BYTES)
    return CUDA_ERROR_OUT_OF_MEMORY;
  *address = pinned + end - size;
  return CUDA_SUCCESS;
}

static void *_Atomic registered[MOST_MODULES];
static _Atomic int registered_count;

void stand_in_reset(void) {
  registered_count = 0;
  mprotect(pinned, PINNED_BYTES, PROT_NONE);
  setenv("STAND_IN_CUDA_FAIL", "cuLaunchKernel:709", true);
}

void *stand_in_context(void) { return current; }

int cuMemHostRegister_v2(void *address, size_t size, unsigned flags) {
  NEEDS_CONTEXT();
  registered[registered_count++] = address;
  return CUDA_SUCCESS;
}

int cuMemHostGetDevicePointer_v2(void **on_device, void *address,
                                 unsigned flags) {
  NEEDS_CONTEXT();
  *on_device = address;
  return CUDA_SUCCESS;
}

int cuPointerGetAttributes(unsigned count, int *attributes, void **values,
                           const void *address) {
  NEEDS_CONTEXT();
  bool is_known = is_pinned(address);
  for (int i = 0; i < registered_count; i++)
    is_known |= registered[i] == address;
  *(unsigned *)values[0] =
      is_known && attributes[0] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE
          ? CU_MEMORYTYPE_HOST
          : 0;
  return CUDA_SUCCESS;
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t size,
                         void *stream) {
  NEEDS_CONTEXT();
  record.uploads++;
  append(stream, (struct work){.to = to, .from = from, .size = size});
  return CUDA_SUCCESS;
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t size,
                         void *stream) {
  NEEDS_CONTEXT();
  record.downloads++;
  append(stream, (struct work){.to = to, .from = from, .size = size});
  return CUDA_SUCCESS;
}

int cuMemcpyAsync(void *to, const void *from, size_t size, void *stream) {
  NEEDS_CONTEXT();
  append(stream, (struct work){.to = to, .from = from, .size = size});
  return CUDA_SUCCESS;
}

int cuMemcpy2DAsync_v2(const struct cuda_rows *rows, void *stream) {
  NEEDS_CONTEXT();
  record.uploads += rows->from.type == CU_MEMORYTYPE_HOST;
  record.downloads += rows->to.type == CU_MEMORYTYPE_HOST;
  for (size_t row = 0; row < rows->count; row++)
    append(stream,
           (struct work){.to = (char *)rows->to.host + row * rows->to.pitch,
                         .from = (const char *)rows->from.host +
                                 row * rows->from.pitch,
                         .size = rows->bytes});
  return CUDA_SUCCESS;
}

int cuStreamCreate(void **stream, unsigned flags) {
  NEEDS_CONTEXT();
  struct stream fresh = {.context = current, .lock = PTHREAD_MUTEX_INITIALIZER};
  *stream = memcpy(malloc(sizeof fresh), &fresh, sizeof fresh);
  return CUDA_SUCCESS;
}

/* An event may still name it. */
int cuStreamDestroy_v2(void *stream) {
  NEEDS_CONTEXT();
  return CUDA_SUCCESS;
}

int cuStreamQuery(void *stream) {
  NEEDS_CONTEXT();
  return drain(stream, UINT64_MAX);
}

int cuStreamSynchronize(void *stream) {
  NEEDS_CONTEXT();
  record.waits++;
  return drain(stream, UINT64_MAX);
}

/* An event may be recorded again while another thread waits for it. */
static pthread_mutex_t event_lock = PTHREAD_MUTEX_INITIALIZER;

static struct event read_event(const struct event *event) {
  pthread_mutex_lock(&event_lock);
  struct event copy = *event;
  pthread_mutex_unlock(&event_lock);
  return copy;
}

int cuEventCreate(void **event, unsigned flags) {
  NEEDS_CONTEXT();
  *event = calloc(1, sizeof(struct event));
  return CUDA_SUCCESS;
}

int cuEventRecord(void *event, void *stream) {
  NEEDS_CONTEXT();
  record.events++;
  pthread_mutex_lock(&event_lock);
  *(struct event *)event =
      (struct event){stream, ((struct stream *)stream)->added};
  pthread_mutex_unlock(&event_lock);
  return CUDA_SUCCESS;
}

int cuStreamWaitEvent(void *stream, void *event, unsigned flags) {
  NEEDS_CONTEXT();
  append(stream, (struct work){.after = read_event(event)});
  return CUDA_SUCCESS;
}

int cuEventQuery(void *event) {
  NEEDS_CONTEXT();
  struct event end = read_event(event);
  return drain(end.stream, end.count);
}

int cuEventSynchronize(void *event) {
  NEEDS_CONTEXT();
  record.waits++;
  struct event end = read_event(event);
  return drain(end.stream, end.count);
}

int cuEventElapsedTime(float *milliseconds, void *start, void *end) {
  NEEDS_CONTEXT();
  *milliseconds = 0.25F;
  return CUDA_SUCCESS;
}

int cuEventDestroy_v2(void *event) {
  NEEDS_CONTEXT();
  free(event);
  return CUDA_SUCCESS;
}

static struct work kernel_work(void *kernel, void **parameters) {
  struct work work = {.kernel = kernel};
  for (int i = 0; work.kernel->function && i < STAND_IN_PARAMETERS; i++)
    work.parameters[i] = *(uint64_t *)parameters[i];
  return work;
}

static void add_kernel_work(struct stream *stream, struct work work) {
  record.launches++;
  __atomic_fetch_add(&record.unfinished, 1, __ATOMIC_RELAXED);
  append(stream, work);
}

int cuLaunchKernel(void *kernel, unsigned grid_x, unsigned grid_y,
                   unsigned grid_z, unsigned block_x, unsigned block_y,
                   unsigned block_z, unsigned shared_bytes, void *stream,
                   void **parameters, void **extra) {
  NEEDS_CONTEXT();
  if ((int)shared_bytes > ((struct kernel *)kernel)->shared_bytes)
    return CUDA_ERROR_INVALID_VALUE;
  add_kernel_work(stream, kernel_work(kernel, parameters));
  return CUDA_SUCCESS;
}

int cuLaunchCooperativeKernel(void *kernel, unsigned grid_x, unsigned grid_y,
                              unsigned grid_z, unsigned block_x,
                              unsigned block_y, unsigned block_z,
                              unsigned shared_bytes, void *stream,
                              void **parameters) {
  if (getenv("STAND_IN_CUDA_UNCOOPERATIVE"))
    return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
  record.cooperative_launches++;
  return cuLaunchKernel(kernel, grid_x, grid_y, grid_z, block_x, block_y,
                        block_z, shared_bytes, stream, parameters, NULL);
}

struct graph {
  size_t count;
  struct work nodes[MOST_NODES];
};

int cuGraphCreate(void **graph, unsigned flags) {
  NEEDS_CONTEXT();
  *graph = calloc(1, sizeof(struct graph));
  return CUDA_SUCCESS;
}

int cuGraphAddKernelNode(void **node, void *graph, void *const *after,
                         size_t after_count,
                         const struct cuda_kernel_node *described) {
  NEEDS_CONTEXT();
  struct graph *chain = graph;
  struct work *next = &chain->nodes[chain->count];
  if (after_count != (chain->count > 0) || (after_count && *after != next - 1))
    abort();
  *next = kernel_work(described->kernel, described->parameters);
  *node = next;
  chain->count++;
  return CUDA_SUCCESS;
}

int cuGraphInstantiate_v2(void **executable, void *graph, void **faulty_node,
                          char *log, size_t log_size) {
  NEEDS_CONTEXT();
  *executable = graph;
  return CUDA_SUCCESS;
}

int cuGraphExecKernelNodeSetParams(void *executable, void *node,
                                   const struct cuda_kernel_node *described) {
  NEEDS_CONTEXT();
  record.graph_updates++;
  *(struct work *)node = kernel_work(described->kernel, described->parameters);
  return CUDA_SUCCESS;
}

int cuGraphLaunch(void *executable, void *stream) {
  NEEDS_CONTEXT();
  const struct graph *chain = executable;
  record.graph_launches++;
  for (size_t i = 0; i < chain->count; i++)
    add_kernel_work(stream, chain->nodes[i]);
  return CUDA_SUCCESS;
}

int cuGraphExecDestroy(void *executable) {
  NEEDS_CONTEXT();
  return CUDA_SUCCESS;
}

int cuGraphDestroy(void *graph) {
  NEEDS_CONTEXT();
  free(graph);
  return CUDA_SUCCESS;
}
// NOLINTEND(misc-unused-parameters)
