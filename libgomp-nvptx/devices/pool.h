/* A cache of device memory, since the driver takes longer to allocate than to
   launch. Any thread may call it. */
#ifndef HEDDLE_POOL_H
#define HEDDLE_POOL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

enum { POOL_ALIGNMENT = 256, POOL_SLAB_BYTES = 2 << 20, POOL_CLASSES = 48 };

struct pool_source {
  void *owner;
  /* Returns memory aligned to POOL_ALIGNMENT, or null. */
  void *(*allocate)(void *owner, size_t size);
  void (*release)(void *owner, void *memory, size_t size);
  size_t most_idle_bytes; /* in slabs that are wholly unused */
};

struct pool {
  struct pool_source source;
  pthread_mutex_t lock;
  void *slabs; /* a search tree of them all, by address */
  /* Lists of slabs with room, by size class. The last is for large sizes. */
  struct slab *open[POOL_CLASSES + 1];
  size_t idle_bytes, used_bytes;
};

void pool_start(struct pool *pool, struct pool_source source);
/* Returns null only if the source fails with nothing idle left in the pool. */
void *pool_allocate(struct pool *pool, size_t size);
/* Returns false if MEMORY is not a live allocation. */
bool pool_release(struct pool *pool, void *memory);
/* The room in the allocation at MEMORY, or 0. */
size_t pool_size_of(struct pool *pool, const void *memory);
/* Whether a range lies within one slab. */
bool pool_holds(struct pool *pool, const void *start, size_t size);
/* The room in all live allocations. */
size_t pool_bytes(struct pool *pool);
/* Gives the idle slabs back to the source. */
void pool_trim(struct pool *pool);

#endif
