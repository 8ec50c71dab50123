// FLAGS: -fheddle-coarsen=1
#include "parts/coarsen.h"
