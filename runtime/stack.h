/* Where a thread's stack must end. All threads see theirs at one address, and
   it grows downwards. Each port keeps the end in its own way. */
#ifndef HEDDLE_RUNTIME_STACK_H
#define HEDDLE_RUNTIME_STACK_H

#include <stdbool.h>
#include <stdint.h>

/* Every thread of the block makes the same call. */
void heddle_stack_set_end(uintptr_t end);
bool heddle_stack_is_past_end(uintptr_t address);

#endif
