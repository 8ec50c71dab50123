// FLAGS: -fheddle-width=8
// SCHEMES: if-master busy-wait dynamic
// TRACE[if-master]: scheme=if-master width=8 grid
// TRACE[busy-wait]: scheme=busy-wait width=8 grid
// TRACE[dynamic]: scheme=dynamic width=8 grid
#include "../parts/widths.h"
