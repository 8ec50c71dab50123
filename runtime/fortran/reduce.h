/* The lines of an array, under a mask. */
#ifndef HEDDLE_RUNTIME_REDUCE_H
#define HEDDLE_RUNTIME_REDUCE_H

#include "runtime/fortran/array.h"

struct mask {
  const struct array *array; /* or null */
  bool selects_none;
};

/* Either takes null for an absent argument. */
static inline struct mask array_mask(const struct array *array) {
  return (struct mask){array, false};
}
static inline struct mask scalar_mask(const int32_t *value) {
  return (struct mask){NULL, value && !*value};
}

struct line {
  const char *items, *flags;
  int64_t length, item_step, flag_step;
};

static inline struct line line_of(const struct array *array, int dimension,
                                  int64_t position, struct mask mask) {
  return (struct line){
      .items = heddle_line(array, dimension, position),
      .flags = mask.array ? heddle_line(mask.array, dimension, position) : NULL,
      .length = mask.selects_none ? 0 : extent(array, dimension),
      .item_step = step(array, dimension),
      .flag_step = mask.array ? step(mask.array, dimension) : 0};
}

static inline const char *item(struct line line, int64_t i) {
  return line.items + i * line.item_step;
}

/* The first byte of a logical of any kind holds its value. */
static inline bool is_selected(struct line line, int64_t i) {
  return !line.flags || line.flags[i * line.flag_step];
}

/* The entry points of NAME(array, dim, mask), which call WORKER. */
#define DEFINE_MASKED_ENTRIES(name, worker)                                    \
  void _gfortran_##name(struct array *result, const struct array *array,       \
                        const int64_t *dim) {                                  \
    worker(result, array, dim, array_mask(NULL));                              \
  }                                                                            \
  void _gfortran_m##name(struct array *result, const struct array *array,      \
                         const int64_t *dim, const struct array *mask) {       \
    worker(result, array, dim, array_mask(mask));                              \
  }                                                                            \
  void _gfortran_s##name(struct array *result, const struct array *array,      \
                         const int64_t *dim, const int32_t *mask) {            \
    worker(result, array, dim, scalar_mask(mask));                             \
  }

#endif
