// FLAGS: -fheddle-coarsen=2 -fheddle-scheme=if-master -fheddle-width=8
#include "parts/coarsen.h"
