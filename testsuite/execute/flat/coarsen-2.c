// FLAGS: -fheddle-coarsen=2
#include "parts/coarsen.h"
