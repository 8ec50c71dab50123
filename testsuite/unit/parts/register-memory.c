/* Lets the tests of unified shared memory run on a GPU that cannot reach
   pageable memory. When this library is preloaded, it registers the program's
   variables, heap and main stack with the driver, and tells Heddle that the GPU
   reaches everything. So Heddle does just what it would do on such a GPU.

   A kernel that uses any other memory of the host's faults, and its test fails:
   another thread's stack, say, or more heap than was set aside.

   The driver's own buffers must stay unregistered, or a kernel that calls
   malloc faults. So the main thread has a helper make its calls to the driver,
   since that has another stack, and another of malloc's arenas. */
#include "libgomp-nvptx/devices/cuda-calls.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { PAGE_BYTES = 4096, HEAP_BYTES = 64 << 20, STACK_BYTES = 4 << 20 };
enum { CU_MEMHOSTREGISTER_PORTABLE = 1, USUAL_MMAP_MAX = 65536 };

/* Every call of the driver's fits this type on x86-64. */
typedef int any_call(long, long, long, long, long, long, long, long, long, long,
                     long);

static struct cuda_calls driver, wanted;
static _Thread_local bool is_main_thread;
static struct {
  sem_t asked, answered;
  any_call *function;
  const long *arguments;
  int result;
} request;

static void require(bool has_worked, const char *action) {
  if (has_worked)
    return;
  fprintf(stderr, "register-memory: cannot %s\n", action);
  abort();
}

static int make_call(any_call *function, const long *a) {
  return function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9],
                  a[10]);
}

static void await(sem_t *semaphore) {
  while (sem_wait(semaphore) != 0)
    require(errno == EINTR, "wait for the other thread");
}

static void *serve(void *unused) {
  for (;;) {
    await(&request.asked);
    request.result = make_call(request.function, request.arguments);
    sem_post(&request.answered);
  }
  return unused;
}

static int relay(void *function, const long *arguments) {
  if (!is_main_thread)
    return make_call(function, arguments);
  request.function = function;
  request.arguments = arguments;
  sem_post(&request.asked);
  await(&request.answered);
  return request.result;
}

#define RELAY(name, ...)                                                       \
  static int relay_##name(long a, long b, long c, long d, long e, long f,      \
                          long g, long h, long i, long j, long k) {            \
    return relay(wanted.name, (long[]){a, b, c, d, e, f, g, h, i, j, k});      \
  }
CUDA_CALLS(RELAY)

/* The heap and the stack become one range each, which is never unmapped. */
__attribute__((constructor)) static void prepare(void) {
  is_main_thread = true;
  pthread_t helper;
  require(!sem_init(&request.asked, false, 0) &&
              !sem_init(&request.answered, false, 0) &&
              !pthread_create(&helper, NULL, serve, NULL),
          "start a thread");
  require(mallopt(M_MMAP_MAX, 0) && mallopt(M_TRIM_THRESHOLD, -1),
          "confine malloc");
  void *volatile heap = malloc(HEAP_BYTES);
  free(heap);
  mallopt(M_MMAP_MAX, USUAL_MMAP_MAX);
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
  void *found = find(library, name);
#define REPLACE(call, suffix, ...)                                             \
  if (found && strcmp(name, #call #suffix) == 0) {                             \
    wanted.call = driver.call = found;                                         \
    found = relay_##call;                                                      \
  }
  CUDA_CALLS(REPLACE)
  wanted.cuDeviceGetAttribute = get_attribute;
  return found;
}
