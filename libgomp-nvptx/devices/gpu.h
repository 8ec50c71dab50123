/* What the files of the back end for NVIDIA GPUs share. */
#ifndef HEDDLE_GPU_H
#define HEDDLE_GPU_H

#include "libgomp-nvptx/devices/cuda-calls.h"
#include "libgomp-nvptx/devices/staging.h"

enum { MINOR_VERSIONS = 10 }; /* sm_86 is version 8.6 */

struct gpu {
  void *context;
  int most_shared_bytes;
  size_t resident_threads;
  _Atomic size_t stack_for_arrays; /* granted so far */
  pthread_mutex_t limit_lock;
  struct staging *staging[BETWEEN_DEVICES]; /* the bus goes both ways at once */
};

/* Makes the device's context current, and returns the one to go back to. */
void *enter_context(const struct device *device);
/* Returns RESULT, unless going back fails. */
int leave_context(const struct device *device, void *previous, int result);

/* Makes a driver call in the device's context, and leaves the program's own
   choice of device as it was. */
#define TRY(device, call)                                                      \
  __extension__({                                                              \
    void *previous = enter_context(device);                                    \
    leave_context(device, previous, cuda.call);                                \
  })

#define MUST(device, action, call) check_cuda(device, TRY(device, call), action)

/* Never lowers a limit, which CUDA code in the program may rely on. */
int raise_limit(struct device *device, int limit, size_t value);

/* gpu-graphs.c: as in struct backend. */
void *build_gpu_graph(struct device *device, const struct graph_node *nodes,
                      size_t count);
void update_gpu_graph(struct device *device, void *handle, size_t index,
                      const struct graph_node *node);
void launch_gpu_graph(struct device *device, void *stream, void *handle);
void free_gpu_graph(struct device *device, void *handle);

/* gpu-code.c: likewise. */
void *load_assembled_on_gpu(struct device *device, const char *code);
void *load_on_gpu(struct device *device, const struct heddle_image *image);

#endif
