// FLAGS: -fheddle-coarsen=3
#include "parts/coarsen.h"
