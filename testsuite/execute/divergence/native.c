// FLAGS: -fheddle-recursion=native
// LEVELS: -O2
// ENV: OMP_STACKSIZE_DEV=16K
#include "parts/shapes.h"
