// FLAGS: -fheddle-width=32
// TRACE: scheme=if-master width=32 grid
// TRACE: scheme=flat width=32 grid
#include "../parts/simd.h"
