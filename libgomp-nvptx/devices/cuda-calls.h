/* The part of the CUDA Driver API that we use, so that building needs no CUDA.
   Handles and device addresses are pointers here, and enumerations are int:
   they are passed alike. */
#ifndef HEDDLE_CUDA_CALLS_H
#define HEDDLE_CUDA_CALLS_H

#include "libgomp-nvptx/devices/device.h"

/* CUDA_MEMCPY2D */
struct cuda_rows {
  struct {
    size_t x, y;
    int type;
    const void *host, *device, *array;
    size_t pitch;
  } from, to;
  size_t bytes, count;
};

/* CUDA_KERNEL_NODE_PARAMS_v1 */
struct cuda_kernel_node {
  void *kernel;
  unsigned grid[3], block[3], shared_bytes;
  void **parameters, **extra;
};

/* The name, the suffix of its current symbol, and the parameters. */
#define CUDA_CALLS(CALL)                                                       \
  CALL(cuInit, , unsigned flags)                                               \
  CALL(cuDriverGetVersion, , int *version)                                     \
  CALL(cuGetErrorName, , int error, const char **name)                         \
  CALL(cuGetErrorString, , int error, const char **text)                       \
  CALL(cuDeviceGetCount, , int *count)                                         \
  CALL(cuDeviceGet, , int *device, int ordinal)                                \
  CALL(cuDeviceGetAttribute, , int *value, int attribute, int device)          \
  CALL(cuDeviceGetName, , char *name, int size, int device)                    \
  CALL(cuDeviceGetUuid, , unsigned char *uuid, int device)                     \
  CALL(cuDeviceTotalMem, _v2, size_t *size, int device)                        \
  CALL(cuDevicePrimaryCtxRetain, , void **context, int device)                 \
  CALL(cuCtxGetCurrent, , void **context)                                      \
  CALL(cuCtxSetCurrent, , void *context)                                       \
  CALL(cuCtxGetLimit, , size_t *value, int limit)                              \
  CALL(cuCtxSetLimit, , int limit, size_t value)                               \
  CALL(cuModuleLoadDataEx, , void **module, const void *image,                 \
       unsigned option_count, int *options, void **values)                     \
  CALL(cuLinkCreate, _v2, unsigned option_count, int *options, void **values,  \
       void **linker)                                                          \
  CALL(cuLinkAddData, _v2, void *linker, int type, const void *bytes,          \
       size_t size, const char *name, unsigned option_count, int *options,     \
       void **values)                                                          \
  CALL(cuLinkComplete, , void *linker, void **cubin, size_t *size)             \
  CALL(cuLinkDestroy, , void *linker)                                          \
  CALL(cuModuleUnload, , void *module)                                         \
  CALL(cuModuleGetFunction, , void **kernel, void *module, const char *name)   \
  CALL(cuModuleGetGlobal, _v2, void **address, size_t *size, void *module,     \
       const char *name)                                                       \
  CALL(cuFuncGetAttribute, , int *value, int attribute, void *kernel)          \
  CALL(cuFuncSetAttribute, , void *kernel, int attribute, int value)           \
  CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, , int *blocks,             \
       void *kernel, int threads, size_t shared_bytes)                         \
  CALL(cuMemGetInfo, _v2, size_t *unused, size_t *total)                       \
  CALL(cuMemAlloc, _v2, void **address, size_t size)                           \
  CALL(cuMemAllocManaged, , void **address, size_t size, unsigned flags)       \
  CALL(cuMemFree, _v2, void *address)                                          \
  CALL(cuMemHostAlloc, , void **address, size_t size, unsigned flags)          \
  CALL(cuMemHostRegister, _v2, void *address, size_t size, unsigned flags)     \
  CALL(cuMemHostGetDevicePointer, _v2, void **on_device, void *address,        \
       unsigned flags)                                                         \
  CALL(cuPointerGetAttributes, , unsigned count, int *attributes,              \
       void **values, const void *address)                                     \
  CALL(cuMemcpyHtoDAsync, _v2, void *to, const void *from, size_t size,        \
       void *stream)                                                           \
  CALL(cuMemcpyDtoHAsync, _v2, void *to, const void *from, size_t size,        \
       void *stream)                                                           \
  CALL(cuMemcpyAsync, , void *to, const void *from, size_t size, void *stream) \
  CALL(cuMemcpy2DAsync, _v2, const struct cuda_rows *rows, void *stream)       \
  CALL(cuStreamCreate, , void **stream, unsigned flags)                        \
  CALL(cuStreamDestroy, _v2, void *stream)                                     \
  CALL(cuStreamQuery, , void *stream)                                          \
  CALL(cuStreamSynchronize, , void *stream)                                    \
  CALL(cuStreamWaitEvent, , void *stream, void *event, unsigned flags)         \
  CALL(cuEventQuery, , void *event)                                            \
  CALL(cuEventSynchronize, , void *event)                                      \
  CALL(cuEventCreate, , void **event, unsigned flags)                          \
  CALL(cuEventRecord, , void *event, void *stream)                             \
  CALL(cuEventElapsedTime, , float *milliseconds, void *start, void *end)      \
  CALL(cuEventDestroy, _v2, void *event)                                       \
  CALL(cuGraphCreate, , void **graph, unsigned flags)                          \
  CALL(cuGraphAddKernelNode, , void **node, void *graph, void *const *after,   \
       size_t after_count, const struct cuda_kernel_node *described)           \
  CALL(cuGraphInstantiate, _v2, void **executable, void *graph,                \
       void **faulty_node, char *log, size_t log_size)                         \
  CALL(cuGraphExecKernelNodeSetParams, , void *executable, void *node,         \
       const struct cuda_kernel_node *described)                               \
  CALL(cuGraphLaunch, , void *executable, void *stream)                        \
  CALL(cuGraphExecDestroy, , void *executable)                                 \
  CALL(cuGraphDestroy, , void *graph)                                          \
  CALL(cuLaunchKernel, , void *kernel, unsigned grid_x, unsigned grid_y,       \
       unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,  \
       unsigned shared_bytes, void *stream, void **parameters, void **extra)   \
  CALL(cuLaunchCooperativeKernel, , void *kernel, unsigned grid_x,             \
       unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,   \
       unsigned block_z, unsigned shared_bytes, void *stream,                  \
       void **parameters)

enum {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CUDA_ERROR_OUT_OF_MEMORY = 2,
  CUDA_ERROR_DEINITIALIZED = 4,
  CUDA_ERROR_STUB_LIBRARY = 34,
  CUDA_ERROR_DEVICE_UNAVAILABLE = 46,
  CUDA_ERROR_NO_DEVICE = 100,
  CUDA_ERROR_INVALID_IMAGE = 200,
  CUDA_ERROR_NO_BINARY_FOR_GPU = 209,
  CUDA_ERROR_INVALID_PTX = 218,
  CUDA_ERROR_JIT_COMPILER_NOT_FOUND = 221,
  CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222,
  CUDA_ERROR_JIT_COMPILATION_DISABLED = 223,
  CUDA_ERROR_NOT_FOUND = 500,
  CUDA_ERROR_NOT_READY = 600,
  CUDA_ERROR_ILLEGAL_ADDRESS = 700,
  CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701,
  CUDA_ERROR_LAUNCH_TIMEOUT = 702,
  CUDA_ERROR_HARDWARE_STACK_ERROR = 714,
  CUDA_ERROR_ILLEGAL_INSTRUCTION = 715,
  CUDA_ERROR_MISALIGNED_ADDRESS = 716,
  CUDA_ERROR_INVALID_ADDRESS_SPACE = 717,
  CUDA_ERROR_INVALID_PC = 718,
  CUDA_ERROR_LAUNCH_FAILED = 719,
  CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE = 720,
  CUDA_ERROR_NOT_SUPPORTED = 801,
  CUDA_ERROR_SYSTEM_NOT_READY = 802,
  CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803,
  CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804,
  CUDA_ERROR_MPS_CONNECTION_FAILED = 805,
  CUDA_ERROR_MPS_CLIENT_TERMINATED = 810,
  CUDA_ERROR_CDP_NOT_SUPPORTED = 811,

  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
  CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS = 88,
  CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH = 95,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
  CU_EVENT_DISABLE_TIMING = 2,
  CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
  CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
  CU_FUNC_ATTRIBUTE_NUM_REGS = 4,
  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
  CU_JIT_ERROR_LOG_BUFFER = 5,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
  CU_JIT_GENERATE_LINE_INFO = 13,
  CU_JIT_INPUT_PTX = 1,
  CU_JIT_INPUT_LIBRARY = 4,
  CU_LIMIT_STACK_SIZE = 0,
  CU_LIMIT_MALLOC_HEAP_SIZE = 2,
  CU_MEM_ATTACH_GLOBAL = 1,
  CU_MEMHOSTALLOC_PORTABLE = 1,
  CU_MEMHOSTALLOC_DEVICEMAP = 2,
  CU_MEMHOSTREGISTER_DEVICEMAP = 2,
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE = 2,
  CU_MEMORYTYPE_UNIFIED = 4,
  CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
  CU_POINTER_ATTRIBUTE_DEVICE_POINTER = 3,
  CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
  CU_STREAM_DEFAULT = 0
};

struct cuda_calls {
#define DECLARE(name, suffix, ...) int (*name)(__VA_ARGS__);
  CUDA_CALLS(DECLARE)
#undef DECLARE
};

/* Filled in by count_gpus. */
extern struct cuda_calls cuda;

/* Such as 90. Returns CUDA's result. */
int read_architecture(int handle, int *architecture);

/* Unless RESULT is success, ends the program with its cause and cure. ACTION
   completes "cannot ...". */
void check_cuda(const struct device *device, int result, const char *action);

#endif
