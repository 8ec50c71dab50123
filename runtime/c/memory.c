/* The mem* functions. A GPU faults on a misaligned word, so they move words
   only where both addresses allow it. */
#include "runtime/c/libc.h"

typedef uint32_t quad __attribute__((vector_size(16)));

/* KNOWN is the alignment that the compiler can prove. Where that is of any
   use, trying for more would only cost registers. */
static bool allows(size_t width, uintptr_t addresses, size_t known) {
  if (known >= sizeof(uint32_t))
    return width <= known;
  return width < sizeof(quad) && addresses % width == 0;
}

/* Each takes over at the offset where a wider one left off. */
#define DEFINE_MOVES(T)                                                        \
  static size_t forward_##T(char *to, const char *from, size_t done,           \
                            size_t size, size_t known) {                       \
    if (!allows(sizeof(T), (uintptr_t)to | (uintptr_t)from, known))            \
      return done;                                                             \
    size_t end = size & -sizeof(T);                                            \
    for (; done != end; done += sizeof(T))                                     \
      *(T *)(to + done) = *(const T *)(from + done);                           \
    return end;                                                                \
  }                                                                            \
  static size_t fill_##T(char *to, T pattern, size_t done, size_t size,        \
                         size_t known) {                                       \
    if (!allows(sizeof(T), (uintptr_t)to, known))                              \
      return done;                                                             \
    size_t end = size & -sizeof(T);                                            \
    for (; done != end; done += sizeof(T))                                     \
      *(T *)(to + done) = pattern;                                             \
    return end;                                                                \
  }

#define DEFINE_BACKWARD(T)                                                     \
  static size_t backward_##T(char *to, const char *from, size_t left) {        \
    if (((uintptr_t)(to + left) | (uintptr_t)(from + left)) % sizeof(T) == 0)  \
      for (; left >= sizeof(T); left -= sizeof(T))                             \
        *(T *)(to + left - sizeof(T)) = *(const T *)(from + left - sizeof(T)); \
    return left;                                                               \
  }

DEFINE_MOVES(quad)
DEFINE_MOVES(uint64_t)
DEFINE_MOVES(uint32_t)
DEFINE_MOVES(uint8_t)
DEFINE_BACKWARD(uint64_t)
DEFINE_BACKWARD(uint32_t)
DEFINE_BACKWARD(uint8_t)

/* The link step puts these three in the place of LLVM's long copies. */
void heddle_memcpy(char *to, const char *from, size_t size, size_t known) {
  size_t done = forward_quad(to, from, 0, size, known);
  done = forward_uint64_t(to, from, done, size, known);
  done = forward_uint32_t(to, from, done, size, known);
  forward_uint8_t(to, from, done, size, known);
}

void heddle_memmove(char *to, const char *from, size_t size, size_t known) {
  if ((uintptr_t)to - (uintptr_t)from >= size) {
    heddle_memcpy(to, from, size, known);
    return;
  }
  size_t left = backward_uint64_t(to, from, size);
  left = backward_uint32_t(to, from, left);
  backward_uint8_t(to, from, left);
}

void heddle_memset(char *to, uint8_t byte, size_t size, size_t known) {
  uint64_t pattern = byte * (UINT64_MAX / UINT8_MAX);
  uint32_t word = (uint32_t)pattern;
  size_t done = fill_quad(to, (quad){word, word, word, word}, 0, size, known);
  done = fill_uint64_t(to, pattern, done, size, known);
  done = fill_uint32_t(to, word, done, size, known);
  fill_uint8_t(to, byte, done, size, known);
}

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
  heddle_memcpy(to, from, size, 1);
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  heddle_memmove(to, from, size, 1);
  return to;
}

void *memset(void *to, int byte, size_t size) {
  heddle_memset(to, (uint8_t)byte, size, 1);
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
