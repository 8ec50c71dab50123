// FLAGS: -fheddle-coarsen=8 -fheddle-scheme=if-master -fheddle-width=8
#include "parts/coarsen.h"
