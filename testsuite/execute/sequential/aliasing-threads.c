/* A region written like CUDA takes its arrays to be apart only when they are.
 */
#include "check.h"

enum { THREADS = 40, SIZE = 2 * THREADS };

static void mirror(const int *from, int *to, int threads) {
#pragma omp target teams num_teams(1) thread_limit(threads)
#pragma omp parallel
  {
    int me = omp_get_thread_num();
    CHECK_ON_DEVICE();
    to[me] = from[me] + 1;
#pragma omp barrier
    to[THREADS + me] = from[me] + from[THREADS - 1 - me];
  }
}

int main(void) {
  static int first[SIZE], second[SIZE];
  for (int i = 0; i < SIZE; i++)
    first[i] = i;
#pragma omp target data map(first, second)
  {
    mirror(first, second, THREADS);
    mirror(first, first, THREADS);
  }
  for (int i = 0; i < THREADS; i++) {
    CHECK_EQ(second[i], i + 1);
    CHECK_EQ(second[THREADS + i], THREADS - 1);
    CHECK_EQ(first[i], i + 1);
    CHECK_EQ(first[THREADS + i], THREADS + 1);
  }
}
