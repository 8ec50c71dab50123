/* The array intrinsics that reduce along a dimension, and MATMUL. One with a
   MASK has three entry points: plain, m for an array and s for a scalar. */
#include "runtime/fortran/reduce.h"

#include "runtime/stop.h"

#define DEFINE_FOLD(T, suffix, name, start, combine)                           \
  static OUT_OF_LINE void name##_##suffix(                                     \
      struct array *result, const struct array *array, const int64_t *dim,     \
      struct mask mask) {                                                      \
    int dimension = heddle_dimension(*dim, array->rank);                       \
    heddle_make_array_like(result, sizeof(T), array, dimension);               \
    for (int64_t n = heddle_line_count(array, dimension); n--;) {              \
      struct line line = line_of(array, dimension, n, mask);                   \
      T total = start(T, suffix);                                              \
      for (int64_t i = 0; i < line.length; i++)                                \
        if (is_selected(line, i))                                              \
          total = combine(suffix, total, *(const T *)item(line, i));           \
      *(T *)element(result, n) = total;                                        \
    }                                                                          \
  }                                                                            \
  DEFINE_MASKED_ENTRIES(name##_##suffix, name##_##suffix)

#define ZERO(T, suffix) ((T){0})
#define ONE(T, suffix) one_##suffix()
#define ALL_BITS(T, suffix) (-1)
#define ADD(suffix, a, b) add_##suffix(a, b)
#define MULTIPLY(suffix, a, b) multiply_##suffix(a, b)
#define AND(suffix, a, b) ((a) & (b))
#define OR(suffix, a, b) ((a) | (b))
#define XOR(suffix, a, b) ((a) ^ (b))

#define FOR_EACH_NUMBER(...)                                                   \
  FOR_EACH_INTEGER(__VA_ARGS__)                                                \
  FOR_EACH_FLOAT(__VA_ARGS__) FOR_EACH_COMPLEX(__VA_ARGS__)

FOR_EACH_NUMBER(DEFINE_FOLD, sum, ZERO, ADD)
FOR_EACH_NUMBER(DEFINE_FOLD, product, ONE, MULTIPLY)
FOR_EACH_INTEGER(DEFINE_FOLD, iall, ALL_BITS, AND)
FOR_EACH_INTEGER(DEFINE_FOLD, iany, ZERO, OR)
FOR_EACH_INTEGER(DEFINE_FOLD, iparity, ZERO, XOR)

enum tally { COUNT, ALL, ANY, PARITY };

static OUT_OF_LINE void tally(struct array *result, size_t size,
                              const struct array *array, const int64_t *dim,
                              enum tally kind) {
  int dimension = heddle_dimension(*dim, array->rank);
  heddle_make_array_like(result, size, array, dimension);
  for (int64_t n = heddle_line_count(array, dimension); n--;) {
    struct line line = line_of(array, dimension, n, array_mask(array));
    int64_t count = 0;
    for (int64_t i = 0; i < line.length; i++)
      count += is_selected(line, i);
    set_integer_at(result, n,
                   kind == COUNT ? count
                   : kind == ALL ? count == line.length
                   : kind == ANY ? count > 0
                                 : count % 2);
  }
}

#define DEFINE_TALLY(name, size, kind)                                         \
  void _gfortran_##name(struct array *result, const struct array *array,       \
                        const int64_t *dim) {                                  \
    tally(result, size, array, dim, kind);                                     \
  }
#define DEFINE_TALLIES(size)                                                   \
  DEFINE_TALLY(count_##size##_l, size, COUNT)                                  \
  DEFINE_TALLY(all_l##size, size, ALL)                                         \
  DEFINE_TALLY(any_l##size, size, ANY)                                         \
  DEFINE_TALLY(parity_l##size, size, PARITY)

DEFINE_TALLIES(1)
DEFINE_TALLIES(2)
DEFINE_TALLIES(4)
DEFINE_TALLIES(8)

/* Dividing by the largest magnitude keeps the squares in range. */
#define DEFINE_NORM(T, suffix, F)                                              \
  OUT_OF_LINE void _gfortran_norm2_##suffix(                                   \
      struct array *result, const struct array *array, const int64_t *dim) {   \
    int dimension = heddle_dimension(*dim, array->rank);                       \
    heddle_make_array_like(result, sizeof(T), array, dimension);               \
    for (int64_t n = heddle_line_count(array, dimension); n--;) {              \
      struct line line = line_of(array, dimension, n, array_mask(NULL));       \
      T scale = 0, total = 0;                                                  \
      for (int64_t i = 0; i < line.length; i++)                                \
        scale = fmax##F(scale, fabs##F(*(const T *)item(line, i)));            \
      if (scale == 0 || __builtin_isinf(scale))                                \
        scale = 1;                                                             \
      for (int64_t i = 0; i < line.length; i++) {                              \
        T ratio = *(const T *)item(line, i) / scale;                           \
        total += ratio * ratio;                                                \
      }                                                                        \
      *(T *)element(result, n) = scale * sqrt##F(total);                       \
    }                                                                          \
  }

DEFINE_NORM(float, r4, f)
DEFINE_NORM(double, r8, )

/* An operand of MATMUL. A vector is one row on the left, and one column on the
   right. Steps are in bytes. */
struct matrix {
  char *data;
  int64_t rows, columns, row_step, column_step;
};

static struct matrix matrix_of(const struct array *array, bool is_row) {
  if (array->rank == 2)
    return (struct matrix){array->data, extent(array, 0), extent(array, 1),
                           step(array, 0), step(array, 1)};
  if (is_row)
    return (struct matrix){array->data, 1, extent(array, 0), 0, step(array, 0)};
  return (struct matrix){array->data, extent(array, 0), 1, step(array, 0), 0};
}

static void *cell(struct matrix matrix, int64_t row, int64_t column) {
  return matrix.data + row * matrix.row_step + column * matrix.column_step;
}

static struct matrix make_product(struct array *result, size_t size,
                                  const struct array *left,
                                  const struct array *right) {
  struct matrix a = matrix_of(left, true), b = matrix_of(right, false);
  int64_t extents[] = {a.rows, b.columns};
  if (a.columns != b.rows)
    heddle_fail("the arguments of MATMUL have extents that do not match");
  heddle_make_array(result, size, left->rank + right->rank - 2,
                    extents + (left->rank == 1));
  return matrix_of(result, left->rank == 1);
}

#define MULTIPLY_MATRICES(T, accumulate)                                       \
  struct matrix a = matrix_of(left, true), b = matrix_of(right, false);        \
  struct matrix c = make_product(result, sizeof(T), left, right);              \
  for (int64_t j = 0; j < b.columns; j++)                                      \
    for (int64_t i = 0; i < a.rows; i++) {                                     \
      T total = {0};                                                           \
      for (int64_t k = 0; k < a.columns; k++) {                                \
        const void *x = cell(a, i, k), *y = cell(b, k, j);                     \
        total = (accumulate);                                                  \
      }                                                                        \
      *(T *)cell(c, i, j) = total;                                             \
    }

/* The last three parameters offer the host's BLAS. */
#define DEFINE_MATMUL(T, suffix, unused)                                       \
  void _gfortran_matmul_##suffix(                                              \
      struct array *result, const struct array *left,                          \
      const struct array *right, int try_blas UNUSED, int blas_limit UNUSED,   \
      void *gemm UNUSED) {                                                     \
    MULTIPLY_MATRICES(                                                         \
        T,                                                                     \
        add_##suffix(total, multiply_##suffix(*(const T *)x, *(const T *)y)))  \
  }

FOR_EACH_NUMBER(DEFINE_MATMUL, )

void _gfortran_matmul_l4(struct array *result, const struct array *left,
                         const struct array *right) {
  MULTIPLY_MATRICES(int32_t, total || (*(const char *)x && *(const char *)y))
}
