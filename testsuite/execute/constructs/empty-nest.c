/* An empty loop whose step is a variable gets a small grid. */
// TRACE-NOT: grid=[0-9]{5}
#include "check.h"

int main(void) {
  volatile int bounds[] = {30, 15, 5};
  int first = bounds[0], end = bounds[1], step = bounds[2], ran = 0;
#pragma omp target teams distribute parallel for collapse(2) map(ran)
  for (int i = 0; i < 10; i++)
    for (int j = first; j < end; j += step)
      ran = 1;
  CHECK_EQ(ran, 0);
}
