/* Each case runs constructs, and must wait as often as main says. */
#include "ahead.h"

#define APART __attribute__((noinline))

static struct stand_in_log *calls;
static int steps;

APART static void relay() { STEP(); }

APART static void relay_that_may_observe(bool observes) {
  if (observes)
    observe();
  STEP();
  if (observes)
    observe();
}

APART static void relay_that_may_throw(bool throws) {
  STEP();
  if (throws)
    throw 1;
}

APART static void calculate(int *counter) { *counter += steps; }

static void plain_loop() {
  for (int i = 0; i < steps; i++) {
#pragma omp target update to(data[ : 2])
#pragma omp target data map(data)
    STEP();
  }
}

static void through_functions() {
  int counter = 0;
  for (int i = 0; i < steps; i++) {
    relay();
    calculate(&counter);
    relay_that_may_observe(counter < 0);
  }
}

static void sometimes_observed() {
  for (int i = 0; i < steps; i++) {
    STEP();
    if (i % 10 == 3)
      observe();
    relay_that_may_observe(i == 5);
  }
}

static void left_by_exception() {
  try {
    for (int i = 0;; i++)
      relay_that_may_throw(i == steps);
  } catch (int) {
    observe();
  }
}

static void volatile_and_atomic() {
  for (int i = 0; i < steps; i++) {
    STEP();
    CHECK_EQ(*(volatile int *)&calls->unfinished, 0);
    STEP();
    CHECK_EQ(__atomic_load_n(&calls->unfinished, __ATOMIC_RELAXED), 0);
  }
}

static void another_copy() {
  for (int i = 0; i < steps; i++)
    shared_step();
  observe();
  relay();
  observe();
  step_elsewhere();
}

static void on_the_host() {
  for (int i = 0; i < steps; i++) {
    STEP();
#pragma omp target if (steps < 0)
    if (omp_is_initial_device())
      data[1] += (float)*(volatile int *)&calls->unfinished;
  }
  CHECK_EQ(data[1], 0);
}

/* These two stand for managed memory, which a kernel would be writing. */
static void device_pointer_to_host() {
  int *visible = &calls->unfinished, seen = 0;
  for (int i = 0; i < steps; i++) {
#pragma omp target is_device_ptr(visible)
    *visible = 0;
    seen += *visible;
  }
  CHECK_EQ(seen, 0);
}

static void pointer_in_structure() {
  struct {
    int *visible;
  } holder = {&calls->unfinished};
  int seen = 0;
  for (int i = 0; i < steps; i++) {
#pragma omp target firstprivate(holder)
    *holder.visible = 0;
    seen += calls->unfinished;
  }
  CHECK_EQ(seen, 0);
}

static void printing() {
  for (int i = 0; i < steps; i++) {
#pragma omp target
    printf("%d\n", i);
  }
}

static void polling() {
  for (int i = 0; i < steps; i++) {
#pragma omp target
    while (*(volatile float *)data == 0)
      continue;
  }
}

static void chain_with_nowait() {
  for (int i = 0; i < steps; i++) {
#pragma omp target nowait depend(inout : data)
    data[0]++;
  }
  CHECK_EQ(*(volatile int *)&calls->unfinished, steps);
#pragma omp taskwait
}

/* Nothing is still held back for a graph when the program can tell. */
static void replayed_chain() {
  int graphs = calls->graph_launches, length = 50 * steps + 3;
  for (int i = 0; i < length; i++) {
#pragma omp target nowait depend(inout : data)
    data[0]++;
  }
  CHECK_EQ(*(volatile int *)&calls->unfinished, length);
  CHECK(calls->graph_launches > graphs);
#pragma omp taskwait
}

__attribute__((noipa)) static int waits_of(void (*scenario)()) {
  int before = calls->waits;
  scenario();
  observe();
  return calls->waits - before;
}

int main(int count, char **) {
  calls = stand_in_log();
  steps = STEPS + count - 1;
#pragma omp target enter data map(to : data)
  CHECK_EQ(waits_of(plain_loop), 1);
  CHECK_EQ(waits_of(through_functions), 1);
  CHECK_EQ(waits_of(sometimes_observed), 2 + 2 + 1);
  CHECK_EQ(waits_of(left_by_exception), 1);
  CHECK_EQ(waits_of(volatile_and_atomic), 2 * STEPS);
  CHECK_EQ(waits_of(another_copy), STEPS + 2);
  CHECK_EQ(waits_of(on_the_host), STEPS);
  CHECK_EQ(waits_of(device_pointer_to_host), STEPS);
  CHECK_EQ(waits_of(pointer_in_structure), STEPS);
  CHECK_EQ(waits_of(printing), STEPS);
  CHECK_EQ(waits_of(polling), STEPS);
  CHECK_EQ(waits_of(chain_with_nowait), 1);
  CHECK_EQ(waits_of(replayed_chain), 1);
}
