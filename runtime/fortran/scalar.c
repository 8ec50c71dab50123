/* The intrinsics on scalars that gfortran leaves to its library. */
#include "runtime/fortran/array.h"

/* By Smith's method, as gfortran divides. */
#define DEFINE_COMPLEX_INVERSE(T, suffix, unused)                              \
  static T inverse_##suffix(T z) {                                             \
    if (z[0] * z[0] < z[1] * z[1])                                             \
      return (T){z[0] / z[1], -1} / (z[0] * (z[0] / z[1]) + z[1]);             \
    return (T){1, -z[1] / z[0]} / (z[1] * (z[1] / z[0]) + z[0]);               \
  }

FOR_EACH_COMPLEX(DEFINE_COMPLEX_INVERSE, )
static int64_t inverse_i8(int64_t n) { return n == 1 || n == -1 ? n : 0; }
static int32_t inverse_i4(int32_t n) { return (int32_t)inverse_i8(n); }
static float inverse_r4(float x) { return 1 / x; }
static double inverse_r8(double x) { return 1 / x; }

#define DEFINE_POWER(T, suffix, Exponent, name)                                \
  T name(T base, Exponent exponent) {                                          \
    u##Exponent bits =                                                         \
        exponent < 0 ? -(u##Exponent)exponent : (u##Exponent)exponent;         \
    if (exponent < 0)                                                          \
      base = inverse_##suffix(base);                                           \
    T power = bits % 2 ? base : one_##suffix();                                \
    for (bits /= 2; bits; bits /= 2) {                                         \
      base = multiply_##suffix(base, base);                                    \
      power = bits % 2 ? multiply_##suffix(power, base) : power;               \
    }                                                                          \
    return power;                                                              \
  }

#define DEFINE_POWERS(T, suffix, unused)                                       \
  DEFINE_POWER(T, suffix, int32_t, _gfortran_pow_##suffix##_i4)                \
  DEFINE_POWER(T, suffix, int64_t, _gfortran_pow_##suffix##_i8)

DEFINE_POWERS(int32_t, i4, )
DEFINE_POWERS(int64_t, i8, )
FOR_EACH_FLOAT(DEFINE_POWERS, )
FOR_EACH_COMPLEX(DEFINE_POWERS, )

/* Rotates the low SIZE bits. */
int64_t _gfortran_ishftc8(int64_t value, int32_t shift, int32_t size) {
  if (shift < 0)
    shift += size;
  if (shift == 0 || shift == size)
    return value;
  uint64_t mask = UINT64_MAX >> (64 - size);
  uint64_t bits = value & mask;
  return (int64_t)((value & ~mask) |
                   ((bits << shift | bits >> (size - shift)) & mask));
}

int32_t _gfortran_ishftc4(int32_t value, int32_t shift, int32_t size) {
  return (int32_t)_gfortran_ishftc8(value, shift, size);
}

/* exp(x * x) * erfc(x). Where erfc underflows, an asymptotic series is exact to
   rounding. */
double _gfortran_erfc_scaled_r8(double x) {
  enum { SERIES_START = 25, SERIES_TERMS = 8 };
  if (x < SERIES_START) {
    double square = fma(x, x, 0);
    double factor = exp(square);
    return __builtin_isinf(factor)
               ? factor
               : factor * (1 + fma(x, x, -square)) * erfc(x);
  }
  double sum = 1;
  for (int n = SERIES_TERMS; n > 0; n--)
    sum = 1 - sum * (2 * n - 1) / (2 * x * x);
  return sum * 0.56418958354775628695 / x;
}

float _gfortran_erfc_scaled_r4(float x) {
  return (float)_gfortran_erfc_scaled_r8(x);
}

struct vtable {
  int32_t hash;
  size_t size;
  const struct vtable *parent;
};

int32_t _gfortran_is_extension_of(const struct vtable *type,
                                  const struct vtable *ancestor) {
  while (type && ancestor && type->hash != ancestor->hash)
    type = type->parent;
  return type || !ancestor;
}
