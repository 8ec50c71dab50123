/* Unified shared memory. An object that kernels can reach is never copied, and
   keeps its address. One that already has a copy, such as a variable of a
   library that does not require this, goes on using that. */
#include "libgomp-nvptx/map/map.h"

void start_sharing(struct device *device, const char *image_path) {
  const struct backend *backend = device->backend;
  bool is_partial =
      settings()->shares_registered_memory && backend == &gpu_backend;
  if (!is_partial && !device->reaches_pageable_memory)
    fail("%s requires unified shared memory, but %s%d cannot reach pageable "
         "host memory; that needs NVIDIA's open kernel modules with HMM, or a "
         "Grace processor. If regions follow pointers only into memory from "
         "cudaHostRegister, cudaMallocHost or cudaMallocManaged, set "
         "HEDDLE_SHARE_REGISTERED=1",
         *image_path ? image_path : "the program", backend->name,
         device->number);
  if (backend->share_memory)
    backend->share_memory();
  device->sharing = is_partial ? SHARES_REGISTERED : SHARES_ALL;
}

bool is_shared(struct device *device, const void *address) {
  return device->sharing == SHARES_ALL ||
         (device->sharing == SHARES_REGISTERED &&
          device->backend->is_registered(device, address));
}
