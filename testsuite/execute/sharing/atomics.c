// The atomic updates that become one instruction, and their captures.
#include "check.h"

#include <stdint.h>

enum { N = 500 };

int main(void) {
  float up = 0;
  double down = N, flipped = 1, tickets = 0, scaled = 1;
  int32_t least = 0;
  uint64_t most = 0;
  int taken[N + 1] = {0};
#pragma omp target teams distribute parallel for map(                          \
        tofrom : up, down, flipped, tickets, scaled, least, most)
  for (int i = 0; i < N; i++) {
    double ticket;
    uint64_t big = (uint64_t)i << 55;
#pragma omp atomic
    up += 0.5F;
#pragma omp atomic capture seq_cst
    ticket = down -= 1;
#pragma omp atomic
    taken[(int)ticket]++;
#pragma omp atomic capture
    ticket = tickets++;
#pragma omp atomic
    taken[(int)ticket + 1]++;
#pragma omp atomic
    flipped = 3 - flipped;
#pragma omp atomic
    scaled *= i < 10 ? 2 : 1;
#pragma omp atomic compare
    least = -i < least ? -i : least;
#pragma omp atomic compare
    if (most < big) {
      most = big;
    }
  }
  CHECK(up == N / 2.0 && down == 0 && tickets == N);
  CHECK(flipped == 1 && scaled == 1024);
  CHECK_EQ(least, 1 - N);
  CHECK(most == (uint64_t)(N - 1) << 55);
  for (int i = 0; i <= N; i++)
    CHECK_EQ(taken[i], i == 0 || i == N ? 1 : 2);
}
