// FLAGS: -fheddle-select-limit=64
#include "parts/choices.h"
