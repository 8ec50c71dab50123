/* The array intrinsics that only move elements, whatever their type. The forms
   for characters also get lengths, which the descriptors hold anyway. */
#include "runtime/fortran/array.h"
#include "runtime/stop.h"

static OUT_OF_LINE void copy_element(const struct array *array,
                                     int64_t position, const void *value) {
  memcpy(element(array, position), value, array->element_size);
}

/* Where RESHAPE puts its Nth element, when the subscripts vary in ORDER. */
static char *permuted_element(const struct array *result,
                              const struct array *order, int64_t n) {
  char *address = result->data;
  for (int i = 0; i < result->rank; i++) {
    int d = heddle_dimension(integer_at(order, i), result->rank);
    int64_t length = extent(result, d);
    int64_t rest = length ? n / length : 0;
    address += (n - rest * length) * step(result, d);
    n = rest;
  }
  return address;
}

OUT_OF_LINE void _gfortran_reshape(struct array *result,
                                   const struct array *source,
                                   const struct array *shape,
                                   const struct array *pad,
                                   const struct array *order) {
  int64_t extents[MOST_DIMENSIONS];
  int rank = (int)extent(shape, 0);
  for (int d = 0; d < rank; d++)
    extents[d] = integer_at(shape, d) < 0 ? 0 : integer_at(shape, d);
  heddle_make_array(result, source->element_size, rank, extents);
  int64_t count = element_count(result), given = element_count(source);
  int64_t padding = pad ? element_count(pad) : 0;
  for (int64_t n = 0; n < count; n++) {
    if (n >= given && !padding)
      heddle_fail("the SOURCE of RESHAPE has too few elements");
    memcpy(order ? permuted_element(result, order, n) : element(result, n),
           n < given ? element(source, n) : element(pad, (n - given) % padding),
           source->element_size);
  }
}

void _gfortran_reshape_char(struct array *result, size_t result_length UNUSED,
                            const struct array *source,
                            const struct array *shape, const struct array *pad,
                            const struct array *order, size_t length UNUSED,
                            size_t pad_length UNUSED) {
  _gfortran_reshape(result, source, shape, pad, order);
}

#define DEFINE_RESHAPE(suffix)                                                 \
  void _gfortran_reshape_##suffix(                                             \
      struct array *result, const struct array *source,                        \
      const struct array *shape, const struct array *pad,                      \
      const struct array *order) {                                             \
    _gfortran_reshape(result, source, shape, pad, order);                      \
  }

DEFINE_RESHAPE(4)
DEFINE_RESHAPE(8)
DEFINE_RESHAPE(r4)
DEFINE_RESHAPE(r8)
DEFINE_RESHAPE(c4)
DEFINE_RESHAPE(c8)

OUT_OF_LINE void _gfortran_spread(struct array *result,
                                  const struct array *source,
                                  const int64_t *dim, const int64_t *copies) {
  int64_t extents[MOST_DIMENSIONS];
  int dimension = heddle_dimension(*dim, source->rank + 1);
  for (int d = 0; d < source->rank; d++)
    extents[d + (d >= dimension)] = extent(source, d);
  extents[dimension] = *copies < 0 ? 0 : *copies;
  heddle_make_array(result, source->element_size, source->rank + 1, extents);
  for (int64_t n = element_count(source); n--;) {
    char *line = heddle_line(result, dimension, n);
    const char *value = element(source, n);
    for (int64_t i = 0; i < *copies; i++)
      memcpy(line + i * step(result, dimension), value, source->element_size);
  }
}

void _gfortran_spread_scalar(struct array *result, char *value,
                             const int64_t *dim, const int64_t *copies) {
  struct array scalar = {.data = value, .element_size = result->element_size};
  _gfortran_spread(result, &scalar, dim, copies);
}

void _gfortran_spread_char(struct array *result, size_t result_length UNUSED,
                           const struct array *source, const int64_t *dim,
                           const int64_t *copies, size_t length UNUSED) {
  _gfortran_spread(result, source, dim, copies);
}

void _gfortran_spread_char_scalar(struct array *result,
                                  size_t result_length UNUSED, char *value,
                                  const int64_t *dim, const int64_t *copies,
                                  size_t length) {
  _gfortran_spread(result,
                   &(struct array){.data = value, .element_size = length}, dim,
                   copies);
}

/* An array of rank 0 has its one value at every position. */
#define SCALAR(pointer)                                                        \
  (&(const struct array){.data = (char *)(pointer),                            \
                         .element_size = sizeof *(pointer)})

OUT_OF_LINE void _gfortran_pack(struct array *result, const struct array *array,
                                const struct array *mask,
                                const struct array *vector) {
  int64_t count = element_count(array), length = 0, filled = 0;
  if (vector)
    length = extent(vector, 0);
  else
    for (int64_t n = 0; n < count; n++)
      length += *element(mask, n) != 0;
  heddle_make_array(result, array->element_size, 1, &length);
  for (int64_t n = 0; n < count && filled < length; n++)
    if (*element(mask, n))
      copy_element(result, filled++, element(array, n));
  for (; filled < length; filled++)
    copy_element(result, filled, element(vector, filled));
}

void _gfortran_pack_s(struct array *result, const struct array *array,
                      const int32_t *mask, const struct array *vector) {
  _gfortran_pack(result, array, SCALAR(mask), vector);
}

void _gfortran_pack_char(struct array *result, size_t result_length UNUSED,
                         const struct array *array, const struct array *mask,
                         const struct array *vector, size_t length UNUSED,
                         size_t vector_length UNUSED) {
  _gfortran_pack(result, array, mask, vector);
}

OUT_OF_LINE void _gfortran_unpack1(struct array *result,
                                   const struct array *vector,
                                   const struct array *mask,
                                   const struct array *field) {
  int64_t count = element_count(mask), taken = 0;
  heddle_make_array_like(result, vector->element_size, mask, WHOLE_ARRAY);
  for (int64_t n = 0; n < count; n++)
    copy_element(result, n,
                 *element(mask, n) ? element(vector, taken++)
                                   : element(field, n));
}

void _gfortran_unpack0(struct array *result, const struct array *vector,
                       const struct array *mask, const char *field) {
  _gfortran_unpack1(result, vector, mask, SCALAR(field));
}

/* CSHIFT, or else EOSHIFT, whose BOUNDARY or its data may be null. */
static OUT_OF_LINE void shift_lines(struct array *result,
                                    const struct array *array,
                                    const struct array *shifts, int64_t dim,
                                    bool is_circular,
                                    const struct array *boundary) {
  int dimension = heddle_dimension(dim, array->rank);
  size_t size = array->element_size;
  int64_t length = extent(array, dimension);
  heddle_make_array_like(result, size, array, WHOLE_ARRAY);
  for (int64_t n = length ? heddle_line_count(array, dimension) : 0; n--;) {
    const char *from = heddle_line(array, dimension, n);
    const char *filler =
        boundary && boundary->data ? element(boundary, n) : NULL;
    char *to = heddle_line(result, dimension, n);
    int64_t shift = integer_at(shifts, n);
    if (is_circular)
      shift = (shift % length + length) % length;
    for (int64_t i = 0; i < length; i++, to += step(result, dimension)) {
      uint64_t j = (uint64_t)i + shift;
      if (is_circular && j >= (uint64_t)length)
        j -= length;
      if (j < (uint64_t)length)
        memcpy(to, from + (int64_t)j * step(array, dimension), size);
      else if (filler)
        memcpy(to, filler, size);
      else
        memset(to, array->type == CHARACTER ? ' ' : 0, size);
    }
  }
}

/* FORM tells whether the shift, the boundary or both are arrays. */
#define DEFINE_CSHIFT(form, kind, T, Shift, shifts)                            \
  void _gfortran_cshift##form##_##kind(struct array *result,                   \
                                       const struct array *array,              \
                                       const Shift *shift, const T *dim) {     \
    shift_lines(result, array, shifts, dim ? *dim : 1, true, NULL);            \
  }                                                                            \
  void _gfortran_cshift##form##_##kind##_char(                                 \
      struct array *result, size_t result_length UNUSED,                       \
      const struct array *array, const Shift *shift, const T *dim,             \
      size_t length UNUSED) {                                                  \
    _gfortran_cshift##form##_##kind(result, array, shift, dim);                \
  }

#define DEFINE_EOSHIFT(form, kind, T, Shift, shifts, Boundary, boundaries)     \
  void _gfortran_eoshift##form##_##kind(                                       \
      struct array *result, const struct array *array, const Shift *shift,     \
      const Boundary *boundary, const T *dim) {                                \
    shift_lines(result, array, shifts, dim ? *dim : 1, false, boundaries);     \
  }                                                                            \
  void _gfortran_eoshift##form##_##kind##_char(                                \
      struct array *result, size_t result_length UNUSED,                       \
      const struct array *array, const Shift *shift, const Boundary *boundary, \
      const T *dim, size_t length UNUSED, size_t boundary_length UNUSED) {     \
    _gfortran_eoshift##form##_##kind(result, array, shift, boundary, dim);     \
  }

#define DEFINE_SHIFTS(kind, T)                                                 \
  DEFINE_CSHIFT(0, kind, T, T, SCALAR(shift))                                  \
  DEFINE_CSHIFT(1, kind, T, struct array, shift)                               \
  DEFINE_EOSHIFT(0, kind, T, T, SCALAR(shift), char, SCALAR(boundary))         \
  DEFINE_EOSHIFT(1, kind, T, struct array, shift, char, SCALAR(boundary))      \
  DEFINE_EOSHIFT(2, kind, T, T, SCALAR(shift), struct array, boundary)         \
  DEFINE_EOSHIFT(3, kind, T, struct array, shift, struct array, boundary)

DEFINE_SHIFTS(4, int32_t)
DEFINE_SHIFTS(8, int64_t)
