/* gfortran's names for a routine. It passes arguments by reference, and calls
   NAME_8_ where an integer or logical argument has eight bytes. */
#ifndef HEDDLE_RUNTIME_OPENMP_FORTRAN_H
#define HEDDLE_RUNTIME_OPENMP_FORTRAN_H

#include <stdint.h>

static inline int32_t clamp_to_int(int64_t value) {
  if (value < INT32_MIN)
    return INT32_MIN;
  return value > INT32_MAX ? INT32_MAX : (int32_t)value;
}

/* Each macro defines the Fortran names, and is followed by the C routine's
   body. */
#define GETTER(type, name)                                                     \
  type name(void);                                                             \
  type name##_(void) { return name(); }                                        \
  type name(void)

#define SETTER(name, value)                                                    \
  void name(int32_t value);                                                    \
  void name##_(const int32_t *argument) { name(*argument); }                   \
  void name##_8_(const int64_t *argument) { name(clamp_to_int(*argument)); }   \
  void name(int32_t value)

#define LOOKUP(name, key)                                                      \
  int32_t name(int32_t key);                                                   \
  int32_t name##_(const int32_t *argument) { return name(*argument); }         \
  int32_t name##_8_(const int64_t *argument) {                                 \
    return name(clamp_to_int(*argument));                                      \
  }                                                                            \
  int32_t name(int32_t key)

#endif
