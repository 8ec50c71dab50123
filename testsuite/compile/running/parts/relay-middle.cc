/* This file has no region. */
#include "ahead.h"

void two_steps() {
  step();
  step_if(true);
}

void observed_step(bool observes) {
  step();
  if (observes)
    observe();
}

void only_observe() { observe(); }
