// FLAGS: -fheddle-recursion=native
// LEVELS: -O2
// ARGS: 1000000000
// STATUS: 1
// OUTPUT: stack overflow in 'plunge' \(.*overflow.h:5\); set OMP_STACKSIZE_DEV to more than [0-9]+K
#include "parts/overflow.h"
