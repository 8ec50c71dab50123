/* Device code: a shared object, loaded from memory. */
#include "emulator/machine.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct emulator_module {
  void *library;
  /* Stays open: the loader would take another file under the same descriptor
     for this one. */
  FILE *file;
  const void *checked_start; /* of its section, if it has checks */
  struct emulator_module *next;
};

/* Nothing else points to those that are still loaded at exit, and leak
   checkers would report them. */
static struct emulator_module *modules;
static pthread_mutex_t modules_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_checking;
static atomic_uint removals;

enum { KNOWN_PAGES = 13, SMALLEST_PAGE_BYTES = 4096 };

bool emulator_is_checking(void) { return is_checking; }

static void add_module(struct emulator_module *module) {
  const char *const *bounds = dlsym(module->library, HEDDLE_CHECKED_SYMBOL);
  if (bounds) {
    is_checking = true;
    module->checked_start = bounds[0];
    emulator_add_section(bounds[0], bounds[1] - bounds[0], true);
  }
  pthread_mutex_lock(&modules_lock);
  module->next = modules;
  modules = module;
  pthread_mutex_unlock(&modules_lock);
}

static void remove_module(const struct emulator_module *module) {
  if (module->checked_start)
    emulator_remove_section(module->checked_start);
  pthread_mutex_lock(&modules_lock);
  struct emulator_module **link = &modules;
  while (*link && *link != module)
    link = &(*link)->next;
  if (*link)
    *link = module->next;
  removals++;
  pthread_mutex_unlock(&modules_lock);
}

/* Modules are the only libraries that come from a file in /proc. The loader is
   slow to say, and a loop over another module's array asks at each access. */
bool emulator_is_in_module(const void *address) {
  static _Thread_local struct {
    uintptr_t page;
    unsigned removals;
  } known[KNOWN_PAGES];
  uintptr_t page = (uintptr_t)address / SMALLEST_PAGE_BYTES;
  size_t index = page % KNOWN_PAGES;
  if (page && known[index].page == page && known[index].removals == removals)
    return true;
  Dl_info object;
  if (!dladdr(address, &object) ||
      strncmp(object.dli_fname, "/proc/", strlen("/proc/")) != 0)
    return false;
  known[index].page = page;
  known[index].removals = removals;
  return true;
}

/* Device code imports the port, which the loader does not offer it if this
   library came in under dlopen's RTLD_LOCAL. */
static void publish_port(void) {
  static const char here;
  Dl_info self;
  if (dladdr(&here, &self))
    dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

static const char *open_library(struct emulator_module *module,
                                const void *bytes, size_t size) {
  module->file = fdopen(memfd_create("heddle-device-code", MFD_CLOEXEC), "w");
  if (!module->file || fwrite(bytes, 1, size, module->file) != size ||
      fflush(module->file) != 0)
    return strerror(errno);
  /* A debugger can open this name too, which is not so for /proc/self. */
  char process[PATH_MAX], path[PATH_MAX + 16];
  if (!realpath("/proc/self", process))
    return "/proc is not mounted";
  snprintf(path, sizeof path, "%s/fd/%d", process, fileno(module->file));
  publish_port();
  module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  return module->library ? NULL : dlerror();
}

struct emulator_module *emulator_load(const void *bytes, size_t size,
                                      const char **why) {
  struct emulator_module *module = calloc(1, sizeof *module);
  *why = module ? open_library(module, bytes, size) : strerror(errno);
  if (module && *why) {
    emulator_unload(module);
    return NULL;
  }
  if (memmem(bytes, size, ".debug_info", sizeof ".debug_info"))
    has_debug_information = true;
  if (module)
    add_module(module);
  return module;
}

const struct heddle_region *
emulator_own_regions(struct emulator_module *module) {
  const struct heddle_region *const *regions =
      dlsym(module->library, HEDDLE_OWN_REGIONS_SYMBOL);
  return regions ? *regions : NULL;
}

void emulator_unload(struct emulator_module *module) {
  if (module->library && emulator_own_regions(module))
    return;
  remove_module(module);
  if (module->library)
    dlclose(module->library);
  if (module->file)
    fclose(module->file);
  free(module);
}

void *emulator_find(struct emulator_module *module, const char *symbol,
                    size_t *size) {
  void *address = dlsym(module->library, symbol);
  Dl_info place;
  const ElfW(Sym) *entry = NULL;
  if (address)
    dladdr1(address, &place, (void **)&entry, RTLD_DL_SYMENT);
  *size = entry ? entry->st_size : 0;
  return address;
}
