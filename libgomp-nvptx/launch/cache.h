/* Specialised kernels, and tuning, on disk. Whatever goes wrong there is only a
 * miss. */
#ifndef HEDDLE_CACHE_H
#define HEDDLE_CACHE_H

#include <stddef.h>
#include <stdint.h>

/* From malloc. DATA is null if there is none. */
struct blob {
  char *data;
  size_t size;
};

/* All of an open file, with a NUL after it. */
struct blob read_blob(int file);

/* 128 bits in hexadecimal. It is no defence against forgery. */
struct digest {
  char text[33];
};

struct digest digest_of(const void *bytes, size_t size);

/* Why there is no cache, or null. */
const char *cache_refusal(void);

struct blob read_cache(const char *key);
void write_cache(const char *key, struct blob value);

#endif
