/* Arrays that grow. One starts as zeros, and its items are for free. */
#ifndef HEDDLE_VECTOR_H
#define HEDDLE_VECTOR_H

#include "libgomp-nvptx/report.h"

#include <string.h>

#define VECTOR(type)                                                           \
  struct {                                                                     \
    __typeof__(type) *items;                                                   \
    size_t count, room;                                                        \
  }

/* Each returns the new item's address. */
#define INSERT(vector, index, ...)                                             \
  __extension__({                                                              \
    __auto_type vector_ = (vector);                                            \
    size_t index_ = (index);                                                   \
    __typeof__(*vector_->items) item_ = __VA_ARGS__;                           \
    size_t size_ = sizeof(__typeof__(item_));                                  \
    if (vector_->count == vector_->room) {                                     \
      vector_->room = vector_->room ? 2 * vector_->room : 8;                   \
      vector_->items = reallocate(vector_->items, vector_->room, size_);       \
    }                                                                          \
    if (index_ < vector_->count++)                                             \
      memmove(vector_->items + index_ + 1, vector_->items + index_,            \
              (vector_->count - 1 - index_) * size_);                          \
    vector_->items[index_] = item_;                                            \
    &vector_->items[index_];                                                   \
  })

#define APPEND(vector, ...) INSERT(vector, (vector)->count, __VA_ARGS__)

/* Of an array of so many items. */
#define APPEND_ALL(vector, array, length)                                      \
  do {                                                                         \
    __auto_type vector_ = (vector);                                            \
    size_t length_ = (length), size_ = sizeof *vector_->items;                 \
    if (vector_->count + length_ > vector_->room) {                            \
      vector_->room = 2 * vector_->count + length_;                            \
      vector_->items = reallocate(vector_->items, vector_->room, size_);       \
    }                                                                          \
    if (length_)                                                               \
      memcpy(vector_->items + vector_->count, (array), length_ * size_);       \
    vector_->count += length_;                                                 \
  } while (0)

#define EACH(name, vector)                                                     \
  for (__auto_type name = (vector).items;                                      \
       name && name < (vector).items + (vector).count; name++)

/* Keeps the items for which TEST holds, in order. */
#define KEEP(name, vector, test)                                               \
  do {                                                                         \
    size_t kept_ = 0;                                                          \
    EACH (name, vector)                                                        \
      if (test)                                                                \
        (vector).items[kept_++] = *name;                                       \
    (vector).count = kept_;                                                    \
  } while (0)

#endif
