/* Deeper than either device's usual stack allows. */
// LEVELS: -O2
// ARGS[gpu]: 1500
// ARGS[emulator]: 12000000
// ENV[gpu]: OMP_STACKSIZE_DEV=32K
// ENV[emulator]: OMP_STACKSIZE_DEV=400M
#include "parts/overflow.h"
