/* Square roots and quotients in loops are correctly rounded. A GPU tries every
   float, against the result in double precision, which rounds to the same.
   Doubles are compared with operations that stand alone. */
// FLAGS: -fheddle-width=1
// ARGS[emulator]: sample
#include "check.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static float real(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static uint64_t bits_of(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return value == value ? bits : 1;
}

static uint32_t mix(uint32_t bits) {
  bits = (bits ^ bits >> 15) * 2654435761U;
  return bits ^ bits >> 13;
}

/* Near 1, and with a mantissa that is often nearly all ones. */
static float partner(uint32_t bits) {
  uint32_t mixed = mix(bits);
  return real((mixed & 0x87ffffff) | 0x38000000 | (bits & 4 ? 0x7ffff0 : 0));
}

/* With any exponent, and a mantissa that often ends in a run of 0s or 1s. */
static double wide(uint32_t bits) {
  uint64_t all = (uint64_t)bits << 32 | mix(bits);
  if (bits & 1)
    all = bits & 2 ? all | UINT64_C(0xffffffffffff0)
                   : all & ~UINT64_C(0xffffffffffff0);
  double value;
  memcpy(&value, &all, sizeof value);
  return value;
}

__attribute__((noinline)) static double lone_root(double x) { return sqrt(x); }

__attribute__((noinline)) static double lone_quotient(double x, double y) {
  return x / y;
}

/* ONE is 1, which keeps LLVM from narrowing the operations again. */
#define WIDE_ROOT(x) ((float)sqrt((x) * one))
#define WIDE_QUOTIENT(x, y) ((float)((x) * one / (y)))

#define PRAGMA(words) _Pragma(#words)
#define DIGEST(digest, value)                                                  \
  PRAGMA(GCC unroll 4)                                                         \
  for (uint32_t j = 0; j < run; j++) {                                         \
    uint32_t bits = (i * run + j) * step;                                      \
    float x = real(bits), y = partner(bits);                                   \
    double u = wide(bits), v = wide(mix(bits + 1));                            \
    (void)x, (void)y, (void)u, (void)v;                                        \
    (digest) = (digest) * 3 + bits_of(value);                                  \
  }

#define CHECK_ALL(quick, exact)                                                \
  do {                                                                         \
    long wrong = 0;                                                            \
    PRAGMA(omp target teams distribute parallel for reduction(+ : wrong))      \
    for (uint32_t i = 0; i < threads; i++) {                                   \
      uint64_t got = 0, want = 0;                                              \
      DIGEST(got, quick)                                                       \
      DIGEST(want, exact)                                                      \
      wrong += got != want;                                                    \
    }                                                                          \
    CHECK_EQ(wrong, 0);                                                        \
  } while (0)

/* Some of a batch's phases have no iteration, and must add nothing. */
static void check_batches(int length) {
  float sums[3];
#pragma omp target teams distribute map(from : sums)
  for (int i = 0; i < 3; i++) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < length; j++)
      sum += sqrtf((float)((i + j) * (i + j)));
    sums[i] = sum;
  }
  for (int i = 0; i < 3; i++)
    CHECK_EQ(sums[i], i * length + length * (length - 1) / 2);
}

int main(int argc, char **argv) {
  (void)argv;
  double one = argc > 0;
  uint32_t step = argc > 1 ? 1048573 : 1;
  uint32_t run = 16 * (uint32_t)one, threads = argc > 1 ? 256 : 1 << 28;
  for (int length = 0; length < 10; length++)
    check_batches(length);
  CHECK_ALL(sqrtf(x), WIDE_ROOT(x));
  CHECK_ALL(1 / x, WIDE_QUOTIENT(1, x));
  CHECK_ALL(1 / sqrtf(x), WIDE_QUOTIENT(1, WIDE_ROOT(x)));
  CHECK_ALL(x / y, WIDE_QUOTIENT(x, y));
  CHECK_ALL(y / x, WIDE_QUOTIENT(y, x));
  CHECK_ALL(sqrt(u), lone_root(u));
  CHECK_ALL(1 / u, lone_quotient(one, u));
  CHECK_ALL(v / sqrt(u), lone_quotient(v, lone_root(u)));
  CHECK_ALL(u / v, lone_quotient(u, v));
}
