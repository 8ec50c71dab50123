// Threads have the host run regions, on mapped objects and on their own.
// GCC: 13
// OUTPUT: ^from the device$
// OUTPUT: ^from the host$
#include "check.h"

#pragma omp requires reverse_offload

enum { LARGE = 40000 };

static int visits;
static void visit(void) { visits += omp_is_initial_device(); }
#pragma omp declare target to(visit) device_type(host)

int main(void) {
  static int large[LARGE];
  int kept = 1;
#pragma omp target map(to : kept) map(from : large)
  {
    puts("from the device");
    kept = 2;
    int own[3] = {4, 5, 6}, *pointer = own, copy = 9;
#pragma omp target device(ancestor : 1) map(kept, pointer[1 : 2])              \
    map(always, from : large) firstprivate(copy)
    {
      puts("from the host");
      CHECK_EQ(kept, 1); // It is present, so nothing is copied.
      kept = 3;
      pointer[2] += pointer[1] + copy++;
      for (int i = 0; i < LARGE; i++)
        large[i] = i;
    }
    CHECK(kept == 2 && own[2] == 20 && copy == 9);
    large[LARGE - 1]++;
  }
  CHECK(kept == 3 && large[LARGE - 1] == LARGE);

  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 70; i++) {
    int doubled = 0;
#pragma omp target device(ancestor : 1) map(from : doubled)
    {
      visit();
      doubled = 2 * i;
    }
    sum += doubled;
  }
  CHECK_EQ(sum, 69 * 70);
  CHECK_EQ(visits, 70);
}
