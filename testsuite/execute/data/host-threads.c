/* Host threads launch at once, and find a table mapped by each other. */
#include "check.h"

enum { N = 64 };

int main(void) {
  int table[N];
  for (int i = 0; i < N; i++)
    table[i] = i;
#pragma omp parallel num_threads(4)
  {
    int own[N] = {0}, me = omp_get_thread_num();
    long sum = 0;
#pragma omp target enter data map(to : own)
    for (int round = 0; round < 50; round++) {
#pragma omp target teams distribute parallel for map(to : table)               \
    reduction(+ : sum)
      for (int i = 0; i < N; i++) {
        CHECK_ON_DEVICE();
        own[i] += me;
        sum += table[i];
      }
#pragma omp target update from(own[round : 1])
      CHECK_EQ(own[round], (round + 1) * me);
    }
#pragma omp target exit data map(from : own)
    CHECK_EQ(sum, 50 * N * (N - 1) / 2);
    CHECK_EQ(own[N - 1], 50 * me);
  }
}
