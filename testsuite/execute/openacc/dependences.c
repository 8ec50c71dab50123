// What the threads of a loop must not share.
// FLAGS: -fheddle-check
// DEVICE: emulator
// LEVELS: -O2
#include "check.h"

enum { N = 200 };

static void square(double x, double *result) { *result = x * x; }

static void count_up(double *restrict a) {
  double *next = a + 1;
#pragma acc kernels copy(a[0 : N])
  for (int i = 0; i < N - 1; i++)
    next[i] = a[i] + 1;
}

int main(void) {
  double a[N] = {0}, b[N], t, u;
  count_up(a);
  CHECK(a[N - 1] == N - 1);

  square(2, &t); // The region's copy has not escaped.
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    t = a[i] + 1;
    square(t, &u);
    b[i] = u - t;
  }
  for (int i = 0; i < N; i++)
    CHECK(b[i] == i * (i + 1));

  int sum = 0, *running = &sum;
#pragma acc kernels copy(sum)
  for (int i = 0; i < N; i++) {
    sum += i;
    b[i] = *running;
  }
  CHECK(b[40] == 820);

  // Neither is a reduction, since bits are lost on the way.
  long wrapped = 0;
  unsigned char largest = 0;
#pragma acc kernels
  {
    for (int i = 0; i < N; i++)
      wrapped = (short)(wrapped + 1000);
    for (int i = 0; i < N; i++)
      if (3 * i > largest)
        largest = 3 * i;
  }
  CHECK(wrapped == (short)(1000 * N) && largest == 3 * (N - 1) % 256);
}
