/* libatomic: operations on objects that no instruction covers, under locks.
   Every one of them is sequentially consistent, whatever order is asked for. */
#include "port.h"
#include "runtime/c/libc.h"

enum { LOCK_COUNT = 1021 }; /* a prime, so that any stride spreads out */

static uint32_t locks[LOCK_COUNT];

static uint32_t *lock(const void *object) {
  uint32_t *word = &locks[(uint32_t)(uintptr_t)object % LOCK_COUNT];
  while (__atomic_exchange_n(word, 1, __ATOMIC_RELAXED))
    heddle_port_pause();
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  return word;
}

static void unlock(uint32_t *word) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  __atomic_store_n(word, 0, __ATOMIC_RELAXED);
}

/* Clang keeps these names for its builtins. */
void load(size_t size, const void *object, void *result,
          int order) __asm__("__atomic_load");
void store(size_t size, void *object, const void *value,
           int order) __asm__("__atomic_store");
void exchange(size_t size, void *object, const void *value, void *result,
              int order) __asm__("__atomic_exchange");
uint8_t compare_exchange(size_t size, void *object, void *expected,
                         const void *value, int success,
                         int failure) __asm__("__atomic_compare_exchange");
uint8_t is_lock_free(size_t size,
                     const void *object) __asm__("__atomic_is_lock_free");

void load(size_t size, const void *object, void *result, int order UNUSED) {
  uint32_t *held = lock(object);
  memcpy(result, object, size);
  unlock(held);
}

void store(size_t size, void *object, const void *value, int order UNUSED) {
  uint32_t *held = lock(object);
  memcpy(object, value, size);
  unlock(held);
}

/* VALUE and RESULT may be the same object. */
void exchange(size_t size, void *object, const void *value, void *result,
              int order UNUSED) {
  uint32_t *held = lock(object);
  for (size_t i = 0; i < size; i++) {
    char old = ((char *)object)[i];
    ((char *)object)[i] = ((const char *)value)[i];
    ((char *)result)[i] = old;
  }
  unlock(held);
}

uint8_t compare_exchange(size_t size, void *object, void *expected,
                         const void *value, int success UNUSED,
                         int failure UNUSED) {
  uint32_t *held = lock(object);
  bool is_equal = memcmp(object, expected, size) == 0;
  memcpy(is_equal ? object : expected, is_equal ? value : object, size);
  unlock(held);
  return is_equal;
}

uint8_t is_lock_free(size_t size, const void *object) {
  return is_power_of_two(size) && size <= sizeof(uint64_t) &&
         (uintptr_t)object % size == 0;
}

/* Fortran and C ask only 8-byte alignment of a complex number. */
typedef uint128 pair __attribute__((aligned(8)));

uint128 __atomic_load_16(const pair *object, int order UNUSED) {
  uint32_t *held = lock(object);
  uint128 value = *object;
  unlock(held);
  return value;
}

#define DEFINE_UPDATE(name, update, result)                                    \
  uint128 name(pair *object, uint128 value, int order UNUSED) {                \
    uint32_t *held = lock(object);                                             \
    uint128 old = *object;                                                     \
    *object = (update);                                                        \
    unlock(held);                                                              \
    return (result);                                                           \
  }

#define DEFINE_OPERATION(name, update)                                         \
  DEFINE_UPDATE(__atomic_fetch_##name##_16, update, old)                       \
  DEFINE_UPDATE(__atomic_##name##_fetch_16, update, update)

DEFINE_UPDATE(__atomic_exchange_16, value, old)
DEFINE_OPERATION(add, (old + value))
DEFINE_OPERATION(sub, (old - value))
DEFINE_OPERATION(and, (old & value))
DEFINE_OPERATION(or, (old | value))
DEFINE_OPERATION(xor, (old ^ value))
DEFINE_OPERATION(nand, ~(old &value))

void __atomic_store_16(pair *object, uint128 value, int order) {
  __atomic_exchange_16(object, value, order);
}

/* Compiled code passes the builtin's arguments, not libatomic's. */
uint8_t __atomic_compare_exchange_16(pair *object, pair *expected,
                                     uint128 value, uint8_t is_weak UNUSED,
                                     int success UNUSED, int failure UNUSED) {
  uint32_t *held = lock(object);
  uint128 old = *object;
  bool is_equal = old == *expected;
  if (is_equal)
    *object = value;
  unlock(held);
  if (!is_equal)
    *expected = old;
  return is_equal;
}

/* A device has no floating-point exception flags. */
void __atomic_feraiseexcept(int exceptions UNUSED) {}
