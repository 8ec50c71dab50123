/* gfortran's array descriptors, and ways through their elements. Dimensions and
   positions count from 0, and positions run in array element order. */
#ifndef HEDDLE_RUNTIME_ARRAY_H
#define HEDDLE_RUNTIME_ARRAY_H

#include "runtime/c/libc.h"
#include "runtime/c/math.h"

enum { MOST_DIMENSIONS = 15, WHOLE_ARRAY = -1 };
enum type { INTEGER = 1, LOGICAL, REAL, COMPLEX, DERIVED, CHARACTER };

struct array {
  char *data;
  int64_t offset;
  size_t element_size;
  int32_t version;
  int8_t rank;
  int8_t type;
  int16_t attribute;
  int64_t span;
  struct dimension {
    int64_t stride, lower, upper;
  } dimensions[];
};

/* X(type, libgfortran's suffix for it, ...) */
#define FOR_EACH_INTEGER(X, ...)                                               \
  X(int8_t, i1, __VA_ARGS__)                                                   \
  X(int16_t, i2, __VA_ARGS__)                                                  \
  X(int32_t, i4, __VA_ARGS__) X(int64_t, i8, __VA_ARGS__)
#define FOR_EACH_FLOAT(X, ...)                                                 \
  X(float, r4, __VA_ARGS__) X(double, r8, __VA_ARGS__)
#define FOR_EACH_COMPLEX(X, ...)                                               \
  X(fortran_c4, c4, __VA_ARGS__) X(fortran_c8, c8, __VA_ARGS__)

/* In memory, a complex number is aligned as its parts are. */
typedef complex_float fortran_c4 __attribute__((aligned(4)));
typedef complex_double fortran_c8 __attribute__((aligned(8)));

/* The arithmetic of each suffix. Integers wrap around. */
#define DEFINE_SCALAR_ARITHMETIC(T, suffix, Wide)                              \
  static inline T one_##suffix(void) { return 1; }                             \
  static inline T add_##suffix(T a, T b) { return (T)((Wide)a + (Wide)b); }    \
  static inline T multiply_##suffix(T a, T b) { return (T)((Wide)a * (Wide)b); }
#define DEFINE_FLOAT_ARITHMETIC(T, suffix, unused)                             \
  DEFINE_SCALAR_ARITHMETIC(T, suffix, T)
#define DEFINE_COMPLEX_ARITHMETIC(T, suffix, unused)                           \
  static inline T one_##suffix(void) { return (T){1, 0}; }                     \
  static inline T add_##suffix(T a, T b) { return a + b; }                     \
  static inline T multiply_##suffix(T a, T b) {                                \
    return (T){a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]};          \
  }

FOR_EACH_INTEGER(DEFINE_SCALAR_ARITHMETIC, uint64_t)
FOR_EACH_FLOAT(DEFINE_FLOAT_ARITHMETIC, )
FOR_EACH_COMPLEX(DEFINE_COMPLEX_ARITHMETIC, )

static inline int64_t extent(const struct array *array, int dimension) {
  const struct dimension *bounds = &array->dimensions[dimension];
  return bounds->upper < bounds->lower ? 0 : bounds->upper - bounds->lower + 1;
}

/* The bytes between neighbours along a dimension. */
static inline int64_t step(const struct array *array, int dimension) {
  return array->dimensions[dimension].stride * (int64_t)array->element_size;
}

/* The lines along a DIMENSION: how many there are, and where one starts. With
   WHOLE_ARRAY, each element is a line. */
int64_t heddle_line_count(const struct array *array, int dimension);
char *heddle_line(const struct array *array, int dimension, int64_t position);

static inline int64_t element_count(const struct array *array) {
  return heddle_line_count(array, WHOLE_ARRAY);
}
static inline char *element(const struct array *array, int64_t position) {
  return heddle_line(array, WHOLE_ARRAY, position);
}

/* Integers and logicals of any kind. */
int64_t heddle_load_integer(const void *from, size_t size);
void heddle_store_integer(void *to, size_t size, int64_t value);

static inline int64_t integer_at(const struct array *array, int64_t position) {
  return heddle_load_integer(element(array, position), array->element_size);
}

static inline void set_integer_at(const struct array *array, int64_t position,
                                  int64_t value) {
  heddle_store_integer(element(array, position), array->element_size, value);
}

/* Checks a DIM argument, and makes it count from 0. */
int heddle_dimension(int64_t argument, int rank);

/* Stops the program if the heap is full. */
void *heddle_fortran_allocate(size_t size);

/* These allocate RESULT unless the caller has. The second gives it the shape of
   SOURCE without a DIMENSION, which may be WHOLE_ARRAY to drop none. */
void heddle_make_array(struct array *result, size_t element_size, int rank,
                       const int64_t *extents);
void heddle_make_array_like(struct array *result, size_t element_size,
                            const struct array *source, int dimension);

#endif
