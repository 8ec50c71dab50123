/* The end of a thread's stack, on a GPU: one word in each block's memory. */
#include "port.h"
#include "runtime/stack.h"

/* Local addresses have 32 bits. */
static
    __attribute__((address_space(3), loader_uninitialized)) uint32_t stack_end;

void heddle_stack_set_end(uintptr_t end) {
  if (!(heddle_port_thread(0) | heddle_port_thread(1) | heddle_port_thread(2)))
    stack_end = (uint32_t)end;
  heddle_port_block_barrier(); /* all threads; publishes the end */
}

bool heddle_stack_is_past_end(uintptr_t address) {
  return (int32_t)((uint32_t)address - stack_end) < 0;
}
