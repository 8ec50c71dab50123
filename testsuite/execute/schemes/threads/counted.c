// A reduction outside the worksharing loop counts the region's threads.
#include "check.h"

struct pair {
  int first, second;
};
#pragma omp declare reduction(add : struct pair : omp_out.first += omp_in.first)

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define COUNT_WITH(operator, variable, statement)                              \
  PRAGMA(omp target map(variable, out))                                        \
  PRAGMA(omp parallel num_threads(3) reduction(operator : variable)) {         \
    for (int round = 0; round < rounds; round++) {                             \
      PRAGMA(omp for)                                                          \
      for (int i = 0; i < 100; i++)                                            \
        out[i] = i;                                                            \
      statement;                                                               \
    }                                                                          \
  }

int main(int rounds, char **arguments) {
  int out[100], sum = 0, product = 1, parity = 0;
  struct pair pair = {0, 0};
  COUNT_WITH(+, sum, sum += out[round] + 2)
  CHECK_EQ(sum, 6);
  COUNT_WITH(*, product, product *= 2)
  CHECK_EQ(product, 8);
  COUNT_WITH(^, parity, parity ^= 5)
  CHECK_EQ(parity, 5);
  COUNT_WITH(add, pair, pair.first++)
  CHECK_EQ(pair.first, 3);
}
