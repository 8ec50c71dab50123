// FLAGS: -fheddle-coarsen=3
// TRACE-NOT: width=([^2]|2[^5])
#include "parts/products.h"

int main(void) { compare_around(48); }
