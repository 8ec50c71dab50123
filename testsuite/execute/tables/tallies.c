// Each operation gathers in a window, and starts from what the array held.
// TRACE: windows=400$
// TRACE: windows=400$
// TRACE: windows=400$
// TRACE: windows=800$
// TRACE: windows=400$
// TRACE: windows=1200$
// TRACE: windows=1200$
// TRACE: windows=4$
#include "check.h"

#include <string.h>

enum { N = 20011, BINS = 100 };
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define RELAXED __ATOMIC_RELAXED

static int bin_of(int i) { return i * i % 97; }
static int value_of(int i) { return (i * 7919 % 2001 - 1000) * 1024; }

#define TRY(type, update)                                                      \
  do {                                                                         \
    type got[BINS], want[BINS], *bins = want;                                  \
    for (int b = 0; b < BINS; b++)                                             \
      got[b] = want[b] = (type)(b * 77777 - 3000000);                          \
    for (int i = 0; i < N; i++) {                                              \
      update;                                                                  \
    }                                                                          \
    bins = got;                                                                \
    PRAGMA(omp target teams distribute parallel for map(bins[0 : BINS]))       \
    for (int i = 0; i < N; i++) {                                              \
      update;                                                                  \
    }                                                                          \
    CHECK(memcmp(got, want, sizeof got) == 0);                                 \
  } while (0)

static void three_at_once(void) {
  unsigned all[BINS], any[BINS] = {0}, odd[BINS] = {0};
  unsigned want[3][BINS] = {0};
  memset(all, 0xff, sizeof all);
  memset(want[0], 0xff, sizeof all);
  for (int i = 0; i < N; i++) {
    want[0][bin_of(i)] &= ~(1U << i % 97 % 31);
    want[1][bin_of(i)] |= 1U << i % 97 % 29;
    want[2][bin_of(i)] ^= value_of(i);
  }
#pragma omp target enter data map(to : all)
#pragma omp target enter data map(to : any)
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    all[bin_of(i)] &= ~(1U << i % 97 % 31);
#pragma omp atomic
    any[bin_of(i)] |= 1U << i % 97 % 29;
#pragma omp atomic
    odd[bin_of(i)] ^= value_of(i);
  }
#pragma omp target exit data map(from : all, any)
  CHECK(memcmp(all, want[0], sizeof all) == 0);
  CHECK(memcmp(any, want[1], sizeof any) == 0);
  CHECK(memcmp(odd, want[2], sizeof odd) == 0);
}

static void in_tiles(void) {
  int columns[300] = {0};
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < 256; i++)
    for (int j = 0; j < 256; j++) {
#pragma omp atomic
      columns[j] += i + j;
    }
  for (int j = 0; j < 300; j++)
    CHECK_EQ(columns[j], j < 256 ? 255 * 128 + 256 * j : 0);
}

int main(void) {
  TRY(int, __atomic_fetch_add(&bins[bin_of(i)], value_of(i), RELAXED));
  TRY(unsigned, __atomic_fetch_sub(&bins[bin_of(i)], value_of(i), RELAXED));
  TRY(int, __atomic_fetch_add(&bins[bin_of(i)], 3, RELAXED);
      __atomic_fetch_sub(&bins[i % BINS], i, RELAXED));
  TRY(long, __atomic_fetch_add(&bins[bin_of(i)], (long)i << 31, RELAXED));
  TRY(int, __atomic_fetch_and(&bins[bin_of(i)], ~(1 << i % 97 % 9), RELAXED));
  three_at_once();
  in_tiles();

  int count = 5;
#pragma omp target teams distribute parallel for map(count)
  for (int i = 0; i < N; i++)
    if (i % 3 == 0) {
#pragma omp atomic
      count++;
    }
  CHECK_EQ(count, 5 + (N + 2) / 3);
}
