/* A region waits for a task that uses the device and changes a variable which
   the region has already captured. */
#include "check.h"

int main(void) {
  int x = 1, y = 0;
  double captured = 10;
#pragma omp parallel num_threads(1)
#pragma omp single
  {
#pragma omp task depend(out : x) shared(x, captured)
    {
#pragma omp target map(tofrom : x)
      x *= 2;
      captured = 99;
    }
    double before = captured;
#pragma omp target nowait depend(in : x) map(to : x) map(from : y)             \
    firstprivate(captured)
    {
      CHECK_ON_DEVICE();
      y = x + (int)captured;
    }
#pragma omp taskwait
    CHECK_EQ(y, 2 + before);
  }
}
