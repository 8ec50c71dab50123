/* Runs a loop nest on the host, with one thread, and on the device, over many
   shapes, and compares the results. Tests set OMP_NUM_THREADS=1. */
#ifndef HEDDLE_TEST_NESTS_H
#define HEDDLE_TEST_NESTS_H

#include "check.h"

#include <string.h>

enum { ELEMENTS = 1 << 15, MOST_ROWS = 4096 };

/* Row i of a ragged array runs from START[i] to START[i + 1]. The arrays are
   already mapped, and each row's own results may go to ROW(i). */
#define NEST(name)                                                             \
  static long name(int rows, int length, const int *start, const long *in,     \
                   long *out)
#define ROW(i) out[ELEMENTS + (i)]

typedef long nest_function(int, int, const int *, const long *, long *);

struct shape {
  int rows, length;
};

/* Empty, short, around a warp, around a block, and long enough to hand over. */
static const struct shape usual_shapes[] = {
    {0, 5},  {1, 0},   {1, 1},    {3, 2},    {70, 7},   {9, 32},
    {5, 33}, {7, 257}, {3100, 3}, {3, 2049}, {1, 20011}};

static long nest_input[ELEMENTS];
static int nest_start[MOST_ROWS + 1];

/* Skewed, with empty rows. The middle one is three times LENGTH, if it fits. */
static inline void fill_input(struct shape shape) {
  for (long i = 0; i < ELEMENTS; i++)
    nest_input[i] = (i * 7919 + (i >> 3) * 31) % 2003 - 1000;
  int longest = shape.length * (shape.length < ELEMENTS / 8 ? 3 : 1);
  for (int i = 0; i < shape.rows; i++)
    nest_start[i + 1] =
        nest_start[i] + (i == shape.rows / 2 ? longest
                         : i % 4 == 1        ? 0
                                             : shape.length / (1 + i % 7));
}

enum { OUTPUTS = ELEMENTS + MOST_ROWS };

static inline long run_nest(nest_function *nest, struct shape shape, long *out,
                            int device) {
  int usual = omp_get_default_device();
  long result;
  for (int i = 0; i < OUTPUTS; i++)
    out[i] = i % 11;
  omp_set_default_device(device);
#pragma omp target data map(to : nest_input, nest_start)                       \
    map(tofrom : out[ : OUTPUTS])
  result = nest(shape.rows, shape.length, nest_start, nest_input, out);
  omp_set_default_device(usual);
  return result;
}

static inline void compare_runs(const char *name, nest_function *model,
                                int model_device, nest_function *nest,
                                struct shape shape) {
  static long want[OUTPUTS + 1], got[OUTPUTS + 1];
  fill_input(shape);
  want[OUTPUTS] = run_nest(model, shape, want, model_device);
  got[OUTPUTS] = run_nest(nest, shape, got, omp_get_default_device());
  for (int i = 0; i <= OUTPUTS; i++)
    if (got[i] != want[i])
      CHECK_FAIL("%s, %d by %d: %s %d is %ld, not %ld", name, shape.rows,
                 shape.length,
                 i < ELEMENTS  ? "element"
                 : i < OUTPUTS ? "row"
                               : "result",
                 i < OUTPUTS ? i % ELEMENTS : 0, got[i], want[i]);
}

#define COMPARE_WITH(model, nest, rows, length)                                \
  compare_runs(#nest, model, omp_get_initial_device(), nest,                   \
               (struct shape){rows, length})

#define COMPARE_AT(nest, rows, length) COMPARE_WITH(nest, nest, rows, length)

#define FOR_USUAL_SHAPES(nest, model_device)                                   \
  for (size_t s = 0; s < sizeof usual_shapes / sizeof *usual_shapes; s++)      \
  compare_runs(#nest, nest, model_device, nest, usual_shapes[s])

#define COMPARE(nest) FOR_USUAL_SHAPES(nest, omp_get_initial_device())

/* Compares two runs on the device. */
#define REPEAT(nest) FOR_USUAL_SHAPES(nest, omp_get_default_device())

static inline long bits_of(double value) {
  long bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

#endif
