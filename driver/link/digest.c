#include "driver/link/digest.h"

#include "support/support.h"

#include <string.h>

enum { BLOCK_BYTES = 128, ROUNDS = 12, DIGEST_BYTES = DIGEST_LENGTH / 2 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "words are read from bytes as they lie");

static const uint64_t initial[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b,
                                    0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
                                    0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                    0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

/* The order in which each round takes the block's words, a digit for each. */
static const uint64_t schedules[] = {0x0123456789abcdef, 0xea489fd61c02b753,
                                     0xb8c052fdae367194, 0x7931dcbe265a40f8,
                                     0x905724afe1bc683d, 0x2c6a0b834d75fe19,
                                     0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                                     0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

static inline uint64_t rotate(uint64_t word, int bits) {
  return word >> bits | word << (64 - bits);
}

static void compress(uint64_t *state, const char *block, uint64_t bytes_so_far,
                     bool is_last) {
  uint64_t words[16], v[16];
  memcpy(words, block, sizeof words);
  memcpy(v, state, sizeof initial);
  memcpy(v + 8, initial, sizeof initial);
  v[12] ^= bytes_so_far;
  v[14] ^= is_last ? UINT64_MAX : 0;
  for (size_t round = 0; round < ROUNDS; round++) {
    uint64_t schedule = schedules[round % LENGTH(schedules)];
    /* V is a square. Its four columns are mixed, and then its diagonals. */
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++, schedule <<= 8) {
      int slant = i / 4;
      uint64_t *a = &v[i % 4], *b = &v[4 + (i + slant) % 4],
               *c = &v[8 + (i + 2 * slant) % 4],
               *d = &v[12 + (i + 3 * slant) % 4];
      *d = rotate(*d ^ (*a += *b + words[schedule >> 60]), 32);
      *b = rotate(*b ^ (*c += *d), 24);
      *d = rotate(*d ^ (*a += *b + words[schedule >> 56 & 0xf]), 16);
      *b = rotate(*b ^ (*c += *d), 63);
    }
  }
  for (int i = 0; i < 8; i++)
    state[i] ^= v[i] ^ v[i + 8];
}

char *digest_of(struct bytes bytes) {
  uint64_t state[8];
  memcpy(state, initial, sizeof state);
  state[0] ^= 0x01010000 | DIGEST_BYTES; /* sequential, and with no key */
  size_t done = 0;
  for (; bytes.size - done > BLOCK_BYTES; done += BLOCK_BYTES)
    compress(state, bytes.data + done, done + BLOCK_BYTES, false);
  char last[BLOCK_BYTES] = {0};
  if (bytes.size)
    memcpy(last, bytes.data + done, bytes.size - done);
  compress(state, last, bytes.size, true);
  char *digits = allocate(DIGEST_LENGTH + 1, 1);
  for (size_t i = 0; i < DIGEST_BYTES; i++)
    snprintf(digits + 2 * i, 3, "%02x", ((const unsigned char *)state)[i]);
  return digits;
}
