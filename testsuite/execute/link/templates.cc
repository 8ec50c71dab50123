// Two files instantiate the same region, and the linker keeps one of them.
// SOURCES: parts/instances.cc
#include "parts/templates.h"

int main() {
  CHECK_EQ(sum_of_squares<long>(10), 285);
  CHECK_NEAR(sum_of_squares<double>(10), 285, 0);
  CHECK_EQ(sum_in_other_file(10), 570);
}
