/* The ordered construct, and doacross dependences. A lone thread runs the
   iterations in order anyway. */
#include "runtime/openmp/loop.h"
#include "runtime/team/spin.h"

static OUT_OF_LINE void await(uint64_t *counter, uint64_t least) {
  struct spin spin = {0};
  while (PEEK(counter) < least)
    spin_once(&spin);
  fence();
}

INLINE void publish(uint64_t *counter, uint64_t value) {
  fence();
  POKE(counter, value);
}

/* The turn belongs to a whole chunk, whose iterations need not all enter. */
void GOMP_ordered_start(void) {
  const struct dealing *loop = own_dealing();
  if (loop->meeting)
    await(&loop->meeting->turn, loop->first);
}

void GOMP_ordered_end(void) {}

void heddle_pass_turn(void) {
  const struct dealing *loop = own_dealing();
  if (!loop->meeting)
    return;
  await(&loop->meeting->turn, loop->first);
  publish(&loop->meeting->turn, loop->end);
}

/* A thread's progress is a position in the whole nest, in row-major order:
   each of its iterations before that is over. */
INLINE uint64_t *progress(struct meeting *meeting, uint64_t thread) {
  return &meeting->words[meeting->dimensions + thread];
}

/* GCC 12 adds a sink's negative offset without sign extension if the loop's
   variable is unsigned, which leaves only an index's low bits right. */
static uint64_t unwrapped(uint64_t index, uint64_t count) {
  for (int bits = 32; bits >= 8 && index >= count; bits /= 2)
    index &= ((uint64_t)1 << bits) - 1;
  return index;
}

/* INNER holds the indices after the first; null stands for zeros. */
static uint64_t position_of(const struct meeting *meeting, uint64_t outer,
                            const uint64_t *inner) {
  uint64_t position = outer;
  for (uint32_t dimension = 1; dimension < meeting->dimensions; dimension++) {
    uint64_t count = meeting->words[dimension];
    position =
        position * count + (inner ? unwrapped(inner[dimension - 1], count) : 0);
  }
  return position;
}

INLINE uint64_t owner_of(const struct dealing *loop, uint64_t iteration) {
  if (loop->chunk)
    return iteration / loop->chunk % thread_count();
  uint64_t share = loop->count / thread_count();
  uint64_t longer = loop->count % thread_count();
  return iteration < longer * (share + 1) ? iteration / (share + 1)
                                          : (iteration - longer) / share;
}

void GOMP_doacross_post(const uint64_t *indices) {
  struct meeting *meeting = own_dealing()->meeting;
  if (meeting)
    publish(progress(meeting, own_number()),
            position_of(meeting, indices[0], indices + 1) + 1);
}

/* For the iterations that have not posted. */
void heddle_post_chunk(void) {
  const struct dealing *loop = own_dealing();
  publish(progress(loop->meeting, own_number()),
          position_of(loop->meeting, loop->end, NULL));
}

void GOMP_doacross_wait(uint64_t outer, const uint64_t *inner) {
  const struct dealing *loop = own_dealing();
  outer = unwrapped(outer, loop->count);
  if (!loop->meeting || outer >= loop->count)
    return;
  uint64_t owner = owner_of(loop, outer);
  if (owner != own_number())
    await(progress(loop->meeting, owner),
          position_of(loop->meeting, outer, inner) + 1);
}

void GOMP_doacross_ull_post(const uint64_t *indices) {
  GOMP_doacross_post(indices);
}

void GOMP_doacross_ull_wait(uint64_t outer, const uint64_t *inner) {
  GOMP_doacross_wait(outer, inner);
}
