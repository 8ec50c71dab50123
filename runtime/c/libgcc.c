/* libgcc's helpers for what a GPU has no instruction for. */
#include "runtime/c/libc.h"

enum { HALF_BITS = 64 };

static double power_of_two(int exponent) {
  return __builtin_bit_cast(double, (uint64_t)(1023 + exponent) << 52);
}

/* The top 64 bits of VALUE, odd if any below them is set, so that they round
   as it does. */
static uint64_t leading_bits(uint128 value, int *dropped) {
  uint64_t high = (uint64_t)(value >> HALF_BITS);
  *dropped = high ? HALF_BITS - __builtin_clzl(high) : 0;
  uint64_t top = (uint64_t)(value >> *dropped);
  return top | ((uint128)top << *dropped != value);
}

/* Powers multiply in the host's order, and so give its results. */
#define DEFINE_HELPERS(T, mode)                                                \
  T __floatunti##mode(uint128 value) {                                         \
    int dropped;                                                               \
    T top = (T)leading_bits(value, &dropped);                                  \
    return top * (T)power_of_two(dropped);                                     \
  }                                                                            \
  T __floatti##mode(int128 value) {                                            \
    T magnitude =                                                              \
        __floatunti##mode(value < 0 ? -(uint128)value : (uint128)value);       \
    return value < 0 ? -magnitude : magnitude;                                 \
  }                                                                            \
  uint128 __fixuns##mode##ti(T value) {                                        \
    uint64_t high = (uint64_t)(value * (T)0x1p-64);                            \
    return (uint128)high << HALF_BITS |                                        \
           (uint64_t)(value - (T)high * (T)0x1p64);                            \
  }                                                                            \
  int128 __fix##mode##ti(T value) {                                            \
    uint128 magnitude = __fixuns##mode##ti(value < 0 ? -value : value);        \
    return (int128)(value < 0 ? -magnitude : magnitude);                       \
  }                                                                            \
  T __powi##mode##2(T base, int exponent) {                                    \
    unsigned bits = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent;   \
    T power = bits % 2 ? base : 1;                                             \
    for (bits /= 2; bits; bits /= 2) {                                         \
      base *= base;                                                            \
      power = bits % 2 ? power * base : power;                                 \
    }                                                                          \
    return exponent < 0 ? 1 / power : power;                                   \
  }

DEFINE_HELPERS(double, df)
DEFINE_HELPERS(float, sf)

/* Any integer within a half's range is exact as a float. */
_Float16 __floattihf(int128 value) { return (_Float16)__floattisf(value); }
_Float16 __floatuntihf(uint128 value) { return (_Float16)__floatuntisf(value); }
int128 __fixhfti(_Float16 value) { return (int32_t)value; }
uint128 __fixunshfti(_Float16 value) { return (uint32_t)value; }
