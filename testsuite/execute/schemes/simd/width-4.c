// FLAGS: -fheddle-width=4 -fheddle-scheme=split
// TRACE: scheme=split width=4 grid
// TRACE: scheme=flat width=4 grid
#include "../parts/simd.h"
