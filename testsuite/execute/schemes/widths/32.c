// FLAGS: -fheddle-width=32
// SCHEMES: if-master busy-wait split
// TRACE[if-master]: scheme=if-master width=32 grid
// TRACE[busy-wait]: scheme=busy-wait width=32 grid
// TRACE[split]: scheme=split width=32 grid
#include "../parts/widths.h"
