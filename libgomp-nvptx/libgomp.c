#include "libgomp-nvptx/libgomp.h"

#include "libgomp-nvptx/report.h"

#include <dlfcn.h>
#include <pthread.h>

static struct libgomp functions;

/* It is wherever a function that we do not define was found. */
static void find_functions(void) {
  Dl_info file;
  void *library = dladdr(omp_get_num_places, &file)
                      ? dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                      : NULL;
  if (!library)
    fail("cannot find the program's libgomp: %s", dlerror());
#define FIND(result, name, ...) functions.name = dlsym(library, #name);
  SHADOWED_FUNCTIONS(FIND)
#undef FIND
  functions.keeps_unmapped_pointers =
      dlsym(library, "GOMP_target_map_indirect_ptr");
  functions.has_iterators = functions.finds_null_absent =
      dlsym(library, "omp_target_memset");
  functions.comes_first =
      dlsym(RTLD_DEFAULT, "GOMP_task") == functions.GOMP_task;
}

const struct libgomp *libgomp(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_functions);
  return &functions;
}

/* Later, a thread might need the loader's lock while its holder waits above. */
__attribute__((constructor)) static void find_early(void) { libgomp(); }
