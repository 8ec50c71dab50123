// A parallel loop without teams spans the grid, whatever scalars it shares.
// TRACE-NOT: scheme=(serial|if-master|busy-wait)
// TRACE-NOT: grid=1x1x1
#include "check.h"

enum { N = 5003 };

int main(void) {
  static double x[N];
  for (int i = 0; i < N; i++)
    x[i] = i;
  double sum = 7;
  int last = -1, largest = 0;
  char odd = 0;
#pragma omp target parallel for reduction(+ : sum) reduction(max : largest)    \
    reduction(^ : odd) lastprivate(last)
  for (int i = 0; i < N; i++) {
    sum += x[i];
    largest = i % 1000 > largest ? i % 1000 : largest;
    odd ^= 1;
    last = 2 * i;
  }
  CHECK_EQ(sum, 7 + 0.5 * N * (N - 1));
  CHECK_EQ(largest, 999);
  CHECK_EQ(odd, 1);
  CHECK_EQ(last, 2 * (N - 1));
}
