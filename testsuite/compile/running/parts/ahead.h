/* For a program on the stand-in driver, whose kernels end as late as they may.
 */
#include "check.h"

#include <atomic>

/* As in stand-in-cuda.h, which is C. */
struct stand_in_log {
  std::atomic<int> uploads, downloads, waits, launches, cooperative_launches;
  std::atomic<int> graph_launches, graph_updates, others[4];
  int unfinished;
};

extern "C" struct stand_in_log *stand_in_log(void);

enum { SIZE = 64, STEPS = 20 };
extern float data[SIZE];

/* These are in another file. The first checks that every kernel has ended. */
void observe();
void step_elsewhere();

/* In relay-step.cc and relay-middle.cc. */
void step();
void step_if(bool is_wanted);
void map_data();
void two_steps();
void observed_step(bool observes);
void only_observe();

#define STEP() _Pragma("omp target") data[0]++

/* That file has a copy of this too, which is not optimised. */
__attribute__((noinline)) inline void shared_step() { STEP(); }
