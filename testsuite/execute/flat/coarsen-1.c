// FLAGS: -fheddle-coarsen=1 -fheddle-scheme=if-master -fheddle-width=8
#include "parts/coarsen.h"
