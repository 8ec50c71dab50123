/* complex.h for one type: REAL, its COMPLEX, the suffix that F adds to a name,
   and float.h's LIMITs. The inverse sines and cosines and the hyperbolic
   tangent are Kahan's formulas, which keep the branch cuts' signed zeros. */

CONST REAL F(creal)(COMPLEX z) { return z[0]; }
CONST REAL F(cimag)(COMPLEX z) { return z[1]; }
CONST REAL F(cabs)(COMPLEX z) { return F(hypot)(z[0], z[1]); }
CONST REAL F(carg)(COMPLEX z) { return F(atan2)(z[1], z[0]); }
CONST COMPLEX F(conj)(COMPLEX z) { return (COMPLEX){z[0], -z[1]}; }

static bool F(is_infinite)(COMPLEX z) { return isinf(z[0]) || isinf(z[1]); }
static COMPLEX F(times_i)(COMPLEX z) { return (COMPLEX){-z[1], z[0]}; }
static COMPLEX F(over_i)(COMPLEX z) { return (COMPLEX){z[1], -z[0]}; }

CONST COMPLEX F(cproj)(COMPLEX z) {
  return F(is_infinite)(z) ? (COMPLEX){INFINITY, F(copysign)(0, z[1])} : z;
}

static COMPLEX F(plain_product)(COMPLEX z, COMPLEX w) {
  return (COMPLEX){z[0] * w[0] - z[1] * w[1], z[0] * w[1] + z[1] * w[0]};
}

/* A finite number that points where Z does, taking NaNs as zeros. */
static COMPLEX F(direction)(COMPLEX z) {
  bool has_infinity = F(is_infinite)(z);
  COMPLEX unit = {F(copysign)(isinf(z[0]) ? 1 : 0, z[0]),
                  F(copysign)(isinf(z[1]) ? 1 : 0, z[1])};
  return (COMPLEX){has_infinity || isnan(z[0]) ? unit[0] : z[0],
                   has_infinity || isnan(z[1]) ? unit[1] : z[1]};
}

/* C11 G.5.1: a product with an infinity is one, whatever NaNs there are. */
static COMPLEX F(multiply)(COMPLEX z, COMPLEX w) {
  COMPLEX result = F(plain_product)(z, w);
  if (__builtin_expect(isnan(result[0]) && isnan(result[1]), 0) &&
      (F(is_infinite)(z) || F(is_infinite)(w) || F(is_infinite)(z * w[0]) ||
       F(is_infinite)(z * w[1])))
    return F(plain_product)(F(direction)(z), F(direction)(w)) * (REAL)INFINITY;
  return result;
}

/* The link step puts its calls behind a test of their first two arguments. */
CONST __attribute__((noinline)) COMPLEX F(heddle_recover_product)(
    REAL real, REAL imaginary, REAL a, REAL b, REAL c, REAL d) {
  return isnan(real) || isnan(imaginary)
             ? F(multiply)((COMPLEX){a, b}, (COMPLEX){c, d})
             : (COMPLEX){real, imaginary};
}

static COMPLEX F(unit_at)(REAL angle) {
  REAL sine, cosine;
  F(sincos)(angle, &sine, &cosine);
  return (COMPLEX){cosine, sine};
}

/* Below this, exp cannot overflow. */
#define SAFE_EXPONENT ((REAL)((LIMIT(MAX_EXP) - 1) * 0.6931))

/* Z times exp(X), which may be finite though exp(X) is not. */
static COMPLEX F(times_exp)(COMPLEX z, REAL x) {
  bool splits = x > SAFE_EXPONENT;
  REAL factor = F(exp)(splits ? x / 2 : x);
  return splits ? z * factor * factor : z * factor;
}

CONST COMPLEX F(cexp)(COMPLEX z) {
  if (isinf(z[0]) && !isfinite(z[1]))
    return z[0] < 0 ? (COMPLEX){0, F(copysign)(0, z[1])}
                    : (COMPLEX){INFINITY, NAN};
  COMPLEX result = F(times_exp)(F(unit_at)(z[1]), z[0]);
  return (COMPLEX){result[0], z[1] == 0 ? z[1] : result[1]};
}

/* A power of four that brings Z's modulus well within range. */
static REAL F(safe_scale)(COMPLEX z) {
  REAL large = F(fmax)(F(fabs)(z[0]), F(fabs)(z[1]));
  if (large > LIMIT(MAX) / 4)
    return (REAL)0.25;
  return large < 4 * LIMIT(MIN) ? 1 / (LIMIT(EPSILON) * LIMIT(EPSILON)) : 1;
}

CONST COMPLEX F(clog)(COMPLEX z) {
  REAL scale = F(safe_scale)(z);
  REAL modulus = F(cabs)(z * scale);
  if (!(modulus > (REAL)0.75 && modulus < 2))
    return (COMPLEX){F(log)(modulus) - (scale == 1 ? 0 : F(log)(scale)),
                     F(carg)(z)};
  /* Near the unit circle, the rounding error of a square matters. */
  REAL large = F(fmax)(F(fabs)(z[0]), F(fabs)(z[1]));
  REAL small = F(fmin)(F(fabs)(z[0]), F(fabs)(z[1]));
  REAL square = F(fma)(large, large, 0);
  REAL excess =
      F(fma)(small, small, square - 1) + F(fma)(large, large, -square);
  return (COMPLEX){F(log1p)(excess) / 2, F(carg)(z)};
}

CONST COMPLEX F(clog10)(COMPLEX z) {
  return F(clog)(z) * (REAL)0.43429448190325182765;
}

CONST COMPLEX F(cpow)(COMPLEX z, COMPLEX w) {
  return F(cexp)(F(multiply)(w, F(clog)(z)));
}

CONST COMPLEX F(csqrt)(COMPLEX z) {
  if (isinf(z[1]))
    return (COMPLEX){INFINITY, z[1]};
  if (z[0] == 0 && z[1] == 0)
    return (COMPLEX){0, z[1]};
  REAL scale = F(safe_scale)(z);
  REAL root = F(sqrt)((F(fabs)(z[0] * scale) + F(cabs)(z * scale)) / 2);
  if (scale != 1)
    root /= F(sqrt)(scale);
  REAL other = z[1] / (2 * root);
  return z[0] >= 0 ? (COMPLEX){root, other}
                   : (COMPLEX){F(fabs)(other), F(copysign)(root, z[1])};
}

/* (cosh(x) * even, sinh(x) * odd), where an exact zero stays one. */
static COMPLEX F(hyperbolic)(REAL x, REAL even, REAL odd) {
  COMPLEX signs = {even, F(copysign)(1, x) * odd};
  COMPLEX result = F(fabs)(x) > SAFE_EXPONENT
                       ? F(times_exp)(signs / 2, F(fabs)(x))
                       : (COMPLEX){F(cosh)(x) * even, F(sinh)(x) * odd};
  if (even == 0)
    result[0] = even;
  if (odd == 0 || (x == 0 && isnan(odd)))
    result[1] = odd == 0 ? signs[1] : x;
  return result;
}

CONST COMPLEX F(ccosh)(COMPLEX z) {
  if (isinf(z[0]) && !isfinite(z[1]))
    return (COMPLEX){INFINITY, NAN};
  COMPLEX unit = F(unit_at)(z[1]);
  return F(hyperbolic)(z[0], unit[0], unit[1]);
}

CONST COMPLEX F(csinh)(COMPLEX z) {
  if (isinf(z[0]) && !isfinite(z[1]))
    return (COMPLEX){INFINITY, NAN};
  COMPLEX unit = F(unit_at)(z[1]);
  COMPLEX parts = F(hyperbolic)(z[0], unit[1], unit[0]);
  return (COMPLEX){parts[1], parts[0]};
}

CONST COMPLEX F(ctanh)(COMPLEX z) {
  if (isinf(z[0]) && !isfinite(z[1]))
    return (COMPLEX){F(copysign)(1, z[0]), F(copysign)(0, z[1])};
  if (z[1] == 0)
    return (COMPLEX){F(tanh)(z[0]), z[1]};
  REAL tangent = F(tan)(z[1]);
  if (z[0] == 0)
    return (COMPLEX){z[0], tangent};
  REAL secant_squared = 1 + tangent * tangent;
  if (F(fabs)(z[0]) > SAFE_EXPONENT / 4 && isfinite(z[1]))
    return (COMPLEX){F(copysign)(1, z[0]),
                     4 * tangent / secant_squared * F(exp)(-2 * F(fabs)(z[0]))};
  REAL sine = F(sinh)(z[0]);
  return (COMPLEX){secant_squared * F(sqrt)(1 + sine * sine) * sine, tangent} /
         (1 + secant_squared * sine * sine);
}

CONST COMPLEX F(ccos)(COMPLEX z) { return F(ccosh)(F(times_i)(z)); }
CONST COMPLEX F(csin)(COMPLEX z) { return F(over_i)(F(csinh)(F(times_i)(z))); }
CONST COMPLEX F(ctan)(COMPLEX z) { return F(over_i)(F(ctanh)(F(times_i)(z))); }

/* Whether 1 is nothing beside Z squared. */
static bool F(is_huge)(COMPLEX z) {
  return F(fmax)(F(fabs)(z[0]), F(fabs)(z[1])) > 1 / LIMIT(EPSILON);
}

static REAL F(log_of_twice)(COMPLEX z) {
  return F(log)(F(cabs)(z / 2)) + (REAL)1.3862943611198906188;
}

CONST COMPLEX F(casin)(COMPLEX z) {
  if (F(is_huge)(z))
    return (COMPLEX){F(atan2)(z[0], F(fabs)(z[1])),
                     F(copysign)(F(log_of_twice)(z), z[1])};
  COMPLEX below = F(csqrt)((COMPLEX){1 - z[0], -z[1]});
  COMPLEX above = F(csqrt)((COMPLEX){1 + z[0], z[1]});
  return (COMPLEX){
      z[0] == 0 ? z[0] : F(atan2)(z[0], F(plain_product)(below, above)[0]),
      F(asinh)(F(plain_product)(F(conj)(below), above)[1])};
}

CONST COMPLEX F(cacos)(COMPLEX z) {
  if (F(is_huge)(z))
    return (COMPLEX){F(atan2)(F(fabs)(z[1]), z[0]),
                     F(copysign)(F(log_of_twice)(z), -z[1])};
  COMPLEX below = F(csqrt)((COMPLEX){1 - z[0], -z[1]});
  COMPLEX above = F(csqrt)((COMPLEX){1 + z[0], z[1]});
  return (COMPLEX){z[0] == 0 ? (REAL)1.5707963267948966192
                             : 2 * F(atan2)(below[0], above[0]),
                   F(asinh)(F(plain_product)(F(conj)(above), below)[1])};
}

CONST COMPLEX F(catanh)(COMPLEX z) {
  REAL x = F(fabs)(z[0]), y = z[1];
  if (F(is_huge)(z)) {
    REAL modulus = F(cabs)(z / 2);
    REAL real = F(is_infinite)(z) ? 0 : x / modulus / 4 / modulus;
    return (COMPLEX){F(copysign)(real, z[0]),
                     isnan(y) || isnan(real)
                         ? NAN
                         : F(copysign)((REAL)1.5707963267948966192, y)};
  }
  REAL real = x == 0 ? 0
              : x == 1 && F(fabs)(y) < LIMIT(EPSILON)
                  ? (F(log)(2) - F(log)(F(fabs)(y))) / 2
                  : F(log1p)(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  return (COMPLEX){F(copysign)(real, z[0]),
                   F(atan2)(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

CONST COMPLEX F(cacosh)(COMPLEX z) {
  COMPLEX angle = F(cacos)(z);
  return (COMPLEX){F(fabs)(angle[1]), F(copysign)(angle[0], z[1])};
}

CONST COMPLEX F(casinh)(COMPLEX z) {
  return F(over_i)(F(casin)(F(times_i)(z)));
}
CONST COMPLEX F(catan)(COMPLEX z) {
  return F(over_i)(F(catanh)(F(times_i)(z)));
}

#undef SAFE_EXPONENT
#undef REAL
#undef COMPLEX
#undef F
#undef LIMIT
