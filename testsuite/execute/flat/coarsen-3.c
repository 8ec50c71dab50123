// FLAGS: -fheddle-coarsen=3 -fheddle-scheme=if-master -fheddle-width=8
#include "parts/coarsen.h"
