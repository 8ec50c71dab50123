// SCHEMES: auto busy-wait
// TRACE[auto]: scheme=if-master width=32
// TRACE[busy-wait]: scheme=busy-wait
#include "../parts/simd.h"
