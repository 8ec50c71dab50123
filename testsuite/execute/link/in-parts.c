/* Each region here is in a module of its own, and they still have one copy of
   each variable, of the library's state and of each function. */
// FLAGS: -fheddle-partition=max -fheddle-lazy
// LEVELS: -O2
// OUTPUT: loaded .* on demand
#include "check.h"

#include <stdlib.h>

enum { LARGE = 20000, N = 64 };

#pragma omp declare target
int first = 1, second = 2;
static int *const both[] = {&first, &second};
static const int large[LARGE] = {[7] = 7, [LARGE - 1] = 9};

static int next_ticket(void) {
  static int tickets = 10;
  return tickets++;
}

static const int *token(void) {
  static const int only[2] = {3, 4};
  return only;
}

static int twice(int x) { return 2 * x; }
static int (*chosen)(int);
#pragma omp end declare target

/* Arrays that overlap take a kernel other than the first. */
static void add_rows(int n, int *to, const int *from) {
#pragma omp target teams distribute parallel for map(to[ : n * n])             \
    map(from[ : n * n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      to[i * n + j] += from[i * n + j] + second;
}

int main(int argc, char **argv) {
  (void)argv;
  const int *seen = NULL;
  int *kept = NULL, drawn = 0;
#pragma omp target map(seen, kept, drawn)
  {
    CHECK_EQ(next_ticket(), 10);
    *both[argc] += 5;
    seen = token();
    kept = malloc(sizeof *kept);
    *kept = large[6 + argc];
    srand(5);
    drawn = rand(); // NOLINT(cert-msc30-c,cert-msc50-cpp)
    srand(5);
  }
#pragma omp target is_device_ptr(seen, kept)
  {
    CHECK_EQ(next_ticket(), 11);
    CHECK_EQ(second, 7);
    CHECK(seen == token());
    CHECK_EQ(*kept + large[LARGE - argc], 16);
    free(kept);
    CHECK_EQ(rand(), drawn); // NOLINT(cert-msc30-c,cert-msc50-cpp)
  }
#pragma omp target update from(second)
  CHECK_EQ(second, 7);

#pragma omp target
  chosen = twice;
#pragma omp target
  first = token()[argc];
#pragma omp target
  CHECK_EQ(chosen(first), 8);

  static int square[N * N];
  square[N * N - 1] = 1;
  add_rows(N, square, square);
  CHECK_EQ(square[0], 7);
  CHECK_EQ(square[N * N - 1], 9);
}
