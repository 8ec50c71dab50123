// A collapse may take in loops that 'tile' and 'unroll' generate.
// GCC: 15
#include "check.h"

enum { N = 21 };

int main() {
  static int visits[N][N];
#pragma omp target teams distribute parallel for collapse(2) map(visits)
#pragma omp tile sizes(4, 8)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      visits[i][j] += i;
#pragma omp target parallel for collapse(2) map(visits)
  for (int i = 0; i < N; i++)
#pragma omp unroll partial(2)
    for (int j = 0; j < N; j++)
      visits[i][j] += 100 * j;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      CHECK_EQ(visits[i][j], i + 100 * j);
}
