/* What waits for a detached task goes on only once another thread has
   fulfilled its event. */
#include "check.h"

enum wait { TASKWAIT, TASKGROUP, DEPENDENCE };

static void run(enum wait wait) {
  omp_event_handle_t posted = 0;
  int value = 0;
#pragma omp target parallel num_threads(2) map(posted, value)
  if (omp_get_thread_num() == 0) {
    CHECK_ON_DEVICE();
    omp_event_handle_t event;
#pragma omp taskgroup
    {
#pragma omp task detach(event) depend(out : value)
#pragma omp atomic write seq_cst
      posted = event;
      if (wait == TASKWAIT) {
#pragma omp taskwait
        CHECK_EQ(value, 1);
      } else if (wait == DEPENDENCE) {
#pragma omp task depend(in : value)
        CHECK_EQ(value, 1);
      }
    }
    CHECK_EQ(value, 1);
  } else {
    omp_event_handle_t event = 0;
    for (int turn = 0; !event || turn < 100; turn++) {
#pragma omp taskyield
#pragma omp atomic read seq_cst
      event = posted;
    }
    value = 1;
    omp_fulfill_event(event);
  }
}

/* Neither sibling depends on the detached task, so one thread is enough. */
static void fulfil_in_sibling(void) {
  int input = 1;
  int output = 0;
  int other = 0;
#pragma omp target map(input, output, other)
  {
    omp_event_handle_t event;
#pragma omp task detach(event) depend(in : input) depend(out : output)         \
    shared(output)
    output = input;
#pragma omp task depend(in : input) depend(out : other) shared(other)
    other = input;
#pragma omp task depend(mutexinoutset : other)
    omp_fulfill_event(event);
#pragma omp task depend(inout : output) shared(output)
    output += other;
  }
  CHECK_EQ(output, 2);
}

int main(void) {
  fulfil_in_sibling();
  run(TASKWAIT);
  run(TASKGROUP);
  run(DEPENDENCE);
}
