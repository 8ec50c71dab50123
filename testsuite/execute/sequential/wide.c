/* Only a loop that accumulates nothing can have more lanes than a warp. */
// FLAGS: -fheddle-width=64 -fheddle-coarsen=3
// TRACE: width=64
// TRACE-NOT: width=[^36]
#include "parts/rows.h"

int main(void) {
  compare_around(32, 96);
  COMPARE_AT(deep, 7, 64);
  COMPARE_AT(deep, 3, 193);
}
