/* Trigonometry in degrees, Bessel functions of many orders, and the inquiries
   about kinds. */
#include "runtime/fortran/array.h"

/* The sine of DEGREES + 90 * QUARTERS. Reducing the angle before converting it
   keeps the multiples of 30 exact. */
static double sine_in_degrees(double degrees, int quarters) {
  if (!__builtin_isfinite(degrees))
    return __builtin_nan("");
  double turn = fmod(degrees, 360);
  double nearest = rint(turn / 90);
  double rest = turn - 90 * nearest;
  double radians = rest * 0.017453292519943295769;
  quarters += (int)nearest;
  double value = quarters & 1       ? cos(radians)
                 : fabs(rest) == 30 ? copysign(0.5, rest)
                                    : sin(radians);
  return quarters & 2 ? 0 - value : value;
}

#define DEFINE_DEGREES(T, suffix, unused)                                      \
  T _gfortran_sind_##suffix(T x) { return (T)sine_in_degrees(x, 0); }          \
  T _gfortran_cosd_##suffix(T x) { return (T)sine_in_degrees(x, 1); }          \
  T _gfortran_tand_##suffix(T x) {                                             \
    return fabs(fmod(x, 90)) == 45                                             \
               ? (T)rint(sine_in_degrees(x, 0) / sine_in_degrees(x, 1))        \
               : (T)(sine_in_degrees(x, 0) / sine_in_degrees(x, 1));           \
  }

FOR_EACH_FLOAT(DEFINE_DEGREES, )

#define DEFINE_BESSEL(T, suffix, function)                                     \
  void _gfortran_bessel_##function##_##suffix(                                 \
      struct array *result, int32_t first, int32_t last, T x) {                \
    int64_t count = last < first ? 0 : last - first + 1;                       \
    heddle_make_array(result, sizeof(T), 1, &count);                           \
    for (int32_t i = 0; i < count; i++)                                        \
      *(T *)element(result, i) = (T)function(first + i, x);                    \
  }

FOR_EACH_FLOAT(DEFINE_BESSEL, jn)
FOR_EACH_FLOAT(DEFINE_BESSEL, yn)

int32_t _gfortran_selected_int_kind(const int32_t *range) {
  static const int32_t ranges[] = {2, 4, 9, 18, 38};
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
    if (*range <= ranges[i])
      return 1 << i;
  return -1;
}

/* Any argument may be absent. The kinds are the host's. */
int32_t _gfortran_selected_real_kind2008(const int32_t *precision,
                                         const int32_t *range,
                                         const int32_t *radix) {
  enum { MOST_PRECISION = 33, MOST_RANGE = 4931 };
  int32_t digits = precision ? *precision : 0;
  int32_t decades = range ? *range : 0;
  if (radix && *radix != 2)
    return -5;
  if (digits > MOST_PRECISION || decades > MOST_RANGE)
    return -(digits > MOST_PRECISION) - 2 * (decades > MOST_RANGE);
  if (digits <= 6 && decades <= 37)
    return 4;
  if (digits <= 15 && decades <= 307)
    return 8;
  return digits <= 18 ? 10 : 16;
}
