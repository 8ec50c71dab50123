/* The parts of the IEEE modules that gfortran leaves to its library. A device
   has no exception flags or modes. */
#include "runtime/fortran/array.h"

/* The value in an ieee_class_type. */
enum {
  SIGNALING_NAN = 1,
  QUIET_NAN,
  NEGATIVE_INFINITY,
  NEGATIVE_NORMAL,
  NEGATIVE_SUBNORMAL,
  NEGATIVE_ZERO,
  POSITIVE_ZERO,
  POSITIVE_SUBNORMAL,
  POSITIVE_NORMAL,
  POSITIVE_INFINITY
};

/* Procedures that use the modules call these around their bodies. */
void _gfortran_ieee_procedure_entry(void *state UNUSED) {}
void _gfortran_ieee_procedure_exit(void *state UNUSED) {}

/* Turns a positive number's class into a negative one's, and back. */
static int32_t mirrored(int32_t class) {
  return NEGATIVE_ZERO + POSITIVE_ZERO - class;
}

/* LEAST is the smallest normal number. */
#define DEFINE_CLASSES(T, F, kind, LEAST)                                      \
  void __ieee_arithmetic_MOD_ieee_class_##kind(int32_t *class, const T *x) {   \
    int32_t positive = __builtin_fpclassify(                                   \
        __builtin_issignaling(*x) ? SIGNALING_NAN : QUIET_NAN,                 \
        POSITIVE_INFINITY, POSITIVE_NORMAL, POSITIVE_SUBNORMAL, POSITIVE_ZERO, \
        *x);                                                                   \
    *class = positive > QUIET_NAN && __builtin_signbit(*x)                     \
                 ? mirrored(positive)                                          \
                 : positive;                                                   \
  }                                                                            \
  T __ieee_arithmetic_MOD_ieee_value_##kind(const T *x UNUSED,                 \
                                            const int32_t *class) {            \
    if (*class <= QUIET_NAN)                                                   \
      return *class == SIGNALING_NAN ? __builtin_nans##F("")                   \
                                     : __builtin_nan##F("");                   \
    int32_t positive = *class < POSITIVE_ZERO ? mirrored(*class) : *class;     \
    T size = positive == POSITIVE_INFINITY    ? __builtin_inf##F()             \
             : positive == POSITIVE_NORMAL    ? 42                             \
             : positive == POSITIVE_SUBNORMAL ? (LEAST) / 2                    \
                                              : 0;                             \
    return *class < POSITIVE_ZERO ? -size : size;                              \
  }

DEFINE_CLASSES(float, f, 4, __FLT_MIN__)
DEFINE_CLASSES(double, , 8, __DBL_MIN__)

int32_t __ieee_arithmetic_MOD_ieee_class_type_eq(const int32_t *left,
                                                 const int32_t *right) {
  return *left == *right;
}

int32_t __ieee_arithmetic_MOD_ieee_class_type_ne(const int32_t *left,
                                                 const int32_t *right) {
  return *left != *right;
}
