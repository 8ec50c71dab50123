// SCHEMES: auto serial busy-wait split
// TRACE[auto]: scheme=if-master width=32
// TRACE[serial]: scheme=serial
// TRACE[busy-wait]: scheme=busy-wait
// TRACE[split]: scheme=split
#include "../parts/simd.h"
