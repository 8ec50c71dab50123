/* A device, and what the library asks of the back end that drives it. */
#ifndef HEDDLE_DEVICE_H
#define HEDDLE_DEVICE_H

#include "image.h"
#include "libgomp-nvptx/devices/pool.h"
#include "libgomp-nvptx/settings.h"

/* What kernels use of the host's memory, where a program requires them to. */
enum sharing { SHARES_NOTHING, SHARES_REGISTERED, SHARES_ALL };

struct device {
  const struct backend *backend;
  int number;        /* the back end's */
  int openmp_number; /* the program's */
  int count;         /* of the program's devices */
  bool is_lost;      /* in the child of a fork, or reset before exit */
  uint32_t spin_seconds;
  struct device_settings settings;
  size_t stack_bytes; /* what recursion may take in each thread */
  size_t heap_bytes;
  _Atomic enum sharing sharing;
  /* The back end's open fills in these eight. */
  char model[64];
  uint32_t architecture; /* 90 for sm_90; 0 for the emulator */
  void *context;         /* CUDA's */
  bool reaches_pageable_memory;
  uint32_t multiprocessors;
  bool can_cooperate;
  void *state;
  size_t memory_bytes;
  struct heddle_stop *stop;
  void *stop_on_device;
  struct pool pool;
  uint64_t *lock_owners; /* on the device, once an image needs it */
  _Atomic bool is_open;
  struct client *_Atomic clients;
  struct stream *_Atomic streams; /* of all of them */
};

/* Whether this is our own thread, which must leave processors to the program.
 */
extern _Thread_local bool is_worker;

enum direction { TO_DEVICE, TO_HOST, BETWEEN_DEVICES };

/* Of ROWS runs of SIZE bytes, which start a pitch apart. */
struct copy {
  enum direction direction;
  char *to;
  const char *from;
  size_t size, rows, to_pitch, from_pitch;
};

static inline struct copy plain_copy(enum direction direction, void *to,
                                     const void *from, size_t size) {
  return (struct copy){direction, to, from, size, 1, size, size};
}

enum { FIXED_WORDS = sizeof(struct heddle_parameters) / sizeof(uint64_t) };

/* Of a kernel, by the device's own clock. */
struct timer {
  void *events[2];
  _Atomic bool is_set; /* its kernel has been launched */
  uint64_t nanoseconds;
};

struct kernel_call {
  void *kernel;
  const struct heddle_variant *variant;
  const struct heddle_geometry *geometry;
  uint64_t *parameters;
  size_t parameter_count;
  struct timer *timer; /* or null */
};

/* All there is to a launch that needs no stack, and does not cooperate. */
struct graph_node {
  void *kernel;
  uint32_t grid[3], block[3];
  uint32_t shared_bytes, parameter_count;
  uint64_t *parameters;
};

static inline struct graph_node node_of(const struct kernel_call *call) {
  const uint32_t *grid = call->geometry->grid, *block = call->geometry->block;
  return (struct graph_node){call->kernel,
                             {grid[0], grid[1], grid[2]},
                             {block[0], block[1], block[2]},
                             call->geometry->shared_bytes,
                             call->parameter_count,
                             call->parameters};
}

/* Any thread may call these. Errors end the program, except where noted. */
struct backend {
  const char *name;
  bool launch_waits; /* until the kernel has ended */
  int spin_seconds;  /* the default of HEDDLE_SPIN_SECONDS */
  enum heddle_code_kind code_kind,
      ir_kind; /* PTX or its like, and its source */
  void (*open)(struct device *device);

  void *(*load)(struct device *device, const struct heddle_image *image);
  /* Optional: a module of machine code, or null if the device cannot run it. */
  void *(*load_assembled)(struct device *device, const char *code);
  void (*unload)(struct device *device, void *module);
  void *(*find_kernel)(struct device *device, void *module, const char *symbol);
  /* Null if there is none. */
  void *(*find_variable)(struct device *device, void *module,
                         const char *symbol, size_t *size);

  /* A source for the pool, whose owner is the device. */
  void *(*allocate)(void *device, size_t size);
  void (*release)(void *device, void *memory, size_t size);
  /* Optional: spoils what memory from the pool held before. */
  void (*spoil)(void *memory, size_t size);
  /* Whether it is the device's, though not from the pool. Optional. */
  bool (*is_own_memory)(struct device *device, const void *address);
  /* Whether it is host memory that was pinned for kernels, or is managed. */
  bool (*is_registered)(struct device *device, const void *address);
  /* Optional: lets kernels use the host's memory from now on. */
  void (*share_memory)(void);
  /* One that stays the same from run to run, from malloc. Optional. */
  char *(*identifier)(const struct device *device);
  /* Whether the program has destroyed all that we had there. Optional. */
  bool (*was_reset)(struct device *device);
  /* Memory that the host and kernels both use, or null. It goes to release. */
  void *(*allocate_managed)(struct device *device, size_t size);
  /* Page-aligned host memory that kernels reach at the same address. */
  void *(*allocate_pinned)(struct device *device, size_t size);

  /* The same, zeroed, at the address *ON_DEVICE. It outlasts the device's
   * reset. */
  void *(*allocate_shared)(struct device *device, size_t size,
                           void **on_device);
  /* Gives each thread a stack of at least BYTES, if the device can spare that.
   */
  bool (*reserve_stack)(struct device *device, size_t bytes);

  /* Work in a stream is done in order, and is complete after finish. Until
     then it may use the host's memory. */
  void *(*create_stream)(struct device *device);
  void (*destroy_stream)(struct device *device, void *stream);
  void (*copy)(struct device *device, void *stream, const struct copy *copy);
  void (*launch)(struct device *device, void *stream,
                 const struct kernel_call *call);
  void (*finish)(struct device *device, void *stream);
  bool (*is_idle)(struct device *device, void *stream);
  /* Makes *EVENT, if that is null, and ties it to the stream's work so far. */
  void (*record)(struct device *device, void *stream, void **event);
  /* The stream's later work waits for that, or the host does. */
  void (*follow)(struct device *device, void *stream, void *event);
  void (*await)(struct device *device, void *event);
  /* Returns whether the timer has its time, which it has if this WAITS. */
  bool (*read_timer)(struct device *device, struct timer *timer, bool waits);
  /* These two are optional. */
  void (*free_timer)(struct device *device, struct timer *timer);
  uint32_t (*count_registers)(struct device *device, void *kernel);

  /* Optional, as a group. A graph runs its nodes in order. It is null if the
     device cannot make one. */
  void (*launch_node)(struct device *device, void *stream,
                      const struct graph_node *node);
  void *(*build_graph)(struct device *device, const struct graph_node *nodes,
                       size_t count);
  void (*update_graph)(struct device *device, void *graph, size_t index,
                       const struct graph_node *node);
  void (*launch_graph)(struct device *device, void *stream, void *graph);
  void (*free_graph)(struct device *device, void *graph);

  uint32_t (*resident_blocks)(struct device *device, void *kernel,
                              uint32_t threads, uint32_t shared_bytes);
};

extern const struct backend gpu_backend, emulator_backend;

/* Returns how many GPUs there are, or 0 and the cause and cure in *WHY. */
int count_gpus(const char **why);

/* Picks a back end, once, and returns how many devices it has. CODE has a bit
   for each kind that all of the program's images have. */
int choose_devices(unsigned code);
/* Says why regions run on the host, or fails if they must not. */
void fall_back_to_host(const char *why);

struct device *device_numbered(int number);
/* Any thread may call it, any number of times. */
void open_device(struct device *device);

/* For our own use. Null if the device is full. */
void *allocate_on_device(struct device *device, size_t size);
/* The same for the program's data, where the emulator checks each access. */
void *allocate_object(struct device *device, size_t size);
/* For either. Returns false if MEMORY is not allocated. */
bool release_on_device(struct device *device, void *memory);
/* Whether those checks need each object in an allocation of its own. */
bool isolates_objects(const struct device *device);

#endif
