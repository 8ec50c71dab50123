/* The table of libm. A row is X(result, name, parameters, arguments), for the
   real type T and its suffix F. */
#ifndef HEDDLE_RUNTIME_MATH_H
#define HEDDLE_RUNTIME_MATH_H

#define FOR_EACH_REAL(X) X(double, ) X(float, f)

/* Instructions on every device. */
#define MATH_EXACT(X, T, F)                                                    \
  X(T, ceil##F, (T x), (x))                                                    \
  X(T, fabs##F, (T x), (x))                                                    \
  X(T, floor##F, (T x), (x))                                                   \
  X(T, nearbyint##F, (T x), (x))                                               \
  X(T, rint##F, (T x), (x))                                                    \
  X(T, round##F, (T x), (x))                                                   \
  X(T, roundeven##F, (T x), (x))                                               \
  X(T, sqrt##F, (T x), (x))                                                    \
  X(T, trunc##F, (T x), (x))                                                   \
  X(T, copysign##F, (T x, T y), (x, y))                                        \
  X(T, fmax##F, (T x, T y), (x, y))                                            \
  X(T, fmin##F, (T x, T y), (x, y))                                            \
  X(T, fma##F, (T x, T y, T z), (x, y, z))

/* From the device's own library. */
#define MATH_PURE(X, T, F)                                                     \
  X(T, acos##F, (T x), (x))                                                    \
  X(T, acosh##F, (T x), (x))                                                   \
  X(T, asin##F, (T x), (x))                                                    \
  X(T, asinh##F, (T x), (x))                                                   \
  X(T, atan##F, (T x), (x))                                                    \
  X(T, atanh##F, (T x), (x))                                                   \
  X(T, cbrt##F, (T x), (x))                                                    \
  X(T, cos##F, (T x), (x))                                                     \
  X(T, cosh##F, (T x), (x))                                                    \
  X(T, erf##F, (T x), (x))                                                     \
  X(T, erfc##F, (T x), (x))                                                    \
  X(T, exp##F, (T x), (x))                                                     \
  X(T, exp10##F, (T x), (x))                                                   \
  X(T, exp2##F, (T x), (x))                                                    \
  X(T, expm1##F, (T x), (x))                                                   \
  X(T, j0##F, (T x), (x))                                                      \
  X(T, j1##F, (T x), (x))                                                      \
  X(T, lgamma##F, (T x), (x))                                                  \
  X(T, log##F, (T x), (x))                                                     \
  X(T, log10##F, (T x), (x))                                                   \
  X(T, log1p##F, (T x), (x))                                                   \
  X(T, log2##F, (T x), (x))                                                    \
  X(T, logb##F, (T x), (x))                                                    \
  X(T, sin##F, (T x), (x))                                                     \
  X(T, sinh##F, (T x), (x))                                                    \
  X(T, tan##F, (T x), (x))                                                     \
  X(T, tanh##F, (T x), (x))                                                    \
  X(T, tgamma##F, (T x), (x))                                                  \
  X(T, y0##F, (T x), (x))                                                      \
  X(T, y1##F, (T x), (x))                                                      \
  X(T, atan2##F, (T x, T y), (x, y))                                           \
  X(T, fmod##F, (T x, T y), (x, y))                                            \
  X(T, hypot##F, (T x, T y), (x, y))                                           \
  X(T, nextafter##F, (T x, T y), (x, y))                                       \
  X(T, pow##F, (T x, T y), (x, y))                                             \
  X(T, remainder##F, (T x, T y), (x, y))                                       \
  X(int, ilogb##F, (T x), (x))                                                 \
  X(T, ldexp##F, (T x, int exponent), (x, exponent))

#define MATH_WITH_OUTPUT(X, T, F)                                              \
  X(T, frexp##F, (T x, int *exponent), (x, exponent))                          \
  X(T, modf##F, (T x, T * whole), (x, whole))                                  \
  X(T, remquo##F, (T x, T y, int *quotient), (x, y, quotient))

/* The link step takes a call of a const function for pure arithmetic. */
#define CONST __attribute__((const))

#define DECLARE_MATH(result, name, parameters, arguments)                      \
  result name parameters;
#define DECLARE_CONST_MATH(...) CONST DECLARE_MATH(__VA_ARGS__)
#define DECLARE_ALL_MATH(T, F)                                                 \
  MATH_EXACT(DECLARE_CONST_MATH, T, F)                                         \
  MATH_PURE(DECLARE_CONST_MATH, T, F)                                          \
  MATH_WITH_OUTPUT(DECLARE_MATH, T, F)                                         \
  CONST T jn##F(int order, T x);                                               \
  CONST T yn##F(int order, T x);                                               \
  void sincos##F(T x, T *sine, T *cosine);

FOR_EACH_REAL(DECLARE_ALL_MATH)

/* How device code passes a complex number: the real part comes first. */
typedef double complex_double __attribute__((vector_size(16)));
typedef float complex_float __attribute__((vector_size(8)));

#endif
