/* Device memory, and the heap that kernels allocate from. */
#include "emulator/machine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_BYTES = 16 << 20 };

void *emulator_map(size_t size) {
  size_t host_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (size > host_bytes)
    return NULL;
  char *start = mmap(NULL, GUARD_BYTES + size + GUARD_BYTES, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return NULL;
  if (mprotect(start + GUARD_BYTES, size, PROT_READ | PROT_WRITE) != 0) {
    emulator_unmap(start + GUARD_BYTES, size);
    return NULL;
  }
  return start + GUARD_BYTES;
}

void emulator_unmap(void *memory, size_t size) {
  munmap((char *)memory - GUARD_BYTES, GUARD_BYTES + size + GUARD_BYTES);
}

/* Precedes each allocation from the heap. */
struct header {
  _Alignas(16) size_t size;
  uintptr_t seal;
};

static size_t heap_used;

static uintptr_t seal_for(const struct header *header) {
  return ~(uintptr_t)header ^ header->size;
}

void *heddle_port_allocate(size_t size) {
  size_t limit = machine.launch->heap_bytes;
  if (size > limit || heap_used > limit - size)
    return NULL;
  struct header *header = malloc(sizeof *header + size);
  if (!header)
    return NULL;
  header->size = size;
  header->seal = seal_for(header);
  heap_used += size;
  return memset(header + 1, EMULATOR_RUBBISH, size);
}

void heddle_port_release(void *memory) {
  if (!memory)
    return;
  struct header *header = (struct header *)memory - 1;
  if (header->seal != seal_for(header))
    stop_launch("free of %p, which is not a live allocation of the device's "
                "heap",
                memory);
  heap_used -= header->size;
  /* Unlike memset, this is not optimised away before free. */
  explicit_bzero(header, sizeof *header + header->size);
  free(header);
}
