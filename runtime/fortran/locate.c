/* The array intrinsics that search: MAXVAL, MINVAL, MAXLOC, MINLOC, FINDLOC. */
#include <float.h>

#include "runtime/fortran/reduce.h"

enum order { LESS = -1, EQUAL, GREATER, UNORDERED };
enum { NOWHERE = -1 };

struct search {
  enum type type;
  enum order goal; /* EQUAL to find a value, or else the extreme's side */
  bool takes_last;
  const char *best; /* the value to find, or the extreme so far, or null */
  int64_t position;
};

static double load_real(const char *from, size_t size) {
  return size == sizeof(float) ? *(const float *)from : *(const double *)from;
}

#define ORDER(a, b)                                                            \
  ((a) < (b) ? LESS : (a) > (b) ? GREATER : (a) == (b) ? EQUAL : UNORDERED)

static enum order compare(enum type type, size_t size, const char *a,
                          const char *b) {
  if (type == INTEGER)
    return ORDER(heddle_load_integer(a, size), heddle_load_integer(b, size));
  if (type == REAL)
    return ORDER(load_real(a, size), load_real(b, size));
  size /= 2;
  return load_real(a, size) == load_real(b, size) &&
                 load_real(a + size, size) == load_real(b + size, size)
             ? EQUAL
             : UNORDERED;
}

static bool improves(const struct search *search, size_t size,
                     const char *value) {
  if (!search->best)
    return true;
  enum order order = compare(search->type, size, value, search->best);
  if (order == EQUAL)
    return search->takes_last || search->position == NOWHERE;
  if (search->goal == EQUAL)
    return false;
  /* Any number beats a NaN. */
  if (order == UNORDERED)
    return compare(search->type, size, value, value) == EQUAL;
  return order == search->goal;
}

/* Goes on with a line whose first item is at position START. */
static OUT_OF_LINE void search_line(struct search *search, size_t size,
                                    struct line line, int64_t start) {
  for (int64_t i = 0; i < line.length; i++)
    if (is_selected(line, i) && improves(search, size, item(line, i))) {
      search->best = item(line, i);
      search->position = start + i;
    }
}

static OUT_OF_LINE void locate_in_whole(struct array *result, size_t size,
                                        const struct array *array,
                                        struct mask mask,
                                        struct search search) {
  int64_t lines = heddle_line_count(array, 0);
  for (int64_t n = 0; n < lines; n++)
    search_line(&search, array->element_size, line_of(array, 0, n, mask),
                n * extent(array, 0));
  heddle_make_array(result, size, 1, &(int64_t){array->rank});
  for (int d = 0; d < array->rank; d++) {
    int64_t length = search.position == NOWHERE ? 0 : extent(array, d);
    set_integer_at(result, d, length ? search.position % length + 1 : 0);
    if (length)
      search.position /= length;
  }
}

static OUT_OF_LINE void locate_in_lines(struct array *result, size_t size,
                                        const struct array *array,
                                        const int64_t *dim, struct mask mask,
                                        struct search start) {
  int dimension = heddle_dimension(*dim, array->rank);
  heddle_make_array_like(result, size, array, dimension);
  for (int64_t n = heddle_line_count(array, dimension); n--;) {
    struct search search = start;
    search_line(&search, array->element_size,
                line_of(array, dimension, n, mask), 0);
    set_integer_at(result, n, search.position + 1);
  }
}

/* EMPTY is the result for a line with nothing selected. */
static OUT_OF_LINE void find_extremes(struct array *result,
                                      const struct array *array,
                                      const int64_t *dim, struct mask mask,
                                      struct search start, const void *empty) {
  int dimension = heddle_dimension(*dim, array->rank);
  size_t size = array->element_size;
  heddle_make_array_like(result, size, array, dimension);
  for (int64_t n = heddle_line_count(array, dimension); n--;) {
    struct search search = start;
    search_line(&search, size, line_of(array, dimension, n, mask), 0);
    memcpy(element(result, n), search.best ? search.best : empty, size);
  }
}

#define SEARCH(type, goal, takes_last, value)                                  \
  ((struct search){type, goal, takes_last, (const char *)(value), NOWHERE})

/* X(prefix, how to make the mask, its parameter if any, ...) */
#define FOR_EACH_MASK(X, ...)                                                  \
  X(, array_mask(NULL), NO_MASK, __VA_ARGS__)                                  \
  X(m, array_mask(mask), MASK_ARRAY, __VA_ARGS__)                              \
  X(s, scalar_mask(mask), MASK_SCALAR, __VA_ARGS__)
#define NO_MASK()
#define MASK_ARRAY() const struct array *mask,
#define MASK_SCALAR() const int32_t *mask,

#define DEFINE_LOCATION(prefix, selection, MASK, name, size, suffix, type,     \
                        goal)                                                  \
  void _gfortran_##prefix##name##0_##size##_##suffix(                          \
      struct array *result, const struct array *array, MASK() int32_t back) {  \
    locate_in_whole(result, size, array, selection,                            \
                    SEARCH(type, goal, back, NULL));                           \
  }                                                                            \
  void _gfortran_##prefix##name##1_##size##_##suffix(                          \
      struct array *result, const struct array *array, const int64_t *dim,     \
      MASK() int32_t back) {                                                   \
    locate_in_lines(result, size, array, dim, selection,                       \
                    SEARCH(type, goal, back, NULL));                           \
  }

#define DEFINE_EXTREME(T, suffix, type, side, goal, empty)                     \
  static void side##val_##suffix(struct array *result,                         \
                                 const struct array *array,                    \
                                 const int64_t *dim, struct mask mask) {       \
    static const T nothing = empty;                                            \
    find_extremes(result, array, dim, mask, SEARCH(type, goal, false, NULL),   \
                  &nothing);                                                   \
  }                                                                            \
  DEFINE_MASKED_ENTRIES(side##val_##suffix, side##val_##suffix)                \
  FOR_EACH_MASK(DEFINE_LOCATION, side##loc, 4, suffix, type, goal)             \
  FOR_EACH_MASK(DEFINE_LOCATION, side##loc, 8, suffix, type, goal)

#define DEFINE_EXTREMES(T, suffix, type, least, most)                          \
  DEFINE_EXTREME(T, suffix, type, max, GREATER, least)                         \
  DEFINE_EXTREME(T, suffix, type, min, LESS, most)

DEFINE_EXTREMES(int8_t, i1, INTEGER, INT8_MIN, INT8_MAX)
DEFINE_EXTREMES(int16_t, i2, INTEGER, INT16_MIN, INT16_MAX)
DEFINE_EXTREMES(int32_t, i4, INTEGER, INT32_MIN, INT32_MAX)
DEFINE_EXTREMES(int64_t, i8, INTEGER, INT64_MIN, INT64_MAX)
DEFINE_EXTREMES(float, r4, REAL, -FLT_MAX, FLT_MAX)
DEFINE_EXTREMES(double, r8, REAL, -DBL_MAX, DBL_MAX)

#define DEFINE_FINDLOC(prefix, selection, MASK, T, suffix, type)               \
  void _gfortran_##prefix##findloc0_##suffix(struct array *result,             \
                                             const struct array *array,        \
                                             T value, MASK() int32_t back) {   \
    locate_in_whole(result, sizeof(int64_t), array, selection,                 \
                    SEARCH(type, EQUAL, back, &value));                        \
  }                                                                            \
  void _gfortran_##prefix##findloc1_##suffix(                                  \
      struct array *result, const struct array *array, T value,                \
      const int64_t *dim, MASK() int32_t back) {                               \
    locate_in_lines(result, sizeof(int64_t), array, dim, selection,            \
                    SEARCH(type, EQUAL, back, &value));                        \
  }
#define DEFINE_FINDLOCS(T, suffix, type)                                       \
  FOR_EACH_MASK(DEFINE_FINDLOC, T, suffix, type)

FOR_EACH_INTEGER(DEFINE_FINDLOCS, INTEGER)
FOR_EACH_FLOAT(DEFINE_FINDLOCS, REAL)
FOR_EACH_COMPLEX(DEFINE_FINDLOCS, COMPLEX)
