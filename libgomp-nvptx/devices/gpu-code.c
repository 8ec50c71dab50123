/* Chooses the code in an image that suits a GPU, and loads it. */
#include "libgomp-nvptx/devices/gpu.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/settings.h"

#include <string.h>

static bool uses_heap(const struct heddle_image *image) {
  for (uint32_t i = 0; i < image->region_count; i++)
    for (uint32_t j = 0; j < image->regions[i].variant_count; j++)
      if (image->regions[i].variants[j].uses_heap)
        return true;
  return false;
}

/* CUDA refuses this with INVALID_VALUE once a kernel has used the heap. */
static void size_heap(struct device *device, const struct heddle_image *image) {
  if (!uses_heap(image))
    return;
  int result =
      raise_limit(device, CU_LIMIT_MALLOC_HEAP_SIZE, device->heap_bytes);
  if (result != CUDA_ERROR_INVALID_VALUE) {
    check_cuda(device, result, "reserve the device's heap");
    return;
  }
  MUST(device, "query the GPU",
       cuCtxGetLimit(&device->heap_bytes, CU_LIMIT_MALLOC_HEAP_SIZE));
  notice("gpu%d's heap stays at %zuK, whatever HEDDLE_HEAP_SIZE is, since "
         "CUDA code has used it; call cudaDeviceSetLimit before that code",
         device->number, device->heap_bytes / 1024);
}

/* PTX runs on every later GPU, a cubin only within its major version. */
static const struct heddle_code *best_code(const struct heddle_image *image,
                                           enum heddle_code_kind kind,
                                           uint32_t architecture) {
  uint32_t oldest = kind == HEDDLE_CODE_CUBIN
                        ? architecture - architecture % MINOR_VERSIONS
                        : 0;
  const struct heddle_code *best = NULL;
  for (const struct heddle_code *code = image->codes;
       code->kind != HEDDLE_CODE_END; code++)
    if (code->kind == kind && code->architecture >= oldest &&
        code->architecture <= architecture &&
        (!best || code->architecture > best->architecture))
      best = code;
  return best;
}

static int add_input(struct device *device, void *linker, int type,
                     const struct heddle_code *code) {
  return TRY(device, cuLinkAddData(linker, type, code->bytes, code->size,
                                   "device code", 0, NULL, NULL));
}

static int link_and_load(struct device *device, void *linker,
                         const struct heddle_code *ptx,
                         const struct heddle_code *library, void **module) {
  void *cubin = NULL;
  size_t size = 0;
  int result = add_input(device, linker, CU_JIT_INPUT_PTX, ptx);
  if (result == CUDA_SUCCESS)
    result = add_input(device, linker, CU_JIT_INPUT_LIBRARY, library);
  if (result == CUDA_SUCCESS)
    result = TRY(device, cuLinkComplete(linker, &cubin, &size));
  if (result == CUDA_SUCCESS)
    result = TRY(device, cuModuleLoadDataEx(module, cubin, 0, NULL, NULL));
  TRY(device, cuLinkDestroy(linker)); /* which owns the cubin */
  return result;
}

static void *load_ptx(struct device *device, const struct heddle_code *ptx,
                      const struct heddle_code *library) {
  char log[2048] = "";
  int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                   CU_JIT_GENERATE_LINE_INFO};
  uintptr_t has_lines = strstr(ptx->bytes, HEDDLE_PTX_LINE) != NULL;
  void *values[] = {log, (void *)sizeof log, (void *)has_lines};
  unsigned count = sizeof options / sizeof *options;
  void *module = NULL, *linker = NULL;
  if (library)
    MUST(device, "link the device code",
         cuLinkCreate(count, options, values, &linker));
  int result = library
                   ? link_and_load(device, linker, ptx, library, &module)
                   : TRY(device, cuModuleLoadDataEx(&module, ptx->bytes, count,
                                                    options, values));
  if (result != CUDA_SUCCESS && log[0])
    notice("%s", log);
  check_cuda(device, result, "load the device code");
  return module;
}

void *load_assembled_on_gpu(struct device *device, const char *code) {
  void *module = NULL;
  return TRY(device, cuModuleLoadDataEx(&module, code, 0, NULL, NULL)) ==
                 CUDA_SUCCESS
             ? module
             : NULL;
}

void *load_on_gpu(struct device *device, const struct heddle_image *image) {
  uint32_t architecture = device->architecture;
  const struct heddle_code *cubin =
      best_code(image, HEDDLE_CODE_CUBIN, architecture);
  const struct heddle_code *ptx =
      best_code(image, HEDDLE_CODE_PTX, architecture);
  if (architecture < HEDDLE_OLDEST_ARCHITECTURE)
    fail("gpu%d is sm_%u, and Heddle needs sm_%d or later; hide it with "
         "CUDA_VISIBLE_DEVICES",
         device->number, architecture, HEDDLE_OLDEST_ARCHITECTURE);
  if (!cubin && !ptx)
    fail("gpu%d is sm_%u, and the program or one of its libraries has no code "
         "for it; link with -foffload=nvptx -foffload-options=-march=sm_%u",
         device->number, architecture, architecture);
  size_heap(device, image);
  if (cubin) {
    void *module = NULL;
    int result =
        TRY(device, cuModuleLoadDataEx(&module, cubin->bytes, 0, NULL, NULL));
    /* A driver older than the ptxas that made it may still take the PTX. */
    if (result == CUDA_SUCCESS || !ptx) {
      check_cuda(device, result, "load the device code");
      return module;
    }
  }
  return load_ptx(device, ptx,
                  best_code(image, HEDDLE_CODE_LIBRARY, architecture));
}
