/* All the memory that kernels may use is cut from one reserved range, so that
   one comparison tells it from the host's. */
#include "emulator/machine.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_BYTES = 16 << 20, RESERVED = MAP_PRIVATE | MAP_ANONYMOUS };

struct heddle_range heddle_port_range;

/* They are listed by address, with a guard's width or more on each side. */
struct extent {
  uintptr_t start, end;
  struct extent *next;
};

static struct extent *extents;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Addresses cost nothing, unless "ulimit -v" rations them. */
static void reserve_range(void) {
  for (size_t size = (size_t)1 << 40; size > GUARD_BYTES; size /= 2) {
    void *start = mmap(NULL, size, PROT_NONE, RESERVED, -1, 0);
    if (start != MAP_FAILED) {
      heddle_port_range = (struct heddle_range){(uintptr_t)start, size};
      return;
    }
  }
}

static void *take_extent(size_t size) {
  uintptr_t start = heddle_port_range.start + GUARD_BYTES;
  struct extent **link = &extents;
  for (; *link && (*link)->start < start + size + GUARD_BYTES;
       link = &(*link)->next)
    start = (*link)->end + GUARD_BYTES;
  if (!is_in_device_range(start + size + GUARD_BYTES))
    return NULL;
  struct extent *extent = malloc(sizeof *extent);
  if (!extent || mprotect((void *)start, size, PROT_READ | PROT_WRITE) != 0) {
    free(extent);
    return NULL;
  }
  *extent = (struct extent){start, start + size, *link};
  *link = extent;
  return (void *)start;
}

void *emulator_map(size_t size) {
  size_t page = sysconf(_SC_PAGESIZE);
  if (size / page >= (size_t)sysconf(_SC_PHYS_PAGES))
    return NULL;
  pthread_mutex_lock(&lock);
  if (!heddle_port_range.size)
    reserve_range();
  void *memory = take_extent((size + page - 1) / page * page);
  pthread_mutex_unlock(&lock);
  return memory;
}

void emulator_unmap(void *memory, size_t size) {
  pthread_mutex_lock(&lock);
  struct extent **link = &extents;
  while ((*link)->start != (uintptr_t)memory)
    link = &(*link)->next;
  if (mmap(memory, size, PROT_NONE, RESERVED | MAP_FIXED, -1, 0) == memory) {
    struct extent *extent = *link;
    *link = extent->next;
    free(extent);
  }
  pthread_mutex_unlock(&lock);
}

void abort_for_memory(void) {
  fputs("heddle: error: the host is out of memory; -fheddle-check needs about "
        "ten bytes for each that a region uses, so try a smaller input\n",
        stderr);
  _exit(EXIT_FAILURE);
}
