/* The mem* functions. A GPU faults on a misaligned word, so they move words
   only where both addresses allow it. */
#include "runtime/c/libc.h"

#define DEFINE_MOVES(T)                                                        \
  static size_t forward_##T(char *to, const char *from, size_t done,           \
                            size_t size) {                                     \
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(T) == 0)                    \
      for (; size - done >= sizeof(T); done += sizeof(T))                      \
        *(T *)(to + done) = *(const T *)(from + done);                         \
    return done;                                                               \
  }                                                                            \
  static size_t backward_##T(char *to, const char *from, size_t left) {        \
    if (((uintptr_t)(to + left) | (uintptr_t)(from + left)) % sizeof(T) == 0)  \
      for (; left >= sizeof(T); left -= sizeof(T))                             \
        *(T *)(to + left - sizeof(T)) = *(const T *)(from + left - sizeof(T)); \
    return left;                                                               \
  }                                                                            \
  static size_t fill_##T(char *to, uint64_t pattern, size_t done,              \
                         size_t size) {                                        \
    if ((uintptr_t)to % sizeof(T) == 0)                                        \
      for (; size - done >= sizeof(T); done += sizeof(T))                      \
        *(T *)(to + done) = (T)pattern;                                        \
    return done;                                                               \
  }

DEFINE_MOVES(uint64_t)
DEFINE_MOVES(uint32_t)
DEFINE_MOVES(uint8_t)

static void copy_forward(char *to, const char *from, size_t size) {
  size_t done = forward_uint64_t(to, from, 0, size);
  done = forward_uint32_t(to, from, done, size);
  forward_uint8_t(to, from, done, size);
}

static void copy_backward(char *to, const char *from, size_t size) {
  size_t left = backward_uint64_t(to, from, size);
  left = backward_uint32_t(to, from, left);
  backward_uint8_t(to, from, left);
}

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
  copy_forward(to, from, size);
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  if ((uintptr_t)to - (uintptr_t)from >= size)
    copy_forward(to, from, size);
  else
    copy_backward(to, from, size);
  return to;
}

void *memset(void *to, int byte, size_t size) {
  uint64_t pattern = (uint8_t)byte * (UINT64_MAX / UINT8_MAX);
  size_t done = fill_uint64_t(to, pattern, 0, size);
  done = fill_uint32_t(to, pattern, done, size);
  fill_uint8_t(to, pattern, done, size);
  return to;
}

int memcmp(const void *left, const void *right, size_t size) {
  const uint8_t *a = left, *b = right;
  size_t i = 0;
  if (((uintptr_t)a | (uintptr_t)b) % sizeof(uint64_t) == 0)
    while (size - i >= sizeof(uint64_t) &&
           *(const uint64_t *)(a + i) == *(const uint64_t *)(b + i))
      i += sizeof(uint64_t);
  for (; i < size; i++)
    if (a[i] != b[i])
      return a[i] - b[i];
  return 0;
}

void *memchr(const void *memory, int byte, size_t size) {
  const uint8_t *bytes = memory;
  for (size_t i = 0; i < size; i++)
    if (bytes[i] == (uint8_t)byte)
      return (void *)(bytes + i);
  return NULL;
}

void *memrchr(const void *memory, int byte, size_t size) {
  const uint8_t *bytes = memory;
  while (size--)
    if (bytes[size] == (uint8_t)byte)
      return (void *)(bytes + size);
  return NULL;
}

void *mempcpy(void *restrict to, const void *restrict from, size_t size) {
  return (char *)memcpy(to, from, size) + size;
}

void *memccpy(void *restrict to, const void *restrict from, int byte,
              size_t size) {
  const char *last = memchr(from, byte, size);
  if (last)
    return mempcpy(to, from, last - (const char *)from + 1);
  memcpy(to, from, size);
  return NULL;
}

int bcmp(const void *left, const void *right, size_t size) {
  return memcmp(left, right, size);
}
void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }
void bzero(void *to, size_t size) { memset(to, 0, size); }
