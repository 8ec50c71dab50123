// What lies before or beyond a window is reached in global memory.
// TRACE: windows=[0-9]{4,5}$
// TRACE: windows=64( |$)
// TRACE: windows=256$
#include "parts/sums.h"

enum { N = 40000, BINS = 9001, MIDDLE = 1000 };

static int place_of(int i) { return i * 13 % BINS; }

int main(void) {
  int *all = calloc(BINS, sizeof *all), *want = calloc(BINS, sizeof *want);
  int *out = calloc(N, sizeof *out), *middle = all + MIDDLE;
  for (int i = 0; i < N; i++)
    want[place_of(i)] += i;

#pragma omp target data map(all[0 : BINS])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) {
#pragma omp atomic
      middle[place_of(i) - MIDDLE] += i;
    }

    /* The section is a small part of what is present. */
#pragma omp target teams distribute parallel for map(to : middle[0 : 16])      \
    map(from : out[0 : N])
    SUM(N, middle[j % 48 - 16]);
  }
  for (int b = 0; b < BINS; b++)
    CHECK_EQ(all[b], want[b]);
  CHECK_SUM(N, want[MIDDLE + j % 48 - 16]);

#pragma omp target teams distribute parallel for map(to : all[100 : 64])       \
    map(from : out[0 : N])
  SUM(N, all[100 + j * 5 % 64]);
  CHECK_SUM(N, want[100 + j * 5 % 64]);
}
