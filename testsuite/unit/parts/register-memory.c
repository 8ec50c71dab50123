/* Lets the tests of unified shared memory run on a GPU that cannot reach
   pageable memory. When this library is preloaded, it registers the program's
   variables, heap and main stack with the driver, and tells Heddle that the GPU
   reaches everything. So Heddle does just what it would do on such a GPU.

   A kernel that uses any other memory of the host's faults, and its test fails:
   another thread's stack, say, or more heap than was set aside. */
#include "libgomp-nvptx/devices/cuda-calls.h"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { PAGE_BYTES = 4096, HEAP_BYTES = 64 << 20, STACK_BYTES = 4 << 20 };
enum { CU_MEMHOSTREGISTER_PORTABLE = 1 };

static struct cuda_calls driver;

static void require(bool has_worked, const char *action) {
  if (has_worked)
    return;
  fprintf(stderr, "register-memory: cannot %s\n", action);
  abort();
}

/* The heap and the stack are then one range each, which is never unmapped. */
__attribute__((constructor)) static void set_memory_aside(void) {
  require(mallopt(M_ARENA_MAX, 1) && mallopt(M_MMAP_MAX, 0) &&
              mallopt(M_TRIM_THRESHOLD, -1),
          "confine malloc");
  void *volatile heap = malloc(HEAP_BYTES);
  free(heap);
  volatile char stack[STACK_BYTES];
  for (size_t end = sizeof stack; end; end -= PAGE_BYTES)
    stack[end - 1] = 0;
}

static void register_pages(char *start, size_t size) {
  unsigned flags = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP;
  void *on_device = NULL;
  require(!driver.cuMemHostRegister(start, size, flags) &&
              !driver.cuMemHostGetDevicePointer(&on_device, start, 0),
          "register the program's memory");
  require(on_device == start, "use the host's addresses on this GPU");
}

static int register_variables(struct dl_phdr_info *file, size_t info_bytes,
                              void *data) {
  (void)info_bytes, (void)data;
  for (int i = 0; i < file->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &file->dlpi_phdr[i];
    if (segment->p_type != PT_LOAD || segment->p_flags & PF_X)
      continue;
    size_t skew = segment->p_vaddr % PAGE_BYTES;
    char *start = (char *)file->dlpi_addr + segment->p_vaddr - skew;
    size_t size = roundup(skew + segment->p_memsz, PAGE_BYTES);
    /* The driver pins only pages that can be written. */
    require(!mprotect(start, size, PROT_READ | PROT_WRITE), "reach constants");
    register_pages(start, size);
  }
  return 1; /* The executable comes first, and its libraries are left out. */
}

static void register_heap_and_stack(void) {
  FILE *maps = fopen("/proc/self/maps", "re");
  require(maps, "read /proc/self/maps");
  char line[BUFSIZ], *start, *end;
  while (fgets(line, sizeof line, maps))
    if ((strstr(line, "[heap]") || strstr(line, "[stack]")) &&
        sscanf(line, "%p-%p", (void **)&start, (void **)&end) == 2)
      register_pages(start, end - start);
  fclose(maps);
}

/* Heddle asks this as it opens a GPU, before it uses any memory there. */
static int get_attribute(int *value, int attribute, int device) {
  static bool has_registered;
  int result = driver.cuDeviceGetAttribute(value, attribute, device);
  if (result != CUDA_SUCCESS ||
      attribute != CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS || *value)
    return result;
  *value = true;
  if (has_registered)
    return result;
  has_registered = true;
  void *former = NULL, *context = NULL;
  require(!driver.cuCtxGetCurrent(&former) &&
              !driver.cuDevicePrimaryCtxRetain(&context, device) &&
              !driver.cuCtxSetCurrent(context),
          "open the GPU");
  dl_iterate_phdr(register_variables, NULL);
  register_heap_and_stack();
  return driver.cuCtxSetCurrent(former);
}

/* Heddle finds the driver's functions with this. */
void *dlsym(void *restrict library, const char *restrict name) {
  __typeof__(dlsym) *find = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
  if (strcmp(name, "cuDeviceGetAttribute") != 0)
    return find(library, name);
#define FIND(name, suffix, ...) driver.name = find(library, #name #suffix);
  CUDA_CALLS(FIND)
#undef FIND
  return get_attribute;
}
