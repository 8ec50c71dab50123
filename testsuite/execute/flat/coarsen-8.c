// FLAGS: -fheddle-coarsen=8
#include "parts/coarsen.h"
