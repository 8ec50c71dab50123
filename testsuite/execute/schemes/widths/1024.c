// FLAGS: -fheddle-width=1024
// SCHEMES: if-master busy-wait
// TRACE[if-master]: scheme=if-master width=1024 grid
// TRACE[busy-wait]: scheme=busy-wait width=1024 grid
#include "../parts/widths.h"
