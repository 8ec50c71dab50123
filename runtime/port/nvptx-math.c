/* On a GPU, maths comes from NVIDIA's libdevice. */
#include "runtime/c/math.h"

/* These two load their coefficients. LLVM would put off the arithmetic until
   the result is used, and keep a dozen registers busy meanwhile. */
#define DEFINE_PROMPT(name)                                                    \
  CONST double __nv_##name(double x);                                          \
  CONST static double prompt_##name(double x) {                                \
    double value = __nv_##name(x);                                             \
    __asm__("" : "+d"(value));                                                 \
    return value;                                                              \
  }

DEFINE_PROMPT(sin)
DEFINE_PROMPT(cos)
#define __nv_sin prompt_sin
#define __nv_cos prompt_cos

#define PROVIDED(name) __nv_##name
#include "runtime/port/math-provider.h"
