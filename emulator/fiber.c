#include "emulator/fiber.h"

#include "emulator/emulator.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef __x86_64__
#error "the emulator switches stacks on x86-64 only"
#endif

enum {
  SPARE_BYTES = 1 << 20,     /* for a kernel that finds its stack full */
  OVERFLOW_REACH = 16 << 20, /* how far past the end one frame may jump */
  SAVED_REGISTERS = 6
};

/* Pushes the registers that a call preserves, stores the stack pointer in
 *FROM, and pops them from the stack TO. */
void fiber_switch(void **from, void *to);
__asm__(".pushsection .text\n"
        ".type fiber_switch, @function\n"
        "fiber_switch:\n"
        "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "  mov %rsp, (%rdi)\n"
        "  mov %rsi, %rsp\n"
        "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "  ret\n"
        ".size fiber_switch, . - fiber_switch\n"
        ".popsection");

static size_t stack_bytes = 64 << 20;
static char *stack_top;
static void *host_pointer, *fiber_pointer;
static enum fiber_outcome outcome;
static void (*first_function)(const void *);
static const void *first_argument;

size_t emulator_widen_stacks(size_t bytes) {
  if (bytes > stack_bytes && !stack_top)
    stack_bytes = (bytes + SPARE_BYTES - 1) / SPARE_BYTES * SPARE_BYTES;
  return stack_bytes;
}

static void leave(enum fiber_outcome why) {
  outcome = why;
  fiber_switch(&fiber_pointer, host_pointer);
}

void fiber_yield(void) { leave(FIBER_YIELDED); }

void fiber_abandon(void) {
  leave(FIBER_ABANDONED);
  abort();
}

static void start(void) {
  first_function(first_argument);
  leave(FIBER_RETURNED);
}

/* Makes a stack from which fiber_switch returns into start. */
static void *first_frame(void) {
  uintptr_t *frame = (uintptr_t *)stack_top;
  *--frame = 0; /* ends a debugger's backtrace, and aligns the stack */
  *--frame = (uintptr_t)start;
  return frame - SAVED_REGISTERS;
}

static enum fiber_outcome save(struct fiber *fiber) {
  size_t size = stack_top - (char *)fiber_pointer;
  if (size > fiber->capacity) {
    free(fiber->saved);
    fiber->saved = malloc(size);
    fiber->capacity = fiber->saved ? size : 0;
    if (!fiber->saved)
      return FIBER_OUT_OF_MEMORY;
  }
  memcpy(fiber->saved, fiber_pointer, size);
  fiber->size = size;
  return FIBER_YIELDED;
}

enum fiber_outcome fiber_run(struct fiber *fiber, void (*entry)(const void *),
                             const void *argument) {
  if (!stack_top) {
    char *stack = emulator_map(stack_bytes + SPARE_BYTES);
    if (!stack)
      return FIBER_OUT_OF_MEMORY;
    stack_top = stack + stack_bytes + SPARE_BYTES;
  }
  first_function = entry;
  first_argument = argument;
  fiber_switch(&host_pointer, fiber->size ? memcpy(stack_top - fiber->size,
                                                   fiber->saved, fiber->size)
                                          : first_frame());
  return outcome == FIBER_YIELDED ? save(fiber) : outcome;
}

bool fiber_overflowed_at(const void *address) {
  uintptr_t end = (uintptr_t)stack_top - stack_bytes - SPARE_BYTES;
  return end - (uintptr_t)address <= OVERFLOW_REACH;
}

bool fiber_stack_holds(const void *address) {
  return (uintptr_t)stack_top - (uintptr_t)address <= stack_bytes + SPARE_BYTES;
}
