// FLAGS: -fheddle-width=4
// TRACE: scheme=if-master width=4 grid
// TRACE: scheme=flat width=4 grid
#include "../parts/simd.h"
