#include "ahead.h"

float data[SIZE];

void observe() { CHECK_EQ(stand_in_log()->unfinished, 0); }

void step_elsewhere() { shared_step(); }
