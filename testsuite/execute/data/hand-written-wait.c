/* A thread waits in a loop of its own for a later one. */
#include "check.h"

int main(void) {
  int flag = 0, seen = 0;
#pragma omp target parallel num_threads(2) map(tofrom : flag, seen)
  {
    CHECK_ON_DEVICE();
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
#pragma omp atomic write
      flag = 5;
    }
    if (omp_get_thread_num() == 0)
      while (!seen) {
#pragma omp atomic read
        seen = flag;
      }
  }
  CHECK_EQ(seen, 5);
}
