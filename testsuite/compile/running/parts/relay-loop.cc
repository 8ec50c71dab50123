/* Nor has this. Each case must wait as often as main says. */
#include "ahead.h"

static int steps;

static void through_two_files() {
  for (int i = 0; i < steps; i++)
    two_steps();
}

static void sometimes_observed() {
  for (int i = 0; i < steps; i++) {
    observed_step(i == 3);
    step_if(i % 2);
    if (i == 8)
      only_observe();
  }
}

__attribute__((noipa)) static int waits_of(void (*scenario)()) {
  scenario();
  int before = stand_in_log()->waits;
  scenario();
  observe();
  return stand_in_log()->waits - before;
}

int main(int count, char **) {
  steps = STEPS + count - 1;
  map_data();
  CHECK_EQ(waits_of(through_two_files), 1);
  CHECK_EQ(waits_of(sometimes_observed), 3);
}
