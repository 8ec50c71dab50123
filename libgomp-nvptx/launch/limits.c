/* With fewer registers, more threads fit on a multiprocessor, but a kernel may
   spill. Few kernels gain, so the link step builds no such copies. ptxas
   makes one from the module's PTX, with no other kernel and one more line:

     .visible .entry NAME(...) .maxntid 256 .maxnreg 64 { ... }

   The driver could too, but a program cannot end while that is compiling. */
#include "libgomp-nvptx/launch/limits.h"

#include "libgomp-nvptx/devices/streams.h"
#include "libgomp-nvptx/launch/cache.h"
#include "libgomp-nvptx/launch/modules.h"
#include "libgomp-nvptx/launch/tools.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ENTRY "\n.visible .entry "

/* A copy of the first module has its own variables, and uses none of them. */
enum { MOST_IDLE_BYTES = 16 << 20 };

struct limited {
  struct limited *next;
  uint32_t registers;
  struct device *device;
  char *ptx;
  struct blob machine_code;
  _Atomic enum { WANTED, COMPILING, COMPILED, DONE } stage;
  void *module, *kernel;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_compiled = PTHREAD_COND_INITIALIZER;
static bool is_compiling; /* one at a time, to leave the program its cores */

static char *limit_ptx(const char *module, const char *symbol,
                       uint32_t registers) {
  char *text = NULL;
  size_t size = 0, length = strlen(symbol);
  FILE *out = open_memstream(&text, &size);
  for (const char *entry; out && (entry = strstr(module, ENTRY));) {
    const char *name = entry + strlen(ENTRY);
    const char *body = strstr(entry, "\n{\n"), *end = strstr(entry, "\n}\n");
    if (!body || !end)
      break;
    bool is_wanted = strncmp(name, symbol, length) == 0 && name[length] == '(';
    fwrite(module, 1, (is_wanted ? body : entry) - module, out);
    if (is_wanted)
      fprintf(out, "\n.maxnreg %u", registers);
    module = is_wanted ? body : end + strlen("\n}");
  }
  if (!out || fputs(module, out) < 0 || fclose(out) != 0)
    fail("the host is out of memory");
  return text;
}

static char *key_for(const struct limited *limited) {
  return format_text("%s for %s",
                     digest_of(limited->ptx, strlen(limited->ptx)).text,
                     limited->device->model);
}

static void *compile(void *argument) {
  struct limited *limited = argument;
  char *compiler = find_compiler(), *why;
  char *option = format_text("-arch=sm_%u", limited->device->architecture);
  /* heddle-jit finds the ptxas that the link step would. */
  char *arguments[] = {compiler, "ptxas",           option, "/proc/self/fd/0",
                       "-o",     "/proc/self/fd/1", NULL};
  limited->machine_code = run_tool(arguments + (access(compiler, X_OK) != 0),
                                   limited->ptx, strlen(limited->ptx), &why);
  char *key = key_for(limited);
  if (limited->machine_code.data)
    write_cache(key, limited->machine_code);
  else if (settings()->trace)
    notice("tuning: cannot limit registers: %.*s", (int)strcspn(why, "\n"),
           why);
  free(compiler);
  free(why);
  free(option);
  free(key);
  pthread_mutex_lock(&lock);
  limited->stage = COMPILED;
  is_compiling = false;
  pthread_cond_broadcast(&has_compiled);
  pthread_mutex_unlock(&lock);
  return NULL;
}

static bool can_copy(const struct loaded_region *loaded, uint32_t variant) {
  const struct heddle_image *image = loaded->home->image;
  const struct heddle_variant *described = &loaded->region->variants[variant];
  if (image_of_kernel(loaded->home, described->symbol) != image)
    return true;
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < image->variable_count; i++)
    bytes += image->variables[i].size;
  return !described->uses_variables && bytes <= MOST_IDLE_BYTES;
}

static struct limited *new_limited(struct device *device,
                                   const struct loaded_region *loaded,
                                   uint32_t variant, uint32_t registers) {
  const char *symbol = loaded->region->variants[variant].symbol;
  const struct heddle_image *image = image_of_kernel(loaded->home, symbol);
  const struct heddle_code *ptx = code_of_kind(image, 1U << HEDDLE_CODE_PTX);
  struct limited *limited = allocate_zeroed(1, sizeof *limited);
  *limited = (struct limited){loaded->variants[variant].limited, registers,
                              device, .stage = DONE};
  if (!device->architecture || !ptx || !can_copy(loaded, variant) ||
      code_of_kind(image, 1U << HEDDLE_CODE_LIBRARY))
    return limited;
  limited->ptx = limit_ptx(ptx->bytes, symbol, registers);
  char *key = key_for(limited);
  limited->machine_code = read_cache(key);
  limited->stage = limited->machine_code.data ? COMPILED : WANTED;
  free(key);
  return limited;
}

/* Loading waits for the running kernels, and one may be waiting for the host.
 */
static bool can_load(const struct device *device) {
  for (struct stream *stream = device->streams; stream; stream = stream->next)
    if (may_be_polling(stream))
      return false;
  return true;
}

static void load(struct limited *limited, const struct loaded_region *loaded,
                 uint32_t variant) {
  struct device *device = limited->device;
  const char *symbol = loaded->region->variants[variant].symbol;
  if (limited->machine_code.data)
    limited->module =
        device->backend->load_assembled(device, limited->machine_code.data);
  if (limited->module) {
    prepare_copy(device, loaded->home, symbol, limited->module);
    limited->kernel =
        device->backend->find_kernel(device, limited->module, symbol);
  }
  free(limited->machine_code.data);
  free(limited->ptx);
  limited->stage = DONE;
}

static struct limited *find(struct limited *limited, uint32_t registers) {
  while (limited && limited->registers != registers)
    limited = limited->next;
  return limited;
}

void *limited_kernel(struct device *device, const struct loaded_region *loaded,
                     uint32_t variant, uint32_t registers, bool waits,
                     bool *is_pending) {
  struct limited *_Atomic *list = &loaded->variants[variant].limited;
  struct limited *limited = find(*list, registers);
  if (limited && limited->stage == DONE)
    return limited->kernel;
  pthread_mutex_lock(&lock);
  if (!(limited = find(*list, registers)))
    *list = limited = new_limited(device, loaded, variant, registers);
  for (;;) {
    if (limited->stage == WANTED && !is_compiling) {
      is_compiling = true;
      limited->stage = COMPILING;
      start_thread(compile, limited, "heddle-compile");
    }
    if (!waits || limited->stage >= COMPILED)
      break;
    pthread_cond_wait(&has_compiled, &lock);
  }
  if (limited->stage == COMPILED && can_load(device))
    load(limited, loaded, variant);
  *is_pending = limited->stage != DONE;
  pthread_mutex_unlock(&lock);
  return limited->kernel;
}

void forget_limited(struct device *device, struct limited *kernels) {
  for (struct limited *next; kernels; kernels = next) {
    next = kernels->next;
    if (kernels->stage == COMPILING) /* Its thread still needs it. */
      continue;
    if (kernels->module)
      device->backend->unload(device, kernels->module);
    if (kernels->stage != DONE) {
      free(kernels->machine_code.data);
      free(kernels->ptx);
    }
    free(kernels);
  }
}
