// A pointer that 'kernels' assigns serves the statements after it, and the
// host.
#include "check.h"

enum { N = 100 };

int main(void) {
  int a[N] = {0}, b[N] = {0};
  int *p = a, *end = NULL, *old = a, *next = b;
#pragma acc kernels
  {
    p = b + 3;
    end = b + N;
    for (int i = 0; i < N - 3; i++)
      p[i] = 7;
  }
  CHECK(p == b + 3 && end == b + N && b[2] == 0 && b[3] == 7 && a[0] == 0);

#pragma acc kernels copy(a, b)
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < N; i++)
      next[i] = old[i] + 1;
    int *other = old;
    old = next;
    next = other;
  }
  CHECK(old == b && next == a && old[5] == 3);

  // The region does not name the array that its clause maps.
  p = a + 2;
#pragma acc parallel loop copy(a)
  for (int i = 0; i < 9; i++)
    p[i] = i;
  CHECK_EQ(a[7], 5);

  struct {
    int *place;
  } found = {NULL};
  a[42] = -1;
#pragma acc kernels
  for (int i = 0; i < N; i++)
    if (a[i] < 0)
      found.place = &a[i];
  CHECK(found.place == &a[42]);
}
