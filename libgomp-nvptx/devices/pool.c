/* Small sizes are rounded up to a class, and a slab is cut into equal pieces of
   one class. A large allocation is a slab of one piece. All bookkeeping is on
   the host. */
#include "libgomp-nvptx/devices/pool.h"

#include "libgomp-nvptx/report.h"

#include <search.h>
#include <stdlib.h>

enum { LARGE = POOL_CLASSES, CLASSES_PER_DOUBLING = 4, IN_USE = -1 };

struct slab {
  char *start;
  size_t size, piece_size;
  struct slab *next, **link; /* in its class's list, while it has room */
  int size_class;
  int used;
  int first_free, piece_count; /* equal when it is full */
  int next_free[];             /* for each piece, or IN_USE */
};

/* Rounds *SIZE up, by a quarter at most beyond the alignment. */
static int classify(size_t *size) {
  if (*size > POOL_SLAB_BYTES / 2) {
    *size = (*size + POOL_SLAB_BYTES - 1) & -(size_t)POOL_SLAB_BYTES;
    return LARGE;
  }
  int size_class = 0;
  size_t step = POOL_ALIGNMENT, piece = step;
  for (; piece < *size; size_class++) {
    if (piece == step * 2 * CLASSES_PER_DOUBLING)
      step *= 2;
    piece += step;
  }
  *size = piece;
  return size_class;
}

/* Overlapping slabs are equal, so a one-byte slab finds the one around it. */
static int compare_slabs(const void *left, const void *right) {
  const struct slab *a = left, *b = right;
  if ((uintptr_t)a->start + a->size <= (uintptr_t)b->start)
    return -1;
  return (uintptr_t)b->start + b->size <= (uintptr_t)a->start;
}

static void open_slab(struct pool *pool, struct slab *slab) {
  slab->link = &pool->open[slab->size_class];
  slab->next = *slab->link;
  if (slab->next)
    slab->next->link = &slab->next;
  *slab->link = slab;
}

static void close_slab(struct slab *slab) {
  *slab->link = slab->next;
  if (slab->next)
    slab->next->link = slab->link;
}

static void drop_slab(struct pool *pool, struct slab *slab) {
  close_slab(slab);
  tdelete(slab, &pool->slabs, compare_slabs);
  pool->idle_bytes -= slab->size;
  pool->source.release(pool->source.owner, slab->start, slab->size);
  free(slab);
}

/* Large slabs go first, as the small ones serve every launch. */
static void trim_to(struct pool *pool, size_t idle_bytes) {
  for (int size_class = LARGE; size_class >= 0; size_class--)
    for (struct slab *slab = pool->open[size_class], *next;
         slab && pool->idle_bytes > idle_bytes; slab = next) {
      next = slab->next;
      if (slab->used == 0)
        drop_slab(pool, slab);
    }
}

static struct slab *add_slab(struct pool *pool, int size_class,
                             size_t piece_size) {
  size_t size = size_class == LARGE ? piece_size : POOL_SLAB_BYTES;
  char *start = pool->source.allocate(pool->source.owner, size);
  if (!start && pool->idle_bytes) {
    trim_to(pool, 0);
    start = pool->source.allocate(pool->source.owner, size);
  }
  if (!start)
    return NULL;
  int count = (int)(size / piece_size);
  struct slab *slab = allocate_zeroed(1, sizeof *slab + count * sizeof(int));
  *slab = (struct slab){.start = start,
                        .size = size,
                        .piece_size = piece_size,
                        .size_class = size_class,
                        .piece_count = count};
  for (int piece = 0; piece < count; piece++)
    slab->next_free[piece] = piece + 1;
  if (!tsearch(slab, &pool->slabs, compare_slabs))
    fail("the host is out of memory");
  open_slab(pool, slab);
  pool->idle_bytes += size;
  return slab;
}

/* A large slab may be an eighth too big. */
static struct slab *find_slab(struct pool *pool, int size_class, size_t size) {
  struct slab *slab = pool->open[size_class];
  while (slab &&
         (slab->piece_size < size || slab->piece_size - size > size / 8))
    slab = slab->next;
  return slab ? slab : add_slab(pool, size_class, size);
}

void pool_start(struct pool *pool, struct pool_source source) {
  *pool = (struct pool){.source = source, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void *pool_allocate(struct pool *pool, size_t size) {
  if (size > PTRDIFF_MAX)
    return NULL;
  int size_class = classify(&size);
  void *memory = NULL;
  pthread_mutex_lock(&pool->lock);
  struct slab *slab = find_slab(pool, size_class, size);
  if (slab) {
    int piece = slab->first_free;
    slab->first_free = slab->next_free[piece];
    slab->next_free[piece] = IN_USE;
    if (slab->used++ == 0)
      pool->idle_bytes -= slab->size;
    if (slab->used == slab->piece_count)
      close_slab(slab);
    pool->used_bytes += slab->piece_size;
    memory = slab->start + piece * slab->piece_size;
  }
  pthread_mutex_unlock(&pool->lock);
  return memory;
}

static bool release_piece(struct pool *pool, struct slab *slab, size_t offset) {
  int piece = (int)(offset / slab->piece_size);
  if (offset % slab->piece_size || piece >= slab->piece_count ||
      slab->next_free[piece] != IN_USE)
    return false;
  slab->next_free[piece] = slab->first_free;
  slab->first_free = piece;
  pool->used_bytes -= slab->piece_size;
  if (slab->used-- == slab->piece_count)
    open_slab(pool, slab);
  if (slab->used == 0)
    pool->idle_bytes += slab->size;
  if (pool->idle_bytes > pool->source.most_idle_bytes)
    trim_to(pool, pool->source.most_idle_bytes);
  return true;
}

static struct slab *slab_around(struct pool *pool, const void *address) {
  struct slab key = {.start = (char *)address, .size = 1};
  struct slab **found = tfind(&key, &pool->slabs, compare_slabs);
  return found ? *found : NULL;
}

bool pool_release(struct pool *pool, void *memory) {
  pthread_mutex_lock(&pool->lock);
  struct slab *slab = slab_around(pool, memory);
  bool released =
      slab && release_piece(pool, slab, (char *)memory - slab->start);
  pthread_mutex_unlock(&pool->lock);
  return released;
}

size_t pool_size_of(struct pool *pool, const void *memory) {
  pthread_mutex_lock(&pool->lock);
  const struct slab *slab = slab_around(pool, memory);
  size_t size = slab ? slab->piece_size : 0;
  pthread_mutex_unlock(&pool->lock);
  return size;
}

bool pool_holds(struct pool *pool, const void *start, size_t size) {
  pthread_mutex_lock(&pool->lock);
  const struct slab *slab = slab_around(pool, start);
  bool holds = slab && size <= slab->size - ((char *)start - slab->start);
  pthread_mutex_unlock(&pool->lock);
  return holds;
}

size_t pool_bytes(struct pool *pool) {
  pthread_mutex_lock(&pool->lock);
  size_t bytes = pool->used_bytes;
  pthread_mutex_unlock(&pool->lock);
  return bytes;
}

void pool_trim(struct pool *pool) {
  pthread_mutex_lock(&pool->lock);
  trim_to(pool, 0);
  pthread_mutex_unlock(&pool->lock);
}
