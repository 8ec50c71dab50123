// Threads rotate so that warps store whole cache lines. Wherever the loop
// starts, each iteration runs once.
#include "check.h"

enum { SIZE = 2400 };

int main(void) {
  static short counts[SIZE];
  static const int lengths[] = {0, 1, 31, 255, 256, 1025, 2200};
  for (int first = 0; first < 130; first += 21)
    for (size_t k = 0; k < sizeof lengths / sizeof *lengths; k++) {
      int end = first + lengths[k], last = -1;
#pragma omp target teams distribute parallel for lastprivate(last) map(last)
      for (int i = first; i < end; i++) {
        counts[i]++;
        last = i;
      }
      CHECK(first == end || last == end - 1);
      for (int i = 0; i < SIZE; i++) {
        CHECK_EQ(counts[i], i >= first && i < end);
        counts[i] = 0;
      }
    }
}
