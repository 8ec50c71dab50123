/* The parts of the C library that the runtime itself calls. */
#ifndef HEDDLE_RUNTIME_LIBC_H
#define HEDDLE_RUNTIME_LIBC_H

#include "arithmetic.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For code that is too large or too rare to copy into each caller. */
#define OUT_OF_LINE __attribute__((noinline))
/* For a parameter that only the ABI needs. */
#define UNUSED __attribute__((unused))

typedef __int128 int128;
typedef unsigned __int128 uint128;

void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *mempcpy(void *restrict to, const void *restrict from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *left, const void *right, size_t size);
void *memchr(const void *memory, int byte, size_t size);

int strcmp(const char *left, const char *right);
char *strchr(const char *string, int character);
char *strdup(const char *string);
size_t strlen(const char *string);
size_t strnlen(const char *string, size_t limit);

int isspace(int character);
int tolower(int character);

void *malloc(size_t size);
void *realloc(void *memory, size_t size);
void *aligned_alloc(size_t alignment, size_t size);
void free(void *memory);

_Noreturn void __assert_fail(const char *condition, const char *file,
                             unsigned line, const char *function);

/* For the checked functions that _FORTIFY_SOURCE calls. */
_Noreturn void __chk_fail(void);

static inline void check_room(size_t size, size_t room) {
  if (size > room)
    __chk_fail();
}

#endif
