// Constant, firstprivate and mapped tables of several widths are staged, unless
// they are large or seldom read.
// TRACE: windows=7$
// TRACE: windows=296$
// TRACE: windows=128$
// TRACE: windows=128$
// TRACE: block=[0-9x]*$
// TRACE: block=[0-9x]*$
// TRACE: windows=256$
#include "parts/sums.h"

enum { N = 30011, LARGE = 10007 };

#pragma omp declare target
static const unsigned char primes[7] = {2, 3, 5, 7, 11, 13, 17};
#pragma omp end declare target

struct pair {
  short low;
  float high;
};

static void gather(int n, int size, const int *table, long *out) {
#pragma omp target teams distribute parallel for map(to : table[0 : size])     \
    map(from : out[0 : n])
  SUM(n, table[j * 7 % size]);
  CHECK_SUM(n, table[j * 7 % size]);
}

static void gather_once(int size, const int *table, long *out) {
#pragma omp target teams distribute parallel for map(to : table[0 : size])     \
    map(from : out[0 : N])
  for (int i = 0; i < N; i++)
    out[i] = table[i * 7 % size];
  for (int i = 0; i < N; i++)
    CHECK_EQ(out[i], table[i * 7 % size]);
}

/* The construct gives no size, but the table is present. */
static void look_up_present(const int *table, long *out) {
#pragma omp target teams distribute parallel for map(from : out[0 : N])
  SUM(N, table[j * j & 63]);
  CHECK_SUM(N, table[j * j & 63]);
}

int main(void) {
  long *out = calloc(N, sizeof *out);
#pragma omp target teams distribute parallel for map(from : out[0 : N])
  SUM(N, primes[j * j % 7]);
  CHECK_SUM(N, primes[j * j % 7]);

  struct pair pairs[37];
  for (int i = 0; i < 37; i++)
    pairs[i] = (struct pair){(short)-i, (float)(i * i)};
#pragma omp target firstprivate(pairs) map(from : out[0 : N])
#pragma omp teams distribute parallel for
  SUM(N, pairs[j % 37].low + (long)pairs[j / 3 % 37].high);
  CHECK_SUM(N, j / 3 % 37 * (j / 3 % 37) - j % 37);

  int *table = calloc(LARGE, sizeof *table);
  for (int round = 1; round <= 2; round++) {
    for (int i = 0; i < LARGE; i++)
      table[i] = i * i * round;
    gather(N, 32, table, out);
  }
  gather(N, LARGE, table, out);
  gather_once(32, table, out);
#pragma omp target data map(to : table[0 : 100])
  look_up_present(table + 36, out);
}
