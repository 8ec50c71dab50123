/* Loops that libgomp's interface deals out, going down and through zero. */
// LEVELS: -O2
#include "check.h"

static void run(int low, int high) {
  int down = 0;
  int up = 0;
  int i = 0;
#pragma omp target parallel num_threads(7) map(down, up, i)
  {
#pragma omp for schedule(runtime) lastprivate(conditional : down) lastprivate(i)
    for (i = high; i > low; i -= 2) {
      if (i % 3)
        continue;
      down = i;
    }
#pragma omp for ordered lastprivate(conditional : up)
    for (int j = low; j < high; j++)
      if (j % 11 == 0)
        up = j;
  }
  CHECK_EQ(down, -36);
  CHECK_EQ(i, -40);
  CHECK_EQ(up, 44);
}

int main(void) { run(-40, 50); }
