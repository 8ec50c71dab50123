// FLAGS: -fheddle-width=2
// SCHEMES: if-master split
// TRACE[if-master]: scheme=if-master width=2 grid
// TRACE[split]: scheme=split width=2 grid
#include "../parts/widths.h"
