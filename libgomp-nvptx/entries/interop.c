/* The interop construct and its routines. An object gives CUDA's handles for a
   device, and with targetsync a stream of its own. The construct is never
   deferred: its thread waits for the dependences, and then for that stream. The
   emulator's handles mean nothing. */
#include "libgomp-nvptx/entries/entries.h"

#include <stdlib.h>

enum runtime { CUDA = 1, CUDA_DRIVER = 2, HIP = 5 };
enum { NVIDIA = 11, WANTS_TARGETSYNC = 2, LIST_MARK = -128 };

/* OpenMP numbers them from -1 down. */
enum property {
  RUNTIME,
  RUNTIME_NAME,
  VENDOR,
  VENDOR_NAME,
  DEVICE_NUMBER,
  PLATFORM,
  DEVICE,
  CONTEXT,
  STREAM,
  PROPERTIES
};

/* The last three also stand for the types of properties. */
enum outcome {
  NO_VALUE = 1,
  SUCCESS = 0,
  EMPTY = -1,
  OUT_OF_RANGE = -2,
  IS_INTEGER = -3,
  IS_POINTER = -4,
  IS_STRING = -5
};

struct value {
  enum outcome type;
  const char *type_name;
  intptr_t bits;
};

struct interop {
  struct device *device;
  void *stream;
  struct value values[PROPERTIES];
};

/* Each preference is a mark, the numbers of runtimes, a mark, and strings up to
   an empty one. */
static enum runtime preferred_runtime(const char *list) {
  while (list && *list == LIST_MARK) {
    for (list++; *list != LIST_MARK; list++)
      if (*list == CUDA || *list == CUDA_DRIVER || *list == HIP)
        return (enum runtime) * list;
    for (list++; *list; list += strlen(list) + 1) {
    }
    list++;
  }
  return CUDA;
}

static struct value handle(const char *type_name, void *pointer) {
  return pointer && type_name
             ? (struct value){IS_POINTER, type_name, (intptr_t)pointer}
             : (struct value){NO_VALUE, type_name ? type_name : "N/A", 0};
}

static struct interop *new_object(struct device *device, bool has_stream,
                                  enum runtime runtime) {
  static const struct {
    const char *name, *device, *context, *stream;
  } runtimes[] = {
      [CUDA] = {"cuda", "int", NULL, "cudaStream_t"},
      [CUDA_DRIVER] = {"cuda_driver", "CUdevice", "CUcontext", "CUstream"},
      [HIP] = {"hip", "hipDevice_t", "hipCtx_t", "hipStream_t"}};
  const struct backend *backend = device->backend;
  void *stream = has_stream ? backend->create_stream(device) : NULL;
  struct interop object = {
      device,
      stream,
      {[RUNTIME] = {IS_INTEGER, "omp_interop_t", runtime},
       [RUNTIME_NAME] = {IS_STRING, "const char *",
                         (intptr_t)runtimes[runtime].name},
       [VENDOR] = {IS_INTEGER, "int", NVIDIA},
       [VENDOR_NAME] = {IS_STRING, "const char *", (intptr_t)"nvidia"},
       [DEVICE_NUMBER] = {IS_INTEGER, "int", device->openmp_number},
       [PLATFORM] = handle(NULL, NULL),
       [DEVICE] = {IS_INTEGER, runtimes[runtime].device, device->number},
       [CONTEXT] = handle(runtimes[runtime].context, device->context),
       [STREAM] = handle(runtimes[runtime].stream, stream)}};
  return duplicate(&object, sizeof object);
}

static void finish_stream(const struct interop *object) {
  if (object && object->stream)
    object->device->backend->finish(object->device, object->stream);
}

ENTRY(void, GOMP_interop, int number, int init_count, struct interop ***inits,
      const int *types, const char **preferences, int use_count,
      struct interop **uses, int destroy_count, struct interop ***destroys,
      unsigned flags, void **depend) {
  (void)flags;
  heddle_catch_up(false);
  if (depend) {
    await_dependences(depend);
    libgomp()->GOMP_taskwait_depend(depend);
  }
  for (int i = 0; i < use_count; i++)
    finish_stream(uses[i]);
  for (int i = 0; i < destroy_count; i++) {
    struct interop *object = *destroys[i];
    finish_stream(object);
    if (object && object->stream)
      object->device->backend->destroy_stream(object->device, object->stream);
    free(object);
    *destroys[i] = NULL;
  }
  /* Unlike other constructs, it numbers devices as the routines do. */
  struct device *device = NULL;
  if (init_count)
    find_device(number, &device);
  for (int i = 0; i < init_count; i++)
    *inits[i] =
        device && use_device(device)
            ? new_object(device, types[i] & WANTS_TARGETSYNC,
                         preferred_runtime(preferences ? preferences[i] : NULL))
            : NULL;
}

static bool is_property(int id) { return id < 0 && id >= -PROPERTIES; }

/* A handle may be had as an integer too, as libgomp allows for a stream. */
static intptr_t value_of(const struct interop *object, int id,
                         enum outcome type, int *outcome) {
  const struct value *value =
      object && is_property(id) ? &object->values[-1 - id] : NULL;
  bool fits =
      value &&
      (value->type == type ||
       (type == IS_INTEGER && -1 - id == STREAM && value->type == IS_POINTER));
  if (outcome)
    *outcome = !is_property(id) ? OUT_OF_RANGE
               : !object        ? EMPTY
               : fits           ? SUCCESS
                                : value->type;
  return fits ? value->bits : 0;
}

ENTRY(intptr_t, omp_get_interop_int, const struct interop *object, int id,
      int *outcome) {
  return value_of(object, id, IS_INTEGER, outcome);
}

ENTRY(void *, omp_get_interop_ptr, const struct interop *object, int id,
      int *outcome) {
  return (void *)value_of(object, id, IS_POINTER, outcome);
}

ENTRY(const char *, omp_get_interop_str, const struct interop *object, int id,
      int *outcome) {
  return (const char *)value_of(object, id, IS_STRING, outcome);
}

ENTRY(const char *, omp_get_interop_type_desc, const struct interop *object,
      int id) {
  return object && is_property(id) ? object->values[-1 - id].type_name : NULL;
}

/* Fortran's names. The other routines do not look at the object, so libgomp's
   serve. */

ENTRY(void, omp_get_interop_str_, const char **text, size_t *length,
      const struct interop *object, int id, int *outcome) {
  *text = __wrap_omp_get_interop_str(object, id, outcome);
  *length = *text ? strlen(*text) : 0;
}

ENTRY(void, omp_get_interop_type_desc_, const char **text, size_t *length,
      const struct interop *object, int id) {
  *text = __wrap_omp_get_interop_type_desc(object, id);
  *length = *text ? strlen(*text) : 0;
}
