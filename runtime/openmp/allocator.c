/* OpenMP's allocators. Every memory space is the device's heap. */
#include "runtime/openmp/fortran.h"
#include "runtime/openmp/openmp.h"
#include "runtime/stop.h"
#include "runtime/team/spin.h"

/* The values of omp.h. */
enum { NULL_ALLOCATOR, DEFAULT_ALLOCATOR, LAST_PREDEFINED_ALLOCATOR = 8 };
enum { LAST_MEMORY_SPACE = 4 };
enum { SYNC_HINT = 1, ALIGNMENT, ACCESS, POOL_SIZE, FALLBACK, FB_DATA, PINNED };
enum { PARTITION = PINNED + 1 };
enum { DEFAULT_FALLBACK = 11, NULL_FALLBACK, ABORT_FALLBACK, OTHER_FALLBACK };
#define DEFAULT_VALUE UINTPTR_MAX

struct trait {
  uint32_t key;
  uintptr_t value;
};

/* Its address is its handle. */
struct allocator {
  size_t alignment;
  size_t pool_size;
  size_t used;
  uintptr_t fallback;
  uintptr_t other; /* the handle to fall back on */
};

/* Comes right before each object. */
struct label {
  _Alignas(16) void *block;
  size_t size;
  uintptr_t handle;
};

static struct allocator *custom(uintptr_t handle) {
  return handle > LAST_PREDEFINED_ALLOCATOR ? (struct allocator *)handle : NULL;
}

/* Returns whether the trait is valid. Some make no difference on one heap. */
static bool apply_trait(struct allocator *allocator, struct trait trait) {
  if (trait.value == DEFAULT_VALUE)
    return trait.key >= SYNC_HINT && trait.key <= PARTITION;
  switch (trait.key) {
  case ALIGNMENT:
    allocator->alignment = trait.value;
    return is_power_of_two(trait.value);
  case POOL_SIZE:
    allocator->pool_size = trait.value;
    return true;
  case FALLBACK:
    allocator->fallback = trait.value;
    return trait.value >= DEFAULT_FALLBACK && trait.value <= OTHER_FALLBACK;
  case FB_DATA:
    allocator->other = trait.value;
    return true;
  default:
    return trait.key >= SYNC_HINT && trait.key <= PARTITION;
  }
}

OUT_OF_LINE uintptr_t omp_init_allocator(uintptr_t space, int32_t count,
                                         const struct trait *traits) {
  struct allocator wanted = {
      .alignment = 1, .pool_size = SIZE_MAX, .fallback = DEFAULT_FALLBACK};
  bool is_valid = space <= LAST_MEMORY_SPACE;
  for (int32_t i = 0; i < count; i++)
    is_valid &= apply_trait(&wanted, traits[i]);
  struct allocator *allocator = is_valid ? malloc(sizeof wanted) : NULL;
  if (allocator)
    *allocator = wanted;
  return (uintptr_t)allocator;
}

void omp_destroy_allocator(uintptr_t handle) { free(custom(handle)); }

void omp_set_default_allocator(uintptr_t handle) {
  heddle_self()->region.icvs.allocator = handle;
}

GETTER(uintptr_t, omp_get_default_allocator) {
  uintptr_t handle = heddle_self()->region.icvs.allocator;
  return handle ? handle : DEFAULT_ALLOCATOR;
}

INLINE uintptr_t or_default(uintptr_t handle) {
  return handle ? handle : omp_get_default_allocator();
}

static bool reserve(struct allocator *pool, size_t size) {
  size_t used = PEEK(&pool->used);
  while (size <= pool->pool_size - used)
    if (__atomic_compare_exchange_n(&pool->used, &used, used + size, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return true;
  return false;
}

static void unreserve(uintptr_t handle, size_t size) {
  if (custom(handle))
    ADD(&custom(handle)->used, -size);
}

static void *try_allocator(size_t alignment, size_t size, uintptr_t handle) {
  size_t front = heddle_round_up(sizeof(struct label), alignment);
  if (size > SIZE_MAX - front ||
      (custom(handle) && !reserve(custom(handle), size)))
    return NULL;
  char *block = aligned_alloc(alignment, front + size);
  if (!block) {
    unreserve(handle, size);
    return NULL;
  }
  ((struct label *)(block + front))[-1] = (struct label){block, size, handle};
  return block + front;
}

static OUT_OF_LINE void *allocate(size_t alignment, size_t size,
                                  uintptr_t handle) {
  if (!size || !is_power_of_two(alignment))
    return NULL;
  for (;;) {
    const struct allocator *allocator = custom(handle);
    if (allocator && allocator->alignment > alignment)
      alignment = allocator->alignment;
    void *memory = try_allocator(alignment, size, handle);
    if (memory || !allocator || allocator->fallback == NULL_FALLBACK)
      return memory;
    if (allocator->fallback == ABORT_FALLBACK)
      heddle_fail("an allocator with the abort_fb trait is out of memory");
    handle = allocator->fallback == OTHER_FALLBACK ? allocator->other
                                                   : DEFAULT_ALLOCATOR;
  }
}

static const struct label *label_of(const void *memory) {
  return (const struct label *)memory - 1;
}

OUT_OF_LINE void omp_free(void *memory, UNUSED uintptr_t handle) {
  if (!memory)
    return;
  unreserve(label_of(memory)->handle, label_of(memory)->size);
  free(label_of(memory)->block);
}

void *omp_aligned_alloc(size_t alignment, size_t size, uintptr_t handle) {
  return allocate(alignment, size, or_default(handle));
}

void *omp_alloc(size_t size, uintptr_t handle) {
  return omp_aligned_alloc(1, size, handle);
}

/* A size that overflows fails as the allocator's fallback says. */
void *omp_aligned_calloc(size_t alignment, size_t count, size_t size,
                         uintptr_t handle) {
  if (__builtin_mul_overflow(count, size, &size))
    size = SIZE_MAX;
  void *memory = omp_aligned_alloc(alignment, size, handle);
  return memory ? memset(memory, 0, size) : NULL;
}

void *omp_calloc(size_t count, size_t size, uintptr_t handle) {
  return omp_aligned_calloc(1, count, size, handle);
}

/* The old object does not count against the pool of the new one. */
static OUT_OF_LINE void *reallocate(void *memory, size_t size,
                                    uintptr_t handle) {
  struct label old = *label_of(memory);
  unreserve(old.handle, old.size);
  void *moved = allocate(1, size, handle ? handle : old.handle);
  if (size && !moved) {
    unreserve(old.handle, -old.size);
    return NULL;
  }
  memcpy(moved, memory, smaller(size, old.size));
  free(old.block);
  return moved;
}

void *omp_realloc(void *memory, size_t size, uintptr_t handle,
                  UNUSED uintptr_t old_handle) {
  return memory ? reallocate(memory, size, handle) : omp_alloc(size, handle);
}

/* For the allocate clause. */
void *GOMP_alloc(size_t alignment, size_t size, uintptr_t handle) {
  void *memory = omp_aligned_alloc(alignment, size, handle);
  if (!memory && size)
    heddle_fail("there is no memory for a variable in an allocate clause");
  return memory;
}

void GOMP_free(void *memory, uintptr_t handle) { omp_free(memory, handle); }

uintptr_t omp_init_allocator_(const uintptr_t *space, const int32_t *count,
                              const struct trait *traits) {
  return omp_init_allocator(*space, *count, traits);
}

uintptr_t omp_init_allocator_8_(const uintptr_t *space, const int64_t *count,
                                const struct trait *traits) {
  return omp_init_allocator(*space, clamp_to_int(*count), traits);
}

void omp_destroy_allocator_(const uintptr_t *handle) {
  omp_destroy_allocator(*handle);
}

void omp_set_default_allocator_(const uintptr_t *handle) {
  omp_set_default_allocator(*handle);
}
