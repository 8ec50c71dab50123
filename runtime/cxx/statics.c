/* The construction and destruction of C++ static variables. */
#include "runtime/c/libc.h"
#include "runtime/team/spin.h"

/* Compiled code reads the first byte, and the rest is ours. */
struct guard {
  uint32_t is_done;
  uint32_t is_busy;
};

void __cxa_guard_abort(struct guard *guard) {
  __atomic_store_n(&guard->is_busy, 0, __ATOMIC_RELEASE);
}

/* Returns whether the caller is to construct the variable. */
int __cxa_guard_acquire(struct guard *guard) {
  for (struct spin spin = {0}; !ACQUIRE(&guard->is_done); spin_once(&spin))
    if (!__atomic_exchange_n(&guard->is_busy, 1, __ATOMIC_ACQUIRE))
      return 1;
  return 0;
}

/* The guard stays busy, so that no other thread can claim it. */
void __cxa_guard_release(struct guard *guard) {
  __atomic_store_n(&guard->is_done, 1, __ATOMIC_RELEASE);
}

void *__dso_handle;

/* std::shared_ptr counts with atomics, since this is false. */
const char __libc_single_threaded = 0;

typedef void destructor(void *object);

struct registered {
  struct registered *earlier;
  destructor *destroy;
  void *object;
};

static struct registered *latest;

int __cxa_atexit(destructor *destroy, void *object, void *library UNUSED) {
  struct registered *entry = malloc(sizeof *entry);
  if (!entry)
    return -1;
  entry->destroy = destroy;
  entry->object = object;
  entry->earlier = __atomic_exchange_n(&latest, entry, __ATOMIC_RELAXED);
  return 0;
}

/* For the region that runs alone at the end. Null when all are destroyed. */
destructor *heddle_next_destructor(void **object) {
  if (!latest)
    return NULL;
  struct registered entry = *latest;
  free(latest);
  latest = entry.earlier;
  *object = entry.object;
  return entry.destroy;
}
