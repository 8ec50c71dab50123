#include "ahead.h"

void step() { STEP(); }

void step_if(bool is_wanted) {
  if (is_wanted)
    STEP();
}

void map_data() {
#pragma omp target enter data map(to : data)
}
