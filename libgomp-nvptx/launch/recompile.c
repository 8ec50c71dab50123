#include "libgomp-nvptx/launch/recompile.h"

#include "libgomp-nvptx/devices/streams.h"
#include "libgomp-nvptx/launch/cache.h"
#include "libgomp-nvptx/launch/tools.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/report.h"
#include "libgomp-nvptx/settings.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEADING_ARGUMENTS = 3 };

static atomic_bool lacks_compiler;

static void give_up(const char *why) {
  if (!atomic_exchange(&lacks_compiler, true))
    notice("running the built-in kernels, since -fheddle-jit cannot compile: "
           "%.*s",
           (int)strcspn(why, "\n"), why);
}

static struct blob compile(char **arguments, const struct heddle_code *ir) {
  char *why;
  struct blob output = run_tool(arguments, ir->bytes, ir->size, &why);
  if (!output.size || output.data[output.size - 1]) {
    give_up(why);
    free(output.data);
    output = (struct blob){0};
  }
  free(why);
  return output;
}

static char *make_key(char **arguments, const struct heddle_code *ir) {
  char *key =
      format_text(PACKAGE_VERSION " %s", digest_of(ir->bytes, ir->size).text);
  while (*++arguments) {
    char *longer = format_text("%s %s", key, *arguments);
    free(key);
    key = longer;
  }
  return key;
}

static struct blob obtain(char **arguments, const struct heddle_code *ir) {
  uint64_t start = nanoseconds();
  char *key = make_key(arguments, ir);
  static atomic_flag has_complained = ATOMIC_FLAG_INIT;
  if (cache_refusal() && !atomic_flag_test_and_set(&has_complained))
    notice("%s", cache_refusal());
  struct blob result = read_cache(key);
  if (result.data && settings()->trace)
    notice("jit: read from the cache");
  if (!result.data && !lacks_compiler &&
      (result = compile(arguments, ir)).data) {
    write_cache(key, result);
    if (settings()->trace)
      notice("jit: compiled in %.0f ms", (double)(nanoseconds() - start) / 1e6);
  }
  free(key);
  return result;
}

/* NAMES has a line for each variable of the image that the module uses. */
static void link_variables(struct device *device, void *module,
                           const struct loaded_image *home, char *names) {
  const struct backend *backend = device->backend;
  size_t size = 0, count = 0;
  void *table =
      backend->find_variable(device, module, HEDDLE_LINKS_SYMBOL, &size);
  void **addresses = allocate_zeroed(size, 1);
  for (char *name; *(name = strsep(&names, "\n")); count++)
    if (!names || count >= size / sizeof *addresses ||
        !(addresses[count] = locate_variable(device, home, name)))
      fail("cannot give a specialised kernel the variable '%s'; link without "
           "-fheddle-jit",
           name);
  if (count)
    fill_unused_memory(device, table, addresses, count * sizeof *addresses);
  free(addresses);
}

static void *load_result(struct device *device,
                         const struct loaded_region *loaded,
                         struct blob result) {
  size_t start = strlen(result.data) + 1;
  if (start >= result.size) {
    if (settings()->trace)
      notice("jit: the built-in kernel stays: %s", result.data);
    return NULL;
  }
  struct heddle_code codes[] = {{device->backend->code_kind,
                                 loaded->ir->architecture, result.data + start,
                                 result.size - start},
                                {HEDDLE_CODE_END, 0, NULL, 0}};
  void *module =
      device->backend->load(device, &(struct heddle_image){.codes = codes});
  link_variables(device, module, loaded->home, result.data);
  return module;
}

void *recompile(struct device *device, const struct loaded_region *loaded,
                const struct kernel_call *call, const bool *fixed) {
  const struct heddle_code *ir = loaded->ir;
  char **arguments = allocate_zeroed(
      LEADING_ARGUMENTS + call->parameter_count + 1, sizeof *arguments);
  arguments[0] = find_compiler();
  arguments[1] = ir->architecture ? format_text("sm_%u", ir->architecture)
                                  : format_text("emulator");
  arguments[2] = format_text("%s", call->variant->symbol);
  for (size_t i = 0; i < call->parameter_count; i++)
    arguments[LEADING_ARGUMENTS + i] =
        fixed[i] ? format_text("%" PRIu64, call->parameters[i])
                 : format_text("_");
  struct blob result = obtain(arguments, ir);
  void *module = result.data ? load_result(device, loaded, result) : NULL;
  free(result.data);
  for (char **argument = arguments; *argument; argument++)
    free(*argument);
  free(arguments);
  return module;
}
