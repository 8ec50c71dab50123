// FLAGS: -fheddle-coarsen=4
// TRACE-NOT: width=([^2]|2[^5])
#include "parts/products.h"

int main(void) { compare_around(64); }
