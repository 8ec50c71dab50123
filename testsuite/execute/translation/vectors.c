/* GCC's generic vectors. */
// FLAGS: -ffp-contract=off
#include "parts/same.h"

typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(16)));

#define RECORD_LANES(expression)                                               \
  do {                                                                         \
    __auto_type lanes = (expression);                                          \
    for (unsigned i = 0; i < sizeof lanes / sizeof lanes[0]; i++)              \
      RECORD_REAL(lanes[i]);                                                   \
  } while (0)

static floats scaled(floats x, float factor) { return x * factor; }

static void vectors(struct records *out, int one) {
  ints a = {one, -2, 30, -400}, b = {7, 6 * one, 5, 4};
  RECORD_LANES(a + b);
  RECORD_LANES(a * b - 1);
  RECORD_LANES(a / b);
  RECORD_LANES(a % b);
  RECORD_LANES(~a & b);
  RECORD_LANES(-a);
  RECORD_LANES(a >> one);
  RECORD_LANES(b << b);
  RECORD_LANES(a < b);
  RECORD_LANES((bytes)a);
  RECORD_LANES((bytes)a > (bytes)b);
#ifndef __clang__ /* the linter lacks this builtin */
  RECORD_LANES(__builtin_shuffle(a, b, b + one));
  RECORD_LANES(__builtin_shuffle(a, (ints){3, 2, 1, 0}));
#endif
  RECORD_LANES(__builtin_shufflevector(a, b, 1, 6));
  floats x = __builtin_convertvector(a, floats);
  x[one + 1] = 0.25F;
  x[0] += 2;
  RECORD_LANES(scaled(x, 1.5F) / (x + 9));
  RECORD_LANES(x >= 1);
  RECORD_LANES(__builtin_convertvector(x, ints));
  RECORD((unsigned __int128)a >> 48);
}

int main(void) { CHECK_SAME(vectors); }
