/* Windows: parts of a block's shared memory that stand for the start of an
   array. One that the launch left shut has no bytes, so it holds nothing. */
#include "runtime/team/self.h"

typedef void visitor(char *in_array, char *in_window);

INLINE uint32_t window_bytes(uint32_t number) {
  return heddle_window_field(heddle_self()->windows, 1 + number);
}

INLINE char *window_start(uint32_t number) {
  uint32_t offset = heddle_window_field(heddle_self()->windows, 0);
  for (uint32_t i = 0; i < number; i++)
    offset += heddle_round_up(window_bytes(i), 16);
  return (char *)heddle_port_shared_memory() + offset;
}

INLINE uint64_t offset_in(uint32_t number, const char *address) {
  return (uintptr_t)address - (uintptr_t)heddle_self()->window_arrays[number];
}

void heddle_place_windows(uint64_t setting) {
  heddle_self()->windows = setting;
}

void heddle_aim_window(uint32_t number, char *array) {
  heddle_self()->window_arrays[number] = array;
}

/* Every thread of the block makes these two calls. */
void heddle_sync_windows(void) {
  if (heddle_self()->windows)
    heddle_port_block_barrier();
}

void heddle_visit_window(uint32_t number, uint32_t unit, visitor *visit) {
  const struct self *self = heddle_self();
#pragma clang loop unroll(disable)
  for (uint32_t at = thread_in_block(self->plan) * unit;
       at < window_bytes(number); at += threads_in_block(self->plan) * unit)
    visit(self->window_arrays[number] + at, window_start(number) + at);
}

int32_t heddle_window_holds(uint32_t number, const char *address) {
  return offset_in(number, address) < window_bytes(number);
}

char *heddle_window_entry(uint32_t number, const char *address) {
  return window_start(number) + offset_in(number, address);
}
