/* The items of depend clauses, in the array that GCC passes to libgomp. The
   libgomp plugin reads it for nowait constructs, and the device for tasks. */
#ifndef HEDDLE_DEPENDENCES_H
#define HEDDLE_DEPENDENCES_H

#include <stdbool.h>
#include <stddef.h>

struct dependence {
  const void *address; /* null for omp_all_memory */
  bool writes;
};

/* The array is {count, writers, ADDRESSES}, or else {0, count, writers,
   mutexinoutsets, readers, ADDRESSES, DEPOBJS}. Writers come first. It is null
   if there is no clause. */
static inline size_t dependence_count(void *const *depend) {
  return depend ? (size_t)(depend[0] ? depend[0] : depend[1]) : 0;
}

static inline struct dependence dependence_at(void *const *depend,
                                              size_t index) {
  enum { DEPOBJ_IN = 1 };
  if (depend[0])
    return (struct dependence){depend[2 + index], index < (size_t)depend[1]};
  size_t writers = (size_t)depend[2] + (size_t)depend[3];
  void *const *entry = depend[5 + index];
  if (index < writers + (size_t)depend[4])
    return (struct dependence){entry, index < writers};
  return (struct dependence){entry[0], (size_t)entry[1] != DEPOBJ_IN};
}

/* Whether sibling tasks with these two must run one after the other. */
static inline bool are_ordered(struct dependence a, struct dependence b) {
  return (a.writes || b.writes) &&
         (a.address == b.address || !a.address || !b.address);
}

#endif
