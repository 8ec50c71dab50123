// Sums into large integer arrays go through a window, unless a thread uses its
// private copy for more than adding.
// SCHEMES: auto serial if-master busy-wait split
// TRACE: windows=400$
// TRACE: array-sums.c:3[0-9]
// TRACE: windows=400$
// TRACE: block=[0-9x]*$
// TRACE: block=[0-9x]*$
#include "check.h"

enum { N = 20000, BINS = 100, EACH = N / BINS };

static void with_section(int bins, int *sum) {
#pragma omp target teams distribute parallel for reduction(+ : sum[0 : bins])
  for (int i = 0; i < N; i++) {
    sum[i % bins] += 3;
    sum[i * 7 % bins] -= 1;
  }
}

int main(void) {
  int sum[BINS];
  long wide[BINS];
  for (int b = 0; b < BINS; b++)
    wide[b] = sum[b] = b;

  with_section(BINS, sum);
  for (int b = 0; b < BINS; b++)
    CHECK_EQ(sum[b], b + 2 * EACH);

#pragma omp target teams distribute reduction(+ : wide)
  for (int i = 0; i < 4; i++) {
#pragma omp parallel for reduction(+ : wide)
    for (int j = 0; j < N / 4; j++)
      wide[j % BINS] += 1L << 33;
  }
  for (int b = 0; b < BINS; b++)
    CHECK_EQ(wide[b], b + ((long)EACH << 33));

#pragma omp target parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum[i % BINS]++;
  for (int b = 0; b < BINS; b++)
    CHECK_EQ(sum[b], b + 3 * EACH);

#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++) {
    sum[i % BINS]++;
    if (i % 2)
      sum[i * 101 % BINS] = 0;
  }
  for (int b = 0; b < BINS; b++)
    CHECK_EQ(sum[b], b + (b % 2 ? 3 : 4) * EACH);

  int clean = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum, clean)
  for (int i = 0; i < N; i++) {
    sum[i % 50]++;
    clean += sum[50 + i % 50] == 0;
  }
  CHECK_EQ(clean, N);
}
