/* Fibers that all run at one stack address, as a GPU's threads do: a pointer
   into another thread's stack reaches the reader's own. A suspended fiber keeps
   a copy of the part that it uses. */
#ifndef HEDDLE_EMULATOR_FIBER_H
#define HEDDLE_EMULATOR_FIBER_H

#include <stdbool.h>
#include <stddef.h>

struct fiber {
  char *saved;
  size_t size; /* 0 until it has run */
  size_t capacity;
};

enum fiber_outcome {
  FIBER_RETURNED,
  FIBER_YIELDED,
  FIBER_ABANDONED,
  FIBER_OUT_OF_MEMORY
};

/* Runs a fiber until it stops. One that has not yet run starts in ENTRY. */
enum fiber_outcome fiber_run(struct fiber *fiber, void (*entry)(const void *),
                             const void *argument);
void fiber_yield(void);
/* May be called from a signal handler. */
_Noreturn void fiber_abandon(void);
bool fiber_stack_holds(const void *address);
bool fiber_overflowed_at(const void *address);

#endif
