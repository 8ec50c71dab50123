/* Defines the maths functions that a device's own library provides under the
   names PROVIDED(name). Each port includes this once. */
#include "runtime/c/math.h"

#define FORWARD_PURE(result, name, parameters, arguments)                      \
  CONST result PROVIDED(name) parameters;                                      \
  result name parameters { return PROVIDED(name) arguments; }

#define FORWARD(result, name, parameters, arguments)                           \
  result PROVIDED(name) parameters;                                            \
  result name parameters { return PROVIDED(name) arguments; }

/* libdevice has no negative orders. */
#define FORWARD_BESSEL(T, name)                                                \
  CONST T PROVIDED(name)(int order, T x);                                      \
  T name(int order, T x) {                                                     \
    T value = PROVIDED(name)(order < 0 ? -order : order, x);                   \
    return order < 0 && (order & 1) ? -value : value;                          \
  }

#define FORWARD_ALL(T, F)                                                      \
  MATH_PURE(FORWARD_PURE, T, F)                                                \
  MATH_WITH_OUTPUT(FORWARD, T, F)                                              \
  FORWARD_BESSEL(T, jn##F)                                                     \
  FORWARD_BESSEL(T, yn##F)                                                     \
  void PROVIDED(sincos##F)(T x, T * sine, T * cosine);                         \
  void sincos##F(T x, T *sine, T *cosine) {                                    \
    PROVIDED(sincos##F)(x, sine, cosine);                                      \
  }

FOR_EACH_REAL(FORWARD_ALL)
