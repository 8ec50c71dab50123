/* A variadic function's last parameter points to its promoted arguments, each
   at its natural alignment. These take the next one and advance the cursor. */
#ifndef HEDDLE_RUNTIME_ARGUMENTS_H
#define HEDDLE_RUNTIME_ARGUMENTS_H

#include <stdint.h>

#define DEFINE_TAKE(T, name)                                                   \
  static inline T name(const char **cursor) {                                  \
    *cursor += -(uintptr_t)*cursor % sizeof(T) + sizeof(T);                    \
    return ((T const *)*cursor)[-1];                                           \
  }

DEFINE_TAKE(int32_t, take_int)
DEFINE_TAKE(int64_t, take_long)
DEFINE_TAKE(double, take_double)
DEFINE_TAKE(void *, take_pointer)

#endif
