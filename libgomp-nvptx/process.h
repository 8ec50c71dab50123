/* Facts about the process that the plugin is in. */
#ifndef HEDDLE_PROCESS_H
#define HEDDLE_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
  uintptr_t start;
  size_t size;
};

static inline bool is_in_span(struct span span, const void *address) {
  return (uintptr_t)address - span.start < span.size;
}

static inline bool span_holds(struct span whole, struct span part) {
  uintptr_t offset = part.start - whole.start;
  return offset < whole.size && part.size <= whole.size - offset;
}

static inline bool spans_overlap(struct span a, struct span b) {
  return a.start - b.start < b.size || b.start - a.start < a.size;
}

/* On a clock that only goes forward. */
uint64_t nanoseconds(void);

/* The calling thread's. */
struct span own_stack(void);

/* Whether the process has all those bytes. It costs a system call. */
bool is_host_memory(const void *address, size_t size);

/* Ways in which code that Heddle did not link goes straight to libgomp. */
enum { USES_TASKS_UNSEEN = 1, MOVES_DATA_UNSEEN = 2 };

/* What the code loaded so far may do, by the functions that it imports. */
unsigned habits_of_program(void);

#endif
