// FLAGS: -fheddle-width=1
// SCHEMES: if-master busy-wait split dynamic
// TRACE[if-master]: scheme=if-master width=1 grid
// TRACE[busy-wait]: scheme=busy-wait width=1 grid
// TRACE[split]: scheme=split width=1 grid
// TRACE[dynamic]: scheme=dynamic width=1 grid
#include "../parts/widths.h"
