/* GCC 16's allocator ompx_gnu_managed_mem_alloc, whose memory the host and the
   default device both use at one address. libgomp would ask a plugin for it.
   Every other allocator is libgomp's. */
#include "libgomp-nvptx/entries/entries.h"

#include <search.h>
#include <stdlib.h>
#include <sys/param.h>

enum { NULL_ALLOCATOR = 0, MANAGED_ALLOCATOR = 201, LEAST_ALIGNMENT = 256 };

struct block {
  char *start; /* first, for the search */
  size_t size;
  struct device *device;
  void *memory;
  size_t memory_bytes;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks; /* a search tree */
static _Atomic bool has_blocks;

static int compare_blocks(const void *a, const void *b) {
  uintptr_t left = *(const uintptr_t *)a, right = *(const uintptr_t *)b;
  return (left > right) - (left < right);
}

/* Null if libgomp is to serve the allocator. */
static struct device *device_of(uintptr_t allocator) {
  if (allocator == NULL_ALLOCATOR)
    allocator = omp_get_default_allocator();
  struct device *device = allocator == MANAGED_ALLOCATOR
                              ? device_for(GOMP_DEFAULT_DEVICE, false)
                              : NULL;
  return device && use_device(device) ? device : NULL;
}

static void *allocate_block(struct device *device, size_t alignment,
                            size_t size) {
  struct block block = {.size = size, .device = device};
  if (!size || __builtin_add_overflow(size, alignment, &block.memory_bytes) ||
      !(block.memory =
            device->backend->allocate_managed(device, block.memory_bytes)))
    return NULL;
  block.start =
      (char *)block.memory + (-(uintptr_t)block.memory & (alignment - 1));
  pthread_mutex_lock(&lock);
  has_blocks = true;
  void *node =
      tsearch(duplicate(&block, sizeof block), &blocks, compare_blocks);
  pthread_mutex_unlock(&lock);
  if (!node)
    fail("the host has no memory left");
  return block.start;
}

static struct block *find_block(const void *start) {
  if (!has_blocks)
    return NULL;
  pthread_mutex_lock(&lock);
  struct block **node = tfind(&start, &blocks, compare_blocks);
  struct block *block = node ? *node : NULL;
  pthread_mutex_unlock(&lock);
  return block;
}

ENTRY(void *, omp_aligned_alloc, size_t alignment, size_t size,
      uintptr_t allocator) {
  struct device *device = device_of(allocator);
  return device ? allocate_block(device, MAX(alignment, LEAST_ALIGNMENT), size)
                : libgomp()->omp_aligned_alloc(alignment, size, allocator);
}

ENTRY(void *, omp_alloc, size_t size, uintptr_t allocator) {
  return __wrap_omp_aligned_alloc(1, size, allocator);
}

ENTRY(void *, omp_aligned_calloc, size_t alignment, size_t count, size_t size,
      uintptr_t allocator) {
  if (!device_of(allocator))
    return libgomp()->omp_aligned_calloc(alignment, count, size, allocator);
  void *start = __builtin_mul_overflow(count, size, &size)
                    ? NULL
                    : __wrap_omp_aligned_alloc(alignment, size, allocator);
  return start ? memset(start, 0, size) : NULL;
}

ENTRY(void *, omp_calloc, size_t count, size_t size, uintptr_t allocator) {
  return __wrap_omp_aligned_calloc(1, count, size, allocator);
}

ENTRY(void, omp_free, void *start, uintptr_t allocator) {
  struct block *block = find_block(start);
  if (!block) {
    libgomp()->omp_free(start, allocator);
    return;
  }
  pthread_mutex_lock(&lock);
  tdelete(block, &blocks, compare_blocks);
  pthread_mutex_unlock(&lock);
  if (use_device(block->device))
    block->device->backend->release(block->device, block->memory,
                                    block->memory_bytes);
  free(block);
}

ENTRY(void *, omp_realloc, void *start, size_t size, uintptr_t allocator,
      uintptr_t former_allocator) {
  const struct block *block = find_block(start);
  if (block && allocator == NULL_ALLOCATOR)
    allocator = MANAGED_ALLOCATOR;
  if (!block && (allocator != MANAGED_ALLOCATOR || !device_of(allocator)))
    return libgomp()->omp_realloc(start, size, allocator, former_allocator);
  void *moved = __wrap_omp_alloc(size, allocator);
  if (!moved && size)
    return NULL;
  /* Only libgomp knows the size of one of its own. */
  if (start && !block)
    start =
        libgomp()->omp_realloc(start, size, NULL_ALLOCATOR, former_allocator);
  if (start && moved)
    memcpy(moved, start, block ? MIN(size, block->size) : size);
  __wrap_omp_free(start, NULL_ALLOCATOR);
  return moved;
}

/* For the allocate clause and directive. */

ENTRY(void *, GOMP_alloc, size_t alignment, size_t size, uintptr_t allocator) {
  void *start = __wrap_omp_aligned_alloc(alignment, size, allocator);
  if (!start && size)
    fail("an allocator has no room for %zu bytes", size);
  return start;
}

ENTRY(void, GOMP_free, void *start, uintptr_t allocator) {
  __wrap_omp_free(start, allocator);
}
