// FLAGS: -fheddle-width=64
// SCHEMES: if-master busy-wait
// TRACE[if-master]: scheme=if-master width=64 grid
// TRACE[busy-wait]: scheme=busy-wait width=64 grid
#include "../parts/widths.h"
