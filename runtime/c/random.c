/* The generators whose state the caller keeps. They give the host's numbers. */
#include "runtime/c/libc.h"

/* Takes 11, 10 and 10 bits from three steps of the C standard's example. */
int rand_r(unsigned *seed) {
  unsigned result = 0;
  for (int round = 0; round < 3; round++) {
    *seed = *seed * 1103515245 + 12345;
    result = result << 10 ^ (*seed >> 16 & (round ? 1023 : 2047));
  }
  return (int)result;
}

/* POSIX's 48-bit generator. */
static uint64_t advance(uint16_t state[3]) {
  uint64_t bits =
      (uint64_t)state[2] << 32 | (uint64_t)state[1] << 16 | state[0];
  bits = (bits * 0x5deece66d + 0xb) & 0xffffffffffff;
  for (int part = 0; part < 3; part++)
    state[part] = (uint16_t)(bits >> 16 * part);
  return bits;
}

double erand48(uint16_t state[3]) { return (double)advance(state) * 0x1p-48; }
long nrand48(uint16_t state[3]) { return (long)(advance(state) >> 17); }
long jrand48(uint16_t state[3]) { return (int32_t)(advance(state) >> 16); }
