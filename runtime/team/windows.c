/* Windows: parts of a block's shared memory that stand for the start of an
   array. One that the launch left shut has no bytes, so it holds nothing. */
#include "runtime/team/self.h"

typedef void visitor(char *in_array, char *in_window);

INLINE uint32_t window_bytes(uint32_t number) {
  return heddle_window_field(heddle_self()->windows.setting, 1 + number);
}

INLINE char *window_start(uint32_t number) {
  uint32_t offset = heddle_window_field(heddle_self()->windows.setting, 0);
  for (uint32_t i = 0; i < number; i++)
    offset += heddle_round_up(window_bytes(i), 16);
  return (char *)heddle_port_shared_memory() + offset;
}

INLINE uint64_t offset_in(uint32_t number, const char *address) {
  return (uintptr_t)address - (uintptr_t)heddle_self()->windows.arrays[number];
}

void heddle_place_windows(uint64_t setting) {
  heddle_self()->windows.setting = setting;
}

void heddle_aim_window(uint32_t number, char *array) {
  heddle_self()->windows.arrays[number] = array;
}

INLINE struct windows *note(void) {
  return (struct windows *)((char *)heddle_port_shared_memory() +
                            heddle_near_layout(heddle_self()->plan, 0).note);
}

_Static_assert(sizeof(struct windows) <= HEDDLE_WINDOW_NOTE_BYTES,
               "see plan.h");

void heddle_read_window_note(void) { heddle_self()->windows = *note(); }

/* Every thread of the block makes these three calls. */
void heddle_publish_windows(void) {
  const struct self *self = heddle_self();
  if (self->plan->note_bytes && thread_in_block(self->plan) == 0)
    *note() = self->windows;
  if (self->plan->note_bytes || self->windows.setting)
    heddle_port_block_barrier();
}

void heddle_sync_windows(void) {
  if (heddle_self()->windows.setting)
    heddle_port_block_barrier();
}

void heddle_visit_window(uint32_t number, uint32_t unit, visitor *visit) {
  const struct self *self = heddle_self();
#pragma clang loop unroll(disable)
  for (uint32_t at = thread_in_block(self->plan) * unit;
       at < window_bytes(number); at += threads_in_block(self->plan) * unit)
    visit(self->windows.arrays[number] + at, window_start(number) + at);
}

int32_t heddle_window_holds(uint32_t number, const char *address) {
  return offset_in(number, address) < window_bytes(number);
}

char *heddle_window_entry(uint32_t number, const char *address) {
  return window_start(number) + offset_in(number, address);
}
