/* The end of a thread's stack, on the emulator. */
#include "runtime/stack.h"

/* The emulator runs one kernel at a time. */
static uintptr_t stack_end;

void heddle_stack_set_end(uintptr_t end) { stack_end = end; }

bool heddle_stack_is_past_end(uintptr_t address) { return address < stack_end; }
