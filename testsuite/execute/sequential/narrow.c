// FLAGS: -fheddle-width=4
// TRACE-NOT: width=([^4]|4[0-9])
#include "parts/rows.h"

int main(void) {
  compare_around(4, 32);
  compare_all(300, 17);
}
