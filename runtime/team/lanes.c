/* The lanes that share the plain loops of one OpenMP thread. */
#include "runtime/team/self.h"

uint32_t heddle_lane(void) { return heddle_self()->region.copies.rank; }

uint32_t heddle_lane_count(void) { return heddle_self()->region.copies.size; }

/* Their part of the block's AREA, which has BYTES for each lane. */
char *heddle_lanes_area(char *area, uint32_t bytes) {
  uint32_t lanes = heddle_lane_count();
  uint32_t group = thread_in_block(heddle_self()->plan) >> __builtin_ctz(lanes);
  uint32_t offset = group * heddle_area_bytes(bytes, lanes);
  return area + offset;
}
