// FLAGS: -fheddle-recursion=explicit
// FLAGS[-O0]: -g
// ENV: OMP_STACKSIZE_DEV=16K
#include "parts/shapes.h"
