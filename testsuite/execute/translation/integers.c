/* Integer operators, conversions and builtins, at every width. */
#include "parts/same.h"

#include <limits.h>
#include <stdbool.h>

#define OPERATORS(type, first, second)                                         \
  do {                                                                         \
    type a = (type)((first) * one), b = (type)((second) * one);                \
    RECORD((type)(a + b));                                                     \
    RECORD((type)(a - b));                                                     \
    RECORD((type)(a * b));                                                     \
    RECORD(a / b);                                                             \
    RECORD(a % b);                                                             \
    RECORD(a & b);                                                             \
    RECORD(a | b);                                                             \
    RECORD(a ^ b);                                                             \
    RECORD((type)~a);                                                          \
    RECORD((type) - a);                                                        \
    RECORD(a >> (one + 2));                                                    \
    RECORD((type)(b << (one + 2)));                                            \
    RECORD(a < b);                                                             \
    RECORD(a >= b);                                                            \
    RECORD(a == b);                                                            \
    RECORD(a < b ? a : b);                                                     \
    RECORD(a > b ? a : b);                                                     \
    RECORD_REAL(a);                                                            \
    RECORD_REAL((float)a);                                                     \
    RECORD((type)(7.9 * one));                                                 \
  } while (0)

static void operators(struct records *out, int one) {
  OPERATORS(signed char, -100, 7);
  OPERATORS(unsigned char, 200, 7);
  OPERATORS(short, -30000, 11);
  OPERATORS(unsigned short, 60000, 11);
  OPERATORS(int, -1234567, 13);
  OPERATORS(unsigned, 4000000000U, 13);
  OPERATORS(long, -123456789012345L, 17);
  OPERATORS(unsigned long, 18000000000000000000UL, 17);
  OPERATORS(__int128, (__int128)LONG_MIN * 1001, 19);
  OPERATORS(unsigned __int128, (unsigned __int128)ULONG_MAX * 1001, 19);
}

enum colour { RED = -1, GREEN = 300 };

static void small_types(struct records *out, int one) {
  int large = 256 * one;
  bool yes = large, no = one - 1;
  enum colour colour = yes ? RED : GREEN;
  RECORD(yes + yes);
  RECORD(!no && yes);
  RECORD(yes ^ no);
  RECORD(colour);
  struct {
    unsigned long wide : 40;
    long narrow : 33;
  } odd = {0xffffffffffUL * one, -4000000000L * one};
  RECORD(odd.wide + 1);
  RECORD(odd.wide << 8);
  RECORD(odd.narrow / 3);
}

static void bit_counts(struct records *out, int one) {
  for (unsigned long x = one; x < 1UL << 62; x = x * 37 + 6) {
    unsigned low = (unsigned)x | 0x100;
    RECORD(__builtin_clzl(x));
    RECORD(__builtin_clz(low));
    RECORD(__builtin_ctzl(x << 1));
    RECORD(__builtin_popcountl(x));
    RECORD(__builtin_parity(low));
    RECORD(__builtin_ffs((int)x - 1));
    RECORD(__builtin_clrsbl(-(long)x));
    RECORD(__builtin_bswap16((unsigned short)x));
    RECORD(__builtin_bswap32(low));
    RECORD(__builtin_bswap64(x));
    RECORD(low << 5 | low >> 27);
    RECORD(x >> one | x << (64 - one));
    RECORD(labs(-(long)x));
  }
}

#define OVERFLOWS(type, a, b)                                                  \
  do {                                                                         \
    type result;                                                               \
    RECORD(__builtin_add_overflow(a, b, &result));                             \
    RECORD(result);                                                            \
    RECORD(__builtin_sub_overflow(a, b, &result));                             \
    RECORD(result);                                                            \
    RECORD(__builtin_mul_overflow(a, b, &result));                             \
    RECORD(result);                                                            \
  } while (0)

static void overflow(struct records *out, int one) {
  const long edges[] = {0, one, -one, INT_MAX, INT_MIN, LONG_MAX, LONG_MIN};
  for (int i = 0; i < 7; i++)
    for (int j = 0; j < 7; j++) {
      long a = edges[i], b = edges[j];
      OVERFLOWS(int, (int)a, (int)b);
      OVERFLOWS(long, a, b);
      OVERFLOWS(unsigned long, (unsigned long)a, (unsigned long)b);
      OVERFLOWS(unsigned long, a, (unsigned long)b);
      OVERFLOWS(signed char, (unsigned)a, b);
      OVERFLOWS(__int128, (unsigned long)a, (unsigned __int128)b);
    }
}

int main(void) {
  CHECK_SAME(operators);
  CHECK_SAME(small_types);
  CHECK_SAME(bit_counts);
  CHECK_SAME(overflow);
}
