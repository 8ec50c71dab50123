// A linear variable has its sequential value in each iteration, and afterwards.
#include "check.h"

enum { N = 300 };

int main(int argc, char **argv) {
  (void)argv;
  int step = argc + 2;
  int seen[N];
  int j = 5;
#pragma omp target parallel for linear(j : step) map(tofrom : j)
  for (int i = 0; i < N; i++) {
    seen[i] = j;
    j += step;
  }
  CHECK_EQ(j, 5 + 3 * N);
  for (int i = 0; i < N; i++)
    CHECK_EQ(seen[i], 5 + 3 * i);

  short down = 1000;
#pragma omp target parallel for simd collapse(2) linear(down : -2)             \
    map(tofrom : down)
  for (int row = 0; row < 10; row++)
    for (int column = 0; column < 30; column++) {
      seen[row * 30 + column] = down;
      down -= 2;
    }
  CHECK_EQ(down, 1000 - 2 * N);
  for (int i = 0; i < N; i++)
    CHECK_EQ(seen[i], 1000 - 2 * i);

#pragma omp target
  {
    int *cursor = seen;
    int i;
#pragma omp simd linear(cursor)
    for (i = N; i > 0; i--)
      *cursor++ = i;
    CHECK(cursor == seen + N && i == 0);
  }
  for (int i = 0; i < N; i++)
    CHECK_EQ(seen[i], N - i);
}
