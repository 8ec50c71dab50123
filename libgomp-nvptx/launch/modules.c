#include "libgomp-nvptx/launch/modules.h"

#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/settings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct other_module {
  struct heddle_image image; /* has only its codes; they are null at the end */
  const char *kernels;
  bool is_lazy;
  void *_Atomic module;
};

static pthread_mutex_t lazy_lock = PTHREAD_MUTEX_INITIALIZER;

static const struct heddle_code *next_codes(const struct heddle_code *code) {
  while (code->kind != HEDDLE_CODE_END)
    code++;
  return code->bytes;
}

void load_modules(struct device *device, struct loaded_image *loaded) {
  size_t count = 0;
  const struct heddle_code *codes = loaded->image->codes;
  while (codes && (codes = next_codes(codes)))
    count++;
  struct other_module *other = loaded->others =
      allocate_zeroed(count + 1, sizeof *other);
  for (codes = loaded->image->codes; count--; other++) {
    other->image.codes = codes = next_codes(codes);
    const struct heddle_code *kernels =
        code_of_kind(&other->image, 1U << HEDDLE_CODE_KERNELS |
                                        1U << HEDDLE_CODE_LAZY_KERNELS);
    other->kernels = kernels->bytes;
    other->is_lazy = kernels->kind == HEDDLE_CODE_LAZY_KERNELS;
    if (!other->is_lazy)
      other->module = device->backend->load(device, &other->image);
  }
}

static void bind_module(struct device *device,
                        const struct loaded_image *loaded,
                        const struct other_module *other, void *module) {
  const struct heddle_code *imports =
      code_of_kind(&other->image, 1U << (device->backend == &gpu_backend
                                             ? HEDDLE_CODE_PTX_IMPORTS
                                             : HEDDLE_CODE_EMULATOR_IMPORTS));
  struct heddle_image image = other->image;
  void **addresses = allocate_zeroed(imports->size, sizeof *addresses);
  char *names = duplicate(imports->bytes, imports->size);
  for (char *rest = names, *name; *(name = strsep(&rest, "\n"));)
    if (!(addresses[image.variable_count++] =
              locate_variable(device, loaded, name)))
      fail("the device code has no variable '%s'; link the program again",
           name);
  if (image.variable_count)
    store_addresses(device, &(struct loaded_image){.image = &image,
                                                   .module = module,
                                                   .addresses = addresses});
  free(names);
  free(addresses);
}

void bind_modules(struct device *device, const struct loaded_image *loaded) {
  for (const struct other_module *other = loaded->others;
       other && other->image.codes; other++)
    if (other->module)
      bind_module(device, loaded, other, other->module);
}

/* Null if the first module has it. */
static struct other_module *find_module(const struct loaded_image *loaded,
                                        const char *symbol) {
  size_t length = strlen(symbol);
  for (struct other_module *other = loaded->others; other && other->image.codes;
       other++)
    for (const char *at = other->kernels; (at = strstr(at, symbol)); at++)
      if ((at == other->kernels || at[-1] == '\n') && at[length] == '\n')
        return other;
  return NULL;
}

bool is_lazy(const struct loaded_image *loaded, const char *symbol) {
  const struct other_module *other = find_module(loaded, symbol);
  return other && !other->module;
}

void *module_of(struct device *device, const struct loaded_image *loaded,
                const char *symbol) {
  struct other_module *other = find_module(loaded, symbol);
  if (!other || other->module)
    return other ? other->module : loaded->module;
  pthread_mutex_lock(&lazy_lock);
  if (!other->module) {
    void *module = device->backend->load(device, &other->image);
    bind_module(device, loaded, other, module);
    other->module = module;
    if (settings()->trace)
      notice("loaded %s on demand", symbol);
  }
  pthread_mutex_unlock(&lazy_lock);
  return other->module;
}

const struct heddle_image *image_of_kernel(const struct loaded_image *loaded,
                                           const char *symbol) {
  const struct other_module *other = find_module(loaded, symbol);
  return other ? &other->image : loaded->image;
}

void prepare_copy(struct device *device, const struct loaded_image *loaded,
                  const char *symbol, void *copy) {
  const struct other_module *other = find_module(loaded, symbol);
  if (other)
    bind_module(device, loaded, other, copy);
  else
    introduce_device(device, loaded->image, copy);
}

void unload_modules(struct device *device, const struct loaded_image *loaded) {
  for (const struct other_module *other = loaded->others; other->image.codes;
       other++)
    if (other->module)
      device->backend->unload(device, other->module);
  device->backend->unload(device, loaded->module);
}
